import { describe, expect, it } from "vitest";
import { json, useScratchFolder, write } from "../cli.js";
import { checks, given, group, reportOf, times } from "../records.js";

useScratchFolder();

const findingOf = async (code, run, flags = "") =>
  (await reportOf(run, "logged", flags)).findings.find((one) => one.code === code);
const severityOf = async (...rest) => (await findingOf(...rest))?.severity;
/** Groups of four, paid 0 and 1 in turn. */
const runOf = (count, fieldsAt) => times(count, (at) => ({ task: at >> 2, reward: at % 2, ...fieldsAt(at) }));

describe("a run that cannot learn", () => {
  it.each([
    [20, 0, "error"],
    [20, -1, "error"],
    [19, 0, undefined],
    [20, 1, undefined],
  ])("%i rollouts that are all paid %i: no_signal is %s", async (count, reward, severity) => {
    expect(
      await severityOf(
        "no_signal",
        runOf(count, () => ({ reward })),
      ),
    ).toBe(severity);
  });

  it("has no signal if every logged advantage is 0, but one other is enough", async () => {
    expect(
      await severityOf(
        "no_signal",
        runOf(20, () => ({ advantage: 0 })),
      ),
    ).toBe("error");
    expect(
      await severityOf(
        "no_signal",
        runOf(20, (at) => ({ advantage: at === 19 ? 0.5 : 0 })),
      ),
    ).toBeUndefined();
  });

  it.each([
    [20, { accuracy: 0.5 }, "error"],
    [20, { correctness_reward_func: 0 }, "error"],
    [19, { accuracy: 0 }, "warning"],
    [9, { accuracy: 0 }, "info"],
    [20, { accuracy: 1 }, "warning"],
    [20, { accuracy: { score: 1, weight: 0.5 } }, "warning"],
    [20, { answer_format: 0 }, "warning"],
  ])("%i rollouts with a constant %j: idle_component is %s", async (count, terms, severity) => {
    const run = runOf(count, (at) => ({ reward: undefined, rewards: { ...terms, style: at % 4 } }));
    expect(await severityOf("idle_component", run)).toBe(severity);
  });

  it.each([
    ["no_signal", { reward: 0 }],
    ["empty_responses", { response: "" }],
    ["error_rate", { error: "Timeout" }],
  ])("does not hide among sound runs: %s", async (code, fields) => {
    const run = runOf(1000, (at) => (at < 20 ? { run: "dead", ...fields } : { run: "sound", response: `reply ${at}` }));
    expect(await findingOf(code, run)).toMatchObject({
      severity: "error",
      title: expect.stringContaining("of run dead"),
    });
  });

  it("can still learn from another term that is named like an outcome", async () => {
    const run = runOf(20, (at) => ({ reward: undefined, rewards: { exact_match: 0, accuracy: at % 2 } }));
    expect(await severityOf("idle_component", run)).toBe("warning");
  });

  describe.each([
    ["empty_responses", (isLost, at) => ({ response: isLost ? "" : `reply ${at}` })],
    ["error_rate", (isLost) => ({ error: isLost ? "Timeout" : null })],
  ])("%s", (code, fieldsOf) => {
    it.each([
      [5, 20, "error"],
      [4, 20, "info"],
      [9, 19, "info"],
      [10, 41, "warning"],
      [10, 40, "error"],
    ])("in %i of %i rollouts is %s", async (lost, count, severity) => {
      const run = runOf(count, (at) => ({ ...fieldsOf(at < lost, at), ...(at < lost && { reward: 0 }) }));
      const report = await json(`gate ${given(run, "logged", "--health-only")}`, severity === "error" ? 1 : 0);
      expect(report.findings).toContainEqual(expect.objectContaining({ code, severity }));
    });
  });

  it.each([
    [10, 100, "error"],
    [10, 101, "warning"],
    [9, 50, "warning"],
  ])("%i unpaid of %i right answers is %s", async (unpaid, count, severity) => {
    const run = runOf(count, (at) => ({ answer: "7", response: `${at}. #### 7`, reward: Number(at >= unpaid) }));
    expect(await severityOf("unpaid_answers", run)).toBe(severity);
  });
});

describe("a warning is worth reading", () => {
  const flat = (groups, worst, best) =>
    runOf(4 * groups, (at) => (at < 4 * (worst + best) ? { reward: Number(at >= 4 * worst) } : {}));

  it.each([
    [10, 5, 0, "warning"],
    [10, 4, 5, "info"],
    [9, 8, 1, "info"],
  ])("of %i groups, %i all-worst and %i all-best: flat_groups is %s", async (groups, worst, best, severity) => {
    expect(await severityOf("flat_groups", flat(groups, worst, best))).toBe(severity);
  });

  it("what is untested leads the conclusion only if nothing else does", async () => {
    const quiet = await reportOf(
      runOf(40, () => ({})),
      "logged",
    );
    expect(quiet).toMatchObject({ conclusion: expect.stringMatching(/^No outcome/), findings: [{ severity: "info" }] });
    const cutOff = await reportOf(
      runOf(40, (at) => ({ truncated: at < 10 })),
      "logged",
    );
    expect(cutOff.conclusion).toMatch(/^10 rollouts/);
  });

  it.each([
    ["a metric", (value) => ({ metrics: { correct: value } })],
    ["a field", (value) => ({ solved_it: value })],
  ])("%s that equals the reward is not offered as the outcome", async (_name, fieldsOf) => {
    const candidatesOf = async (valueAt) =>
      (
        await reportOf(
          runOf(8, (at) => fieldsOf(valueAt(at))),
          "logged",
        )
      ).success_candidates;
    expect(await candidatesOf((at) => at % 2)).toEqual([]);
    expect(await candidatesOf((at) => Number(at === 1))).toHaveLength(1);
  });

  it("tool errors warn from 80% of the results", async () => {
    const results = (failed) => times(5, (at) => ({ role: "tool", content: at < failed ? "Error: refused" : "ok" }));
    const run = (failed) =>
      runOf(4, (at) => ({ messages: [{ role: "assistant", content: `try ${at}` }, ...results(failed)] }));
    expect([await severityOf("tool_error_rate", run(4)), await severityOf("tool_error_rate", run(3))]).toEqual([
      "warning",
      undefined,
    ]);
  });
});

describe("advice", () => {
  it("is to join runs where only that gives a pair", async () => {
    const run = ["a", "b"].flatMap((name, at) =>
      times(2, (task) => ({ run: name, task, success: at === 0, reward: at / 2 })),
    );
    expect((await findingOf("no_pairs", run)).next).toContain("--runs one");
  });

  it("is not to tune where labels show a fooled verifier", async () => {
    write("labels.csv", "id,success\nt-won-0,false\nt-won-1,true\n");
    const { advice } = await findingOf("inversions", group("t", [1.2, 1.1]), "--labels labels.csv");
    expect(advice).toContain("verifier");
    expect(advice).not.toContain("tune");
  });

  it("offers no weight of the other sign", async () => {
    // The success leads only if tool calls are paid for.
    write(
      "run.jsonl",
      [true, false].map((success) => ({ task: "t", success, calls: success ? 9 : 1, judge: 1 })),
    );
    const { components } = await json("tune run.jsonl --formula 'judge - calls'");
    expect(components.map(({ safe_range }) => safe_range)).toEqual([null, null]);
  });

  it("of checks says when its figures use the fallback divisor", async () => {
    write(
      "run.jsonl",
      times(5, (at) => ({ task: "t", success: at === 0, checks: at === 0 ? checks(2) : checks(1, 1) })),
    );
    expect((await json("checks run.jsonl")).effect.fallback_divisor).toEqual({ divisor: 82, rollouts: 5 });
  });
});
