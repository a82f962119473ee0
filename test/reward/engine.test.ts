import { describe, expect, it } from "vitest";
import { refusal, useScratchFolder, write } from "../cli.js";
import { codesOf, field, given, near, reportOf, rewardsOf, rowsOf } from "../records.js";

useScratchFolder();

const SUCCESS = { type: "success" };

describe("clip, weight, gate, sum", () => {
  it("applies them in that order, wherever the gate is listed", async () => {
    const run = [true, false].flatMap((success) => [9, -9].map((bonus) => ({ success, bonus })));
    const rows = await rowsOf(run, [field("bonus", { clip: [-1, 3], weight: 0.25, gate: "success" }), SUCCESS]);
    expect(rows.map(({ reward }) => reward)).toEqual([1.75, 0.75, 0, 0]);
    expect(rows[0].components).toEqual({ bonus: 0.75, success: 1 });
  });

  it("leaves the null side of a clip open", async () => {
    expect(await rewardsOf([{ x: -7 }, { x: 7 }], [field("x", { clip: [null, 2] })])).toEqual([-7, 2]);
  });

  it("opens a gate on the contribution, so on its sign after weight and gate", async () => {
    const spec = [field("a", { weight: -1 }), field("b", { gate: "a" }), field("c", { gate: "b" })];
    const run = [1, -1, 0].map((a) => ({ a, b: 10, c: 100 }));
    expect(await rewardsOf(run, spec)).toEqual([-1, 111, 0]);
  });

  it("reads a number or a boolean at a path", async () => {
    const run = [0.5, true, false].map((ok) => ({ judge: { ok } }));
    expect(await rewardsOf(run, [{ type: "field", params: { path: "judge.ok" } }])).toEqual([0.5, 1, 0]);
  });

  it("reports a component of weight 0 by its mean value, and pays nothing for it", async () => {
    const run = [{ success: true, words: 10 }, { success: false, words: 30 }, { success: false }];
    const report = await reportOf(run, [SUCCESS, field("words")], "--weight words=0");
    expect(report.metrics.mean_reward).toBeCloseTo(1 / 3, 9);
    expect(report.components[1]).toMatchObject({ name: "words", mean: 20, missing: 1 });
  });
});

describe("absent input", () => {
  it("adds 0 and is counted, as is whatever is gated on it", async () => {
    const run = [
      { success: true, a: 2, b: 4 },
      { success: true, b: 4 },
    ];
    const spec = [SUCCESS, field("a"), field("b", { gate: "a" })];
    expect(await rewardsOf(run, spec)).toEqual([7, 1]);
    expect((await reportOf(run, spec)).components.map(({ missing }) => missing)).toEqual([0, 1, 1]);
  });

  it("leaves a rollout unscored for no input, a value that is not finite, or an unknown outcome", async () => {
    const log = '{"a": 1}\n{"watched": 1}\n{"a": NaN}\n{"a": -Infinity}\n{"a": 2, "watched": NaN}\n';
    const spec = [field("a", { clip: [0, 5] }), field("watched", { weight: 0 })];
    expect(await rowsOf(log, spec)).toMatchObject([
      { reward: 1 },
      { reward: null, advantage: null, unscored: "no input" },
      { reward: null, unscored: "not finite" },
      { reward: null, unscored: "not finite" },
      { reward: 2 },
    ]);
    const [unknown] = await rowsOf([{ a: 1 }, { success: true }], [SUCCESS, field("a")]);
    expect(unknown).toMatchObject({ reward: null, unscored: "unknown outcome" });
  });

  it("is refused, with the fields wanted and found, if nothing can be scored", async () => {
    const message = await refusal(`score ${given([{ success: true, grade: 1 }], [field("verdict")])}`);
    expect(message).toMatch(/It reads: verdict.*have: grade, success/);
  });
});

describe("logged rewards", () => {
  const record = {
    success: true,
    rewards: { exact: { score: 1, weight: 0.6 }, style: 0.5, judge: null },
    metrics: { brevity: 0.25 },
  };

  it.each([
    ["", { exact: 0.6, style: 0.5 }, 1.1],
    ["--weight exact=2", { exact: 2, style: 0.5 }, 2.5],
    ["--weight brevity=4 --weight style=0", { exact: 0.6, style: 0, brevity: 1 }, 1.6],
    ["--weights env.toml", { exact: 0.6, style: 0.1 }, 0.7],
    ["--weights env.toml --weight style=2", { exact: 0.6, style: 1 }, 1.6],
  ])("rubric %s", async (flags, components, reward) => {
    write("env.toml", "[env.taskset.task.rewards]\nstyle = { weight = 0.2 }\n");
    expect(await rowsOf([record], "rubric", flags)).toMatchObject([near({ reward, components })]);
  });

  it("takes the logged total, or else the sum of its parts", async () => {
    const run = [{ ...record, reward: 3 }, record, { reward: 0 }, { rewards: { judge: null } }];
    expect(await rewardsOf(run, "logged")).toEqual(near([3, 1.1, 0, null]));
  });

  it("clips the sum of the terms", async () => {
    expect(await rewardsOf([record], [{ type: "rewards", clip: [0, 1], weight: 3 }])).toEqual(near([3]));
  });

  it("refuses a weight for a term that no rollout has", async () => {
    expect(await refusal(`score ${given([record], "rubric", "--weight stile=1")}`)).toMatch(/"stile".*style/);
  });

  it("warns of a term that is null on every rollout, unless its weight is 0", async () => {
    const run = [true, false].map((success) => ({
      ...record,
      task: "t",
      success,
      rewards: { x: +success / 2, judge: null },
    }));
    const report = await reportOf(run, "rubric");
    expect(codesOf(report)).toEqual(["missing_component"]);
    expect(report.findings[0]).toMatchObject({ severity: "warning", title: expect.stringContaining("judge") });
    expect((await reportOf(run, "rubric", "--weight judge=0")).findings).toMatchObject([{ severity: "info" }]);
  });
});
