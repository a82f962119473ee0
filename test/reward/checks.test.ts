import { describe, expect, it } from "vitest";
import { refusal, rows, useScratchFolder, write } from "../cli.js";
import { check, checks, codesOf, ctrf, given, near, reportOf, rewardsOf } from "../records.js";

useScratchFolder();

describe("rewards for passed checks", () => {
  const records = [
    { family: "sql", success: false, checks: checks(6, 2) },
    { family: "sql", success: false, checks: checks(30, 1, 9) },
    { family: "sql", success: true, checks: checks(4) },
    { family: "cad", success: false, checks: checks(5, 5) },
    { family: "unlisted", success: false, checks: checks(10, 10) },
    { family: "sql", success: true },
    { family: "sql", success: false },
  ];

  it.each([
    ["fdr", [6 / 12, 30 / 12, 4 / 12, 5 / 2.5, 10 / 82, 1, 0]],
    ["spr", [6 / 18, 30 / 42, 1 + 4 / 16, 5 / 7.5, 10 / 92, 1, 0]],
    ["pass_fraction", [6 / 8, 30 / 40, 1, 0.5, 0.5, 1, 0]],
    ["binary", [0, 0, 1, 0, 0, 1, 0]],
  ])("%s", async (spec, expected) => {
    write("d.yaml", "version: 1\ndivisors: {sql: 12, cad: 2.5}\n");
    expect(await rewardsOf(records, spec, "--divisors d.yaml")).toEqual(near(expected));
  });

  it("counts repeated names entry by entry, `other` as run and `pending` as not", async () => {
    const tests = [check("same"), check("same"), { name: "a", status: "other" }, { name: "b", status: "pending" }];
    const report = await reportOf([{ success: true, checks: tests }], "pass_fraction");
    expect(report.metrics).toMatchObject({ mean_reward: 0.5, successes_with_failed_checks: 1 });
  });

  it("pays S for a report that is missing, malformed or empty, and counts each kind", async () => {
    write("whole.json", ctrf(checks(8)));
    write("torn.json", '{"results": {');
    const reports = ["whole.json", JSON.stringify(ctrf(checks(2))), "lost.json", "torn.json", ctrf(checks(0, 0, 2))];
    const run = reports.map((report) => ({ success: true, ctrf: report }));
    expect(await rewardsOf(run, "fdr")).toEqual(near([8 / 82, 2 / 82, 1, 1, 1]));
    expect((await reportOf(run, "fdr")).reports).toEqual({ valid: 2, missing: 1, malformed: 1, empty: 1 });
  });

  it("uses the summary only where no test is listed", async () => {
    const summary = { tests: 10, passed: 7, failed: 3 };
    const run = [ctrf([], summary), ctrf(undefined, summary), ctrf(checks(1, 3), summary)];
    const failures = run.map((report) => ({ success: false, ctrf: report }));
    expect(await rewardsOf(failures, "pass_fraction")).toEqual(near([0.7, 0.7, 0.25]));
  });

  it("scores an unknown outcome under FDR, which needs S only without a report", async () => {
    const run = [{ checks: checks(41) }, {}, { success: true }];
    expect(await rewardsOf(run, "fdr")).toEqual([0.5, null, 1]);
    expect(await rewardsOf(run, "spr")).toEqual([null, null, 1]);
  });
});

describe("hygiene", () => {
  const tests = [
    check("lint", true, { tags: ["hygiene"] }),
    check("imports", true, { hygiene: true }),
    check("boots", true, { tags: ["smoke"] }),
    check("tests/io.py::test_output_exists"),
    check("answer"),
  ];
  const run = ["a", "b"].map((task) => ({ task, success: false, checks: tests }));

  it.each([
    ["tags and marks alone", {}, "", [3, 3]],
    ["--hygiene-tag", {}, "--hygiene-tag smoke", [2, 2]],
    ["a glob across / and ::", {}, "--hygiene '*_exists'", [2, 2]],
    ["the spec's list and the flag together", { hygiene: ["boo*"] }, "--hygiene 'tests*'", [1, 1]],
    ["an entry for one task", { hygiene: [{ task: "b", name: "answer" }] }, "", [3, 2]],
  ])("by %s", async (_name, keys, flags, passed) => {
    const spec = { extends: "fdr", divisors: { fallback: 1, divisors: {} }, ...keys };
    expect(await rewardsOf(run, spec, flags)).toEqual(passed);
  });

  it("leaves a report of only hygiene checks valid, with nothing to pay", async () => {
    const only = [true, false].map((success) => ({ success, checks: tests.slice(0, 2) }));
    expect(await rewardsOf(only, "fdr")).toEqual([0, 0]);
    expect(await rewardsOf(only, "pass_fraction")).toEqual([1, 0]);
    const report = await reportOf(only, "spr");
    expect([report.reports.valid, report.metrics.all_checks_passed_gate_failed]).toEqual([2, 0]);
  });
});

describe("divisor lookups", () => {
  const run = ["sql", "cad"].map((family) => ({ family, success: false, checks: checks(10, 1) }));

  it.each([
    ["d.yaml", "version: 1\nfallback: 50\ndivisors: {sql: 20}\n", [0.5, 0.2]],
    ["d.json", '{"sql": 20, "cad": 40}', [0.5, 0.25]],
    ["d.csv", "family,divisor\nsql,20\n", [0.5, 10 / 82]],
  ])("reads %s", async (name, text, expected) => {
    write(name, text);
    expect(await rewardsOf(run, "fdr", `--divisors ${name}`)).toEqual(near(expected));
  });

  it("finds a spec's lookup beside the spec, and lets --divisors override it", async () => {
    write("specs/mine.yaml", { extends: "fdr", divisors: "d.yaml" });
    write("specs/d.yaml", { sql: 5, cad: 5 });
    write("d.yaml", { sql: 100, cad: 100 });
    const line = given(run, "specs/mine.yaml");
    expect((await rows(line))[0].reward).toBe(2);
    expect((await rows(`${line} --divisors d.yaml`))[0].reward).toBe(0.1);
  });

  it.each(["0", "-3", ".inf", "many"])("refuses the divisor %s", async (divisor) => {
    write("d.yaml", `version: 1\ndivisors:\n  sql: ${divisor}\n`);
    expect(await refusal(`score ${given(run, "fdr", "--divisors d.yaml")}`)).toContain("d.yaml:3");
  });

  it("shows each family's divisor beside the run's own quantile", async () => {
    write("d.yaml", { sql: 12 });
    const report = await reportOf(run, "fdr", "--divisors d.yaml");
    expect(report.families).toMatchObject([
      { name: "cad", divisor: 82, is_fallback: true, own_quantile: 11 },
      { name: "sql", divisor: 12, is_fallback: false, own_quantile: 11 },
    ]);
    expect(codesOf(report)).toEqual(["fallback_divisor", "no_pairs"]);
    expect(report.findings[0].title).toMatch(/^1 rollout got .* 82: .* cad/);
  });
});
