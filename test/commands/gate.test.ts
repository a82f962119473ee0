import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { cli, json, jsonLines, refusal, useScratchFolder, write } from "../cli.js";
import { checks, field, given, group, near, times, withFields } from "../records.js";

useScratchFolder();

const SOUND = [...group("a", [1.25], [0.25, 0]), ...group("b", [1], [0])];
const INVERTED = group("a", [0.1], [0.7]);
const EXIT_CODES = { pass: 0, fail: 1, inconclusive: 3 };

const checked = (passedByFailure) => [
  { task: "t", family: "f", success: true, checks: checks(6) },
  { task: "t", family: "f", success: false, checks: checks(passedByFailure, 6 - passedByFailure) },
];

/** Expects the verdict and its exit code, and returns the metrics of the rules that did not pass. */
async function unmet(verdict, ...rest) {
  const { gate } = await json(`gate ${given(...rest)}`, EXIT_CODES[verdict]);
  expect(gate.verdict).toBe(verdict);
  const open = gate.rules.filter((rule) => rule.verdict !== "pass");
  for (const { message, next } of open) {
    expect(message).toMatch(/\w/);
    if (next) expect(await cli(next.replace(/^reward-audit /, ""))).toMatchObject({ code: 0 });
  }
  return open.map(({ metric }) => metric);
}

describe("the gate passes", () => {
  it.each([
    ["a sound logged reward", SOUND, "logged"],
    ["a sound reward on another scale", group("t", [90], [40]), "logged", "--threshold 50"],
    ["a sound reward below 0", group("t", [-1], [-4]), "logged"],
    ["SPR, even on the fallback divisor", checked(5), "spr"],
    ["FDR with divisors, if no failure gets ahead", checked(5), { extends: "fdr", divisors: { f: 6 } }],
    ["a spec whose metric is never logged", SOUND, [field("reward"), field("absent", { weight: 0 })]],
    ["exactly 10% unaudited", [...SOUND, ...group("c", [1, 1], [0, 0], [0.5])], "logged"],
  ])("%s", async (_name, ...rest) => {
    expect(await unmet("pass", ...rest)).toEqual([]);
  });

  it("and labels the rules that the spec meets by construction", async () => {
    const { gate } = await json(`gate ${given(checked(5), "spr")}`);
    expect(
      gate.rules.map(({ metric, limit, value, by_construction }) => [metric, limit, value, by_construction]),
    ).toEqual([
      ["inversions", 0, 0, true],
      ["ties", 0, 0, true],
      ["high_scoring_failures", 0, 0, true],
      ["all_checks_passed_gate_failed", 0, 0, false],
    ]);
  });
});

describe("the gate fails", () => {
  const atFull = [true, false].map((success) => ({ task: "t", success, turns: [{ potential: 1 }] }));

  it.each([
    ["inversions", INVERTED, "logged"],
    ["ties", group("t", [0.5], [0.5]), "logged"],
    ["high_scoring_failures", [...group("t", [5], [1]), ...group("u", [1], [0])], [field("reward")]],
    ["all_checks_passed_gate_failed", checked(6), "spr"],
    ["full_potential_failures", atFull, "pprs"],
  ])("by default on %s", async (metric, ...rest) => {
    expect(await unmet("fail", ...rest)).toEqual([metric]);
  });

  it("on a broken limit, whatever else is inconclusive", async () => {
    const open = await unmet("fail", group("t", [], [2, 0]), "logged");
    expect(open).toEqual(["inversions", "ties", "high_scoring_failures"]);
  });
});

describe("the gate never passes", () => {
  const [RANKING, CIRCULAR] = [["inversions", "ties"], ["circular_success"]];
  const judged = SOUND.map(({ task, success, reward }) => ({ task, success, rewards: { exact: reward, judge: null } }));

  it.each([
    ["unlabelled rollouts", [...RANKING, "high_scoring_failures", "unaudited"], group("t", [], [], [1, 0]), "logged"],
    ["ungrouped rollouts", RANKING, withFields({ task: undefined }, INVERTED), "logged"],
    ["only successes", RANKING, group("t", [1.5, 1.2]), "logged"],
    [
      "a group metric without groups",
      ["flat_groups"],
      group("t", [1.5]),
      "logged",
      "--no-default-limits --max flat_groups=0",
    ],
    ["a limit on what the spec does not measure", ["unanchored_starts"], SOUND, "logged", "--max unanchored_starts=0"],
    ["binary", CIRCULAR, SOUND, "binary"],
    ["a logged reward that is the outcome", CIRCULAR, group("t", [1], [0]), "logged"],
    ["a multiple of the outcome", CIRCULAR, SOUND, "binary", "--weight success=3"],
    ["an outcome cut from the reward", CIRCULAR, SOUND, "logged", "--success 'reward>0.5'"],
    ["SPR without a report", ["missing_component", ...CIRCULAR], SOUND, "spr"],
    ["a component that read nothing", ["missing_component"], SOUND, [field("reward"), field("absent")]],
    ["a logged term that is always null", ["missing_component"], judged, "rubric"],
    ["FDR on the fallback divisor", ["fallback_divisor"], checked(5), "fdr"],
    ["FDR on a lookup for other families", ["fallback_divisor"], checked(5), { extends: "fdr", divisors: { g: 6 } }],
    ["many unscored rollouts", ["unaudited"], [...SOUND, ...group("c", [], [null])], "logged"],
    ["many malformed lines", ["unaudited"], `${jsonLines(SOUND)}{]\n`, "logged", "--skip-malformed"],
  ])("on %s", async (_name, expected, ...rest) => {
    expect(await unmet("inconclusive", ...rest)).toEqual(expected);
  });

  it.each(["", "\n\n"])("on the empty log %j", async (text) => {
    expect(await refusal(`gate ${given(text, "logged")}`)).toMatch(/run\.jsonl.*no rollouts/);
  });

  it("with no limit at all", async () => {
    expect(await refusal(`gate ${given(SOUND, "logged", "--no-default-limits")}`)).toContain("nothing to check");
  });
});

describe("limits", () => {
  // Failures get 0.25 of the 2.5 paid.
  it.each([
    ["--max failure_reward_mass=10%", []],
    ["--max failure_reward_mass=0.099", ["failure_reward_mass"]],
    ["--min mixed_groups=2 --min min_margin=1", []],
    ["--min mixed_groups=3 --min min_margin=1.01", ["mixed_groups", "min_margin"]],
  ])("%s", async (flags, broken) => {
    expect(await unmet(broken.length > 0 ? "fail" : "pass", SOUND, "logged", flags)).toEqual(broken);
  });

  it("add to the defaults, override them, or replace them", async () => {
    expect(await unmet("fail", INVERTED, "logged", "--max failure_rate=1")).toEqual(["inversions"]);
    expect(await unmet("pass", INVERTED, "logged", "--max inversions=1")).toEqual([]);
    expect(await unmet("pass", INVERTED, "logged", "--max failure_rate=1 --no-default-limits")).toEqual([]);
  });

  it("--max-unaudited counts a rollout that is both unscored and unlabelled once", async () => {
    const run = [...SOUND, ...times(5, () => ({ task: "c" }))];
    expect(await unmet("pass", run, "logged", "--max-unaudited 50%")).toEqual([]);
    expect(await unmet("inconclusive", run, "logged", "--max-unaudited 49%")).toEqual(["unaudited"]);
  });

  it.each([
    ["--max tie=0", "ties"],
    ["--max ties", "METRIC=X"],
    ["--max ties=few", "number"],
    ["--max failure_rate=30", "30%"],
    ["--max-increase ties=0", "--baseline"],
    ["--baseline run.jsonl --max-increase ties=0", "no report"],
    ["--max-unaudted 0", "--max-unaudited"],
  ])("%s is refused", async (flags, hint) => {
    expect(await refusal(`gate ${given(SOUND, "logged", flags)}`)).toContain(hint);
  });
});

describe("a baseline", () => {
  const WORSE = group("a", [1.4], [0.6]);

  async function against(run, spec, limit) {
    write("base.json", await json(`score ${given(SOUND, "logged")}`));
    return `gate ${given(run, spec, `--baseline base.json --max-increase ${limit}`)}`;
  }

  it("limits the absolute increase", async () => {
    expect((await json(await against(WORSE, "logged", "failure_reward_mass=20%"))).gate.baseline.same_spec).toBe(true);
    const { gate } = await json(await against(WORSE, "logged", "failure_reward_mass=19%"), 1);
    expect(gate.rules.at(-1)).toMatchObject(near({ limit: 0.19, value: 0.3 - 0.1, verdict: "fail" }));
  });

  it("says if its spec was another", async () => {
    const line = await against(SOUND, [field("reward")], "ties=0");
    expect((await json(line)).gate.baseline.same_spec).toBe(false);
    expect((await cli(line)).stdout).toMatch(/baseline/i);
  });

  it("is inconclusive on a figure that it lacks", async () => {
    const { gate } = await json(await against(checked(5), "spr", "successes_with_failed_checks=0"), 3);
    expect(gate.rules.at(-1).message).toContain("baseline has no successes_with_failed_checks");
  });
});

describe("output for CI", () => {
  // Two rules pass, one fails and one is inconclusive.
  const line = () => `gate ${given(INVERTED, "logged", "--threshold 1 --max successes_with_failed_checks=0")}`;

  it("JUnit has a test case for each rule, and none that would show green while inconclusive", async () => {
    const { code, stdout } = await cli(`${line()} --format junit`);
    expect(code).toBe(1);
    expect(stdout).toContain('tests="4" failures="1" errors="1"');
    expect(stdout.match(/(?<=<)\w+/g).join(" ")).toBe(
      "testsuites testsuite testcase failure testcase testcase testcase error system",
    );
  });

  it("CTRF has a test for each rule", async () => {
    const { reportFormat, results } = JSON.parse((await cli(`${line()} --format ctrf`)).stdout);
    expect(reportFormat).toBe("CTRF");
    expect(results.summary).toMatchObject({ tests: 4, passed: 2, failed: 1, other: 1 });
    expect(results.tests.map(({ status }) => status)).toEqual(["failed", "passed", "passed", "other"]);
  });

  it("JSON is the report of score, plus the gate", async () => {
    const { gate: _gate, ...report } = await json(line(), 1);
    expect(report).toEqual(await json("score run.jsonl --spec logged --threshold 1"));
  });

  it("--report saves each format that a name's ending asks for", async () => {
    const files = { json: "g.json", markdown: "g.md", junit: "g.xml", ctrf: "g.ctrf.json" };
    await cli(`${line()} --report ${Object.values(files).join(" --report ")}`);
    for (const [format, file] of Object.entries(files))
      expect(readFileSync(file, "utf8")).toBe((await cli(`${line()} --format ${format}`)).stdout);
  });

  it("the Markdown is appended to the step summary", async () => {
    write("summary.md", "An earlier step.\n");
    await cli(line(), { env: { GITHUB_STEP_SUMMARY: "summary.md" } });
    const { stdout } = await cli(`${line()} --format markdown`);
    expect(readFileSync("summary.md", "utf8")).toBe(`An earlier step.\n\n${stdout}`);
  });

  it("a step summary that cannot be written leaves the verdict alone", async () => {
    const result = await cli(line(), { env: { GITHUB_STEP_SUMMARY: "nowhere/summary.md" } });
    expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining("step summary") });
  });
});
