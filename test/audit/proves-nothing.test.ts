import { describe, expect, test } from "vitest";
import { cli, json, useScratchFolder, write } from "../cli.js";
import { check, checks, codesOf, given, group, withFields } from "../records.js";

useScratchFolder();

const doubts = async (line, code) =>
  (await json(`gate ${line}`, code)).gate.rules.filter(({ kind }) => kind === "evidence").map(({ metric }) => metric);

describe("a reward of two constants", () => {
  test.each([
    [1, -1],
    [0.9, 0.1],
    [0, -5],
  ])("%d and %d only restates the outcome", async (won, lost) => {
    const records = [...group("a", [won], [lost, lost]), ...group("b", [won, won], [lost])];
    expect(await doubts(given(records, "logged"), 3)).toEqual(["circular_success"]);
  });

  test("one other value, or a single pair, is a measurement", async () => {
    expect(await doubts(given(group("a", [1, 1], [-1, -1, -0.5]), "logged"), 0)).toEqual([]);
    expect(await doubts(given(group("a", [0.75], [0.25]), "logged"), 0)).toEqual([]);
  });

  test("that favour failure break the limits", async () => {
    expect(await doubts(given(group("a", [-1, -1], [0.5, 0.5]), "logged"), 1)).toEqual([]);
  });
});

describe("an outcome from the checks that the reward counts", () => {
  const run = (...reports) => reports.map((tests) => ({ task: "t", family: "f", checks: tests }));
  const PLAIN = run(checks(4), checks(3, 1), checks(1, 3));
  const ALL = "--success all-checks";

  test.each([
    ["plain", PLAIN],
    ["with skipped checks", run(checks(4, 0, 1), checks(3, 1, 1), checks(1, 3, 1))],
    ["with a hygiene check", PLAIN.map((r) => ({ ...r, checks: [...r.checks, check("h", true, { hygiene: true })] }))],
  ])("is circular for the passed share (%s), converted too", async (_name, records) => {
    expect(await doubts(given(records, "pass_fraction", ALL), 3)).toEqual(["circular_success"]);
    await cli(`convert run.jsonl ${ALL} --out compact.jsonl`);
    expect(await doubts("compact.jsonl --spec pass_fraction", 3)).toEqual(["circular_success"]);
  });

  test("is circular for bare CTRF reports", async () => {
    for (const [index, { checks: tests }] of PLAIN.entries()) write(`r/${index}.json`, { results: { tests } });
    expect(codesOf(await json("score r --spec pass_fraction"))).toContain("circular_success");
  });

  test("still fails where skipping lets a failure (3 of 4) outrank a success (1 of 4)", async () => {
    expect(await doubts(given(run(checks(1, 0, 3), checks(3, 1)), "pass_fraction", ALL), 1)).toEqual([]);
  });

  test("is no doubt if the gate is independent, or another term can upset the ranking", async () => {
    const judged = PLAIN.map((record, index) => ({ ...record, success: index === 0 }));
    expect(await doubts(given(judged, "pass_fraction"), 0)).toEqual([]);
    const spec = { extends: "pass_fraction", components: [{ type: "tool_cost", params: { per_call: 0.01 } }] };
    expect(await doubts(given(withFields({ tool_calls: 1 }, PLAIN), spec, ALL), 0)).toEqual([]);
  });

  test("passes under FDR, whose scale is tested, and the gate says what that is worth", async () => {
    const { code, stdout } = await cli(`gate ${given(PLAIN, { extends: "fdr", divisors: { f: 4 } }, ALL)}`);
    expect(code).toBe(0);
    expect(stdout).toContain("The outcome comes from the tests that the reward counts");
    expect(stdout).toContain("pass, outcome from same tests");
  });
});
