import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readChecks } from "../../src/rollout/checks.js";
import { HygieneFilter } from "../../src/rollout/hygiene.js";
import { Tally } from "../../src/rollout/selection.js";
import { refusal, useScratchFolder, write } from "../cli.js";
import { converted, metricsOf } from "../input/support.js";
import { rowsOf, sum, times } from "../records.js";

useScratchFolder();

test("a step may be written as a name", async () => {
  const written = ["step_200", "checkpoint-40", "global_step_7", "Step 3", "12"];
  write("a.csv", `step,reward\n${written.map((step) => `${step},1\n`).join("")}`);
  expect((await converted("a.csv")).map(({ step }) => step)).toEqual([200, 40, 7, 3, 12]);
  write("b.jsonl", [{ step: "seed_3", reward: 1 }]);
  expect(await refusal("convert b.jsonl")).toContain('step is "seed_3"');
});

test("the elements of a row of lists may be lists of one number", async () => {
  write("a.jsonl", [
    { task: "t", reward: [[3.5], [1], null], success: [[true], [false], [0]], rewards: { r: [[1], [2], [3]] } },
  ]);
  expect((await converted("a.jsonl")).map(({ reward, success, rewards }) => [reward, success, rewards.r])).toEqual([
    [3.5, true, 1],
    [1, false, 2],
    [undefined, false, 3],
  ]);
});

describe("a rollout that ends on a call with no result", () => {
  const call = (name) => ({ role: "assistant", content: "", tool_calls: [{ function: { name, arguments: "{}" } }] });
  const answered = [call("bash"), { role: "tool", content: "Error: no such file" }];
  const open = [...answered, call("bash")];

  test.each([
    ["is truncated if unpaid", { reward: 0, messages: open }, true],
    ["is not if paid", { reward: 0.5, messages: open }, false],
    ["is not if its terms paid", { rewards: { tests: 1 }, messages: open }, false],
    ["is not if the log says so", { reward: 0, truncated: false, messages: open }, false],
    ["is not if the call submits", { reward: 0, messages: [...answered, call("submit")] }, false],
  ])("%s", async (_name, record, truncated) => {
    write("a.jsonl", [record]);
    const expected = { truncation_rate: Number(truncated), tool_error_rate: 1 };
    expect(await metricsOf("a.jsonl")).toMatchObject(expected);
    write("compact.jsonl", await converted("a.jsonl"));
    expect(await metricsOf("compact.jsonl")).toMatchObject(expected);
  });
});

test("tests that come as counts are read as if each were listed", () => {
  const kind = fc.record({ status: fc.constantFrom("passed", "failed", "skipped", "odd"), hygiene: fc.boolean() });
  const property = fc.property(fc.array(fc.tuple(kind, fc.integer({ min: 1, max: 9 }))), (kinds) => {
    const each = kinds.flatMap(([one, count]) => times(count, () => one));
    const countOf = (holds) => sum(each.map((one) => Number(!one.hygiene && holds(one.status))));
    const tally = new Tally(
      kinds.map(([one]) => one),
      kinds.map(([, count]) => count),
    );
    const report = readChecks(tally, { tests: each.length });
    expect(report.summaryDisagrees).toBe(false);
    expect(new HygieneFilter({ tags: [], names: [] }).scenarioCounts(report, "")).toEqual({
      passed: countOf((status) => status === "passed"),
      ran: countOf((status) => status !== "skipped"),
      listed: countOf(() => true),
    });
  });
  fc.assert(property, { seed: 22 });
});

test("an error in scoring names its own line, and comes before a later line's", async () => {
  const lines = times(200, (at) => JSON.stringify({ rewards: { judge: at === 149 ? "high" : 1 } }));
  write("a.jsonl", `${lines.with(150, "{oops").join("\n")}\n`);
  expect(await refusal("score a.jsonl --spec logged")).toContain('a.jsonl:150: rewards.judge is "high"');
});

test.each([
  ["only totals", [{ reward: 2 }, { reward: 3 }], [{ reward: 2 }, { reward: 3 }]],
  ["a gap", [{ reward: 2 }, {}, { reward: 3 }], [{ reward: 2 }, {}, { reward: 3 }]],
  ["as many terms as rows", [{ rewards: { a: 1, b: 4 } }, {}, { reward: 3 }], [{ a: 1, b: 4 }, {}, { reward: 3 }]],
])("each rollout keeps its reward and payments, with %s", async (_name, records, payments) => {
  const scored = await rowsOf(records, "logged");
  expect(scored).toMatchObject(payments.map((components) => ({ components })));
  const totals = payments.map((paid) => sum(Object.values(paid)) || null);
  expect(scored.map(({ reward }) => reward)).toEqual(totals);
});
