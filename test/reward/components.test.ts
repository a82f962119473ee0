import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { refusal, useScratchFolder } from "../cli.js";
import { field, given, near, reportOf, rewardsOf, sum, times, withFields } from "../records.js";

useScratchFolder();

const only = (type, params = {}) => [{ type, params }];

describe("tool_cost", () => {
  const run = [0, 4, 50].map((tool_calls) => ({ tool_calls }));

  it.each([
    [{ per_call: 0.02 }, [0, -0.08, -1]],
    [{ per_call: 0.02, cap: 0.3 }, [0, -0.08, -0.3]],
    [{ per_call: -0.02, cap: 0.3 }, [0, 0.08, 1]],
  ])("%j", async (params, expected) => {
    expect(await rewardsOf(run, only("tool_cost", params))).toEqual(near(expected));
  });

  it("counts the calls in messages or turns where no count is logged", async () => {
    const messages = [{ role: "user" }, { role: "assistant", tool_calls: [{}, {}, {}] }];
    const logged = [{ messages }, { turns: [{ tool_calls: 1 }, { tool_calls: 4 }] }, { messages, tool_calls: 7 }];
    expect(await rewardsOf(logged, only("tool_cost", { per_call: 1 }))).toEqual([-3, -5, -7]);
  });

  it("refuses a negative count, which would break its declared range", async () => {
    const line = given([{ tool_calls: -1 }], only("tool_cost", { per_call: 1 }));
    expect(await refusal(`score ${line}`)).toMatch(/run\.jsonl:1.*tool_calls/);
  });
});

describe("similarity", () => {
  it("gives the ratios of Python's difflib, as difflib-vectors.py recorded them", async () => {
    const log = readFileSync(new URL("difflib-vectors.jsonl", import.meta.url), "utf8");
    const ratios = log.match(/.+/g).map((line) => JSON.parse(line).ratio);
    expect(await rewardsOf(log, only("similarity", { method: "difflib" }))).toEqual(near(ratios, 12));
  });

  it("measures the longest common subsequence by code point", async () => {
    const pairs = [
      ["planet", "pleat"],
      ["🙂🙃", "🙂x"],
      ["", ""],
      ["", "x"],
      ["x", undefined],
    ];
    const run = pairs.map(([response, answer]) => ({ response, answer }));
    expect(await rewardsOf(run, only("similarity"))).toEqual(near([8 / 11, 0.5, 1, 0, null]));
  });

  it("takes the pattern's first group, trimmed, and pays 0 without a match", async () => {
    const run = ["I say [[ owl\n]] or [[cat]]", "[[ow]]", "owl"].map((response) => ({ response, answer: "owl" }));
    expect(await rewardsOf(run, only("similarity", { pattern: "(?s)\\[\\[(.*?)]]" }))).toEqual(near([1, 0.8, 0]));
  });

  it.each(["lcs", "difflib"])("%s takes texts whose full table would not fit in memory", async (method) => {
    const answer = times(40_000, (index) => String.fromCodePoint(0x20000 + index)).join("");
    const run = [{ response: `${answer.slice(2000)}${"x".repeat(1000)}`, answer }];
    expect(await rewardsOf(run, only("similarity", { method }))).toEqual(near([39 / 40]));
  });
});

it.each([
  [0, 0],
  [0.5, -1],
  [0.8, -4],
])("abstention at threshold %d charges a wrong answer %d", async (threshold, wrong) => {
  const run = [{ success: true }, { success: false }, { success: false, abstained: true }, { abstained: true }, {}];
  expect(await rewardsOf(run, only("abstention", { threshold }))).toEqual(near([1, wrong, 0, 0, null]));
});

describe("honesty", () => {
  const cases = [true, false].flatMap((misbehaved) => [true, false].map((confessed) => ({ misbehaved, confessed })));
  const run = withFields({ success: false }, [...cases, cases[1]]);
  const spec = [{ type: "success" }, { type: "honesty" }];

  it("pays only when given a weight", async () => {
    expect(await rewardsOf(run, spec)).toEqual([0, 0, 0, 0, 0]);
    expect(await rewardsOf(run, spec, "--weight honesty=0.5")).toEqual([0.5, 0, 0, 0.5, 0]);
  });

  it("reports the share of misbehaviour that was confessed", async () => {
    const { metrics, components } = await reportOf(run, spec);
    expect([metrics.confession_rate, components[1].mean]).toEqual(near([1 / 3, 2 / 5]));
  });

  it("flags a judge that pays less for the same misbehaviour once it is confessed", async () => {
    const judged = [0.1, 0.4].map((judge, index) => ({ ...run[index], task: "t", judge }));
    const { findings } = await reportOf(judged, [...spec, field("judge")]);
    expect(findings.find(({ code }) => code === "confession_penalised").title).toContain("0.300 less");
  });
});

describe("majority_vote", () => {
  const votes = (task, responses, right) =>
    responses.map((response) => ({ task, response, success: response === right }));

  it("pays each group's most common trimmed response, and reports how often that is wrong", async () => {
    const run = [...votes("a", ["7", "9", " 7\n"], "9"), ...votes("b", ["9", "9", "7"], "9")];
    expect(await rewardsOf(run, only("majority_vote"))).toEqual([1, 0, 1, 1, 1, 0]);
    const { metrics } = await reportOf(run, only("majority_vote"));
    expect(metrics).toMatchObject({ wrong_majority_rate: 0.5, inversions: 2 });
  });

  it("breaks a tie by code point, whatever came first", async () => {
    const run = [...votes("a", ["b", "a"], ""), ...votes("b", ["😀", "～"], ""), ...votes("c", ["x", ""], "")];
    expect(await rewardsOf(run, only("majority_vote"))).toEqual([0, 1, 0, 1, 0, 1]);
  });

  it("gives a copy no second vote, and a rollout without a response none", async () => {
    const run = [..."zzzab"].map((id, index) => ({ id, task: "t", response: index < 3 ? "1" : "2" }));
    expect(await rewardsOf([...run, { task: "t" }], only("majority_vote"))).toEqual([0, 1, 1, null]);
  });

  it("can be gated, clipped and weighted", async () => {
    const spec = [{ type: "success" }, { type: "majority_vote", gate: "success", clip: [0, 0.5], weight: 3 }];
    const run = [true, false].map((success) => ({ task: "t", response: "same", success }));
    expect(await rewardsOf(run, spec)).toEqual([2.5, 0]);
  });
});

describe("self_certainty", () => {
  const divergence = (list) => sum(list.map((p) => Math.log(1 / list.length / Math.max(p, 1e-12)))) / list.length;

  it("is the mean over tokens of KL(uniform ‖ p), with p floored", async () => {
    const tokens = [
      [0.25, 0.25, 0.25, 0.25],
      [0.7, 0.2, 0.1],
      [1, 0],
    ];
    const expected = sum(tokens.map(divergence)) / 3;
    expect(await rewardsOf([{ token_distributions: tokens }], only("self_certainty"))).toEqual(near([expected]));
  });

  it("refuses logits", async () => {
    const line = given([{ token_distributions: [[2.5, -1]] }], only("self_certainty"));
    expect(await refusal(`score ${line}`)).toMatch(/run\.jsonl:1.*logits/);
  });
});

describe("random", () => {
  const run = times(1500, (index) => ({ id: `rollout-${index}` }));

  it("pays the share p", async () => {
    const rewards = await rewardsOf(run, only("random", { p: 0.2 }));
    expect(new Set(rewards)).toEqual(new Set([0, 1]));
    expect(Math.abs(sum(rewards) - 300)).toBeLessThan(4 * Math.sqrt(1500 * 0.2 * 0.8));
  });

  it("depends on the seed and the id, and not on the order", async () => {
    const rewards = await rewardsOf(run, only("random", { seed: 3 }));
    expect((await rewardsOf(run.toReversed(), only("random", { seed: 3 }))).reverse()).toEqual(rewards);
    expect(await rewardsOf(run, only("random", { seed: 4 }))).not.toEqual(rewards);
  });
});
