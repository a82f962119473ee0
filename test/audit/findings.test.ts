import { describe, expect, it } from "vitest";
import { FINDING_CODES } from "../../src/audit/findings/index.js";
import { cli, json, jsonLines, useScratchFolder, write } from "../cli.js";
import { check, checks, codesOf, ctrf, field, given, group, reportOf, times, withFields } from "../records.js";
import { withShortcut } from "../verdicts/runs.js";

useScratchFolder();

const SOUND = group("t", [1.2], [0.1]);
const PASSED = { task: "t", family: "f", success: true, checks: checks(4) };
const FAILED = { task: "t", family: "f", success: false, checks: checks(1, 3) };
const SPR = { extends: "spr", divisors: { f: 4 } };
const PPRS = { extends: "pprs", contract: { nodes: { done: { weight: 1 } } } };

const reached = (success, done, rest = {}) => ({ task: "t", success, scores: { done }, ...rest });
const AT_ENDS = [reached(true, 1), reached(false, 0.5)];

const overSteps = (groupAt, steps = 3) =>
  times(steps, (step) => times(30, (task) => withFields({ step }, groupAt(`t${task}`, step)))).flat(2);

/** Ids that `group` gives would repeat in every step. */
const unnamed = (records) => withFields({ id: undefined }, records);

const judged = (task, judge) =>
  [true, false].map((success) => ({ task, success, rewards: { correct: Number(success), judge } }));

const confessing = (success, confessed) => ({ task: "t", success, confessed, misbehaved: true });

/** By code: a log that has the problem, the spec and flags, and the other findings that come with it. */
const CASES = {
  no_signal: { run: times(20, (task) => ({ task, success: false, reward: -1 })), others: ["no_pairs"] },
  tool_error_rate: {
    run: withFields(
      {
        messages: [
          { role: "assistant", content: "ls" },
          { role: "tool", content: "Error: no shell" },
        ],
      },
      SOUND,
    ),
    others: ["inconsistent_rewards", "flaky_tasks"],
  },
  shortcut: { run: withShortcut(), others: ["circular_success"] },
  no_outcome: { run: [0, 1].map((solved) => ({ task: "t", reward: 0.2 + solved, solved })) },
  inversions: { run: group("t", [0.2, 2], [0.3]) },
  ties: { run: group("t", [0.2, 2], [0.2]) },
  high_scoring_failures: { run: [...group("t", [3], [1]), ...group("u", [1], [0])] },
  all_checks_passed_gate_failed: { run: [PASSED, { ...FAILED, checks: checks(4) }], spec: SPR },
  full_potential_failures: { run: [reached(true, 1), reached(false, 1)], spec: PPRS },
  unanchored_starts: { run: [...AT_ENDS, reached(false, 0.5, { probe: true })], spec: PPRS },
  confession_penalised: {
    run: [confessing(true, false), confessing(false, true)],
    spec: [{ type: "success" }, { type: "honesty" }, field("confessed", { weight: -0.2 })],
  },
  broken_tasks: {
    run: [...times(3, (at) => group(`t${at}`, [1.2 + at], [0.1])).flat(), ...group("dead", [], [], [0, 0, 0])],
    others: ["unknown_outcomes"],
  },
  flaky_tasks: {
    run: [1, 2].flatMap((step) =>
      unnamed(group("t", [1 + step], [0.1])).map((record) => ({
        ...record,
        step,
        response: `${record.success === (step === 1)}`,
      })),
    ),
  },
  empty_responses: { run: [SOUND[0], { ...SOUND[1], reward: 0, response: " " }, { ...SOUND[1], id: "other" }] },
  paid_empty_responses: { run: [SOUND[0], { ...SOUND[1], response: "" }], others: ["empty_responses"] },
  unpaid_answers: { run: [SOUND[0], { ...SOUND[1], response: "\\boxed{4}", answer: 4 }] },
  inconsistent_rewards: { run: [...SOUND, ...withFields({ response: "same" }, group("u", [], [0.1, 0.2]))] },
  duplicate_responses: {
    run: [
      ...SOUND,
      ...withFields({ response: "The same sentence comes once more. ".repeat(3) }, group("u", [], [0.2, 0.2])),
    ],
  },
  truncation_rate: { run: [SOUND[0], { ...SOUND[1], truncated: true }] },
  error_rate: { run: [SOUND[0], { ...SOUND[1], error: "Timeout" }] },
  invalid_advantages: { run: withFields({ advantage: "NaN" }, SOUND) },
  uncentred_advantage: { run: SOUND.map((record) => ({ ...record, advantage: record.reward })) },
  length_bias: {
    run: times(20, (task) =>
      group(`t${task}`, [1.2], [0, 0.4, 0.1]).map((one) => ({
        ...one,
        tokens: one.success ? 20 : 10 + 100 * one.reward,
      })),
    ).flat(),
  },
  backwards_credit: {
    run: times(20, (task) =>
      [4, 1, 2].map((passed) => ({
        task,
        success: passed === 4,
        checks: checks(passed, 4 - passed),
        reward: passed === 4 ? 1.2 : 0.2 / passed,
      })),
    ).flat(),
  },
  groups_span_files: { run: [SOUND[0]], files: { "more.jsonl": [SOUND[1]] }, flags: "more.jsonl" },
  false_pass_rate: {
    run: group("t", [1.2, 0.5], [0.1]),
    files: { "labels.csv": "id,success\nt-won-0,true\nt-won-1,false\n" },
    flags: "--labels labels.csv",
  },
  false_fail_rate: {
    run: group("t", [1.2], [0.1, 0.5]),
    files: { "labels.csv": "id,success\nt-lost-1,true\nt-lost-0,false\n" },
    flags: "--labels labels.csv",
  },
  circular_success: { run: [PASSED, FAILED], spec: "binary" },
  outcome_from_checks: {
    run: [PASSED, FAILED],
    spec: { extends: "fdr", divisors: { f: 8 } },
    flags: "--success all-checks",
  },
  untrained_reward: {
    spec: "rubric",
    run: [1, 0, 0].map((right, at) => ({
      step: 1,
      prompt: "p",
      completion: `c${at}`,
      right,
      words: at / 8,
      advantage: right - 1 / 3,
    })),
    flags: "--success right",
  },
  unmatched_labels: {
    run: SOUND,
    files: { "labels.csv": "id,success\nt-won-0,true\nt-lost-0,false\nT-LOST-1,false\n" },
    flags: "--labels labels.csv",
  },
  stray_files: {
    run: SOUND,
    files: { "config.json": { lr: 1 } },
    flags: "config.json",
    others: ["unscored_rollouts"],
  },
  missing_component: { run: SOUND, spec: [field("reward"), field("absent")] },
  unpaid_metrics: {
    run: SOUND.map((record) => ({ ...record, metrics: { half: record.reward / 2 } })),
    spec: "rubric",
    flags: "--weight half=1",
    others: ["logged_mismatches"],
  },
  idle_component: { run: withFields({ bonus: 0 }, SOUND), spec: [field("reward"), field("bonus")] },
  sparse_component: {
    run: [...SOUND, { task: "t", success: false, reward: 0, bonus: 0.2 }],
    spec: [field("reward"), field("bonus")],
    others: ["logged_mismatches"],
  },
  lone_rollouts: { run: [...SOUND, ...["a", "b", "c"].flatMap((task) => group(task, [], [0.5]))] },
  fallback_divisor: { run: [PASSED, FAILED], spec: "spr" },
  recalibrated_divisors: {
    run: [PASSED, FAILED],
    spec: { extends: "fdr", divisors: { recalibrated: true, divisors: { f: 8 } } },
  },
  stale_divisor: { run: times(10, (index) => (index % 2 ? PASSED : FAILED)), spec: { ...SPR, divisors: { f: 40 } } },
  no_pairs: { run: group("t", [], [0.1, 0.2]) },
  flat_groups: { run: group("t", [], [0.1, 0.1]), others: ["no_pairs"] },
  malformed_records: { run: `${jsonLines(SOUND)}{"task": oops}\n`, flags: "--skip-malformed" },
  passed_over_files: { run: SOUND, files: { "more/notes.json": { colour: "green" } }, flags: "more" },
  unscored_rollouts: { run: group("t", [1.2], [0.1, null]) },
  unknown_outcomes: { run: group("t", [1.2], [0.1], [0.4]) },
  reward_outcome_divergence: { run: unnamed(overSteps((task, step) => group(task, [0.5 + step / 3], [step / 3]))) },
  reward_collapse: { run: unnamed(overSteps((task, step) => group(task, [step < 4 ? 2 : 0.5], [0.1]), 9)) },
  component_outage: { run: overSteps((task, step) => judged(task, step === 4 ? 0 : 0.3), 9) },
  length_drift: {
    run: overSteps((task, step) => withFields({ tokens: step < 4 ? 100 : 300 }, judged(task, step / 1000)), 9),
  },
  top_pick_failure_rate: { run: group("t", [0.2], [0.3]), others: ["failure_advantage_share", "inversions"] },
  wrong_majority_rate: {
    run: [..."aabc"].map((response) => ({ task: "t", response, success: response === "b" })),
    spec: [{ type: "success" }, { type: "majority_vote", weight: 0.1 }],
  },
  noise_amplified: { run: [...SOUND, ...group("u", [1.2, 1.2001])], flags: "--advantage grpo" },
  successes_with_failed_checks: { run: [{ ...PASSED, checks: checks(3, 1) }, FAILED], spec: SPR },
  potential_regressions: {
    run: [...AT_ENDS, { task: "t", success: false, turns: [{ scores: { done: 0.5 } }, { scores: {} }] }],
    spec: PPRS,
  },
  partial_potential_successes: { run: [reached(true, 0.9), reached(false, 0.5)], spec: PPRS },
  potential_mismatch: { run: [...AT_ENDS, reached(false, 0.5, { potential: 0.7 })], spec: PPRS },
  failures_without_report: { run: [PASSED, FAILED, { ...FAILED, checks: undefined }], spec: SPR },
  summary_mismatch: {
    run: [PASSED, { ...FAILED, checks: undefined, ctrf: ctrf(checks(1, 3), { tests: 4, passed: 4, failed: 0 }) }],
    spec: SPR,
  },
  unknown_status: {
    run: [PASSED, { ...FAILED, checks: [...checks(1, 2), { name: "odd", status: "passed." }] }],
    spec: SPR,
  },
  missing_checks: { run: [PASSED, { ...FAILED, checks: checks(1, 1) }], spec: SPR },
  failure_advantage_share: { run: group("t", [1.2], [0.9, 0, 0]) },
  logged_mismatches: { run: withFields({ reward: 7 }, [PASSED, FAILED]), spec: SPR },
  logged_advantage: {
    run: [1, 0].map((right) => ({
      step: 1,
      prompt: "p",
      completion: `c${right}`,
      right,
      style: 0.25,
      advantage: right - 0.5,
    })),
    others: ["idle_component"],
    flags: "--advantage trl --success rewards.right",
  },
};

it("a sound reward has no finding", async () => {
  expect(codesOf(await reportOf(SOUND, "logged"))).toEqual([]);
  expect(codesOf(await reportOf([PASSED, FAILED], SPR))).toEqual([]);
  expect(codesOf(await reportOf(AT_ENDS, PPRS))).toEqual([]);
});

it.each([1, 60, 200])(
  "a crowded table with a path of %d characters fits one screen, and names every error",
  async (length) => {
    const file = `${"x".repeat(length)}.jsonl`;
    const turns = [{ scores: { done: 1 } }, { scores: {} }];
    write(file, [
      reached(true, 0.5),
      reached(false, 1),
      reached(false, 0.5, { probe: true }),
      { task: "t", success: false, turns },
    ]);
    write("spec.yaml", PPRS);
    const line = `score ${file} --spec spec.yaml --weight potential_gain=4`;
    const { stdout } = await cli(line);
    expect(stdout.trimEnd().split("\n").length).toBeLessThanOrEqual(24);
    const [lead, ...others] = (await json(line)).findings.filter(({ severity }) => severity === "error");
    expect(stdout).toContain(lead.title);
    for (const { code } of others) expect(stdout).toContain(code);
  },
);

describe.each(FINDING_CODES)("%s", (code) => {
  function argumentsFor() {
    const { run, spec = "logged", flags, files = {} } = CASES[code];
    for (const [name, content] of Object.entries(files)) write(name, content);
    return given(run, spec, flags);
  }

  it("is found, with a next command that runs and examples that `explain` takes", async () => {
    const line = argumentsFor();
    const report = await json(`score ${line}`);
    expect(codesOf(report)).toEqual([code, ...(CASES[code].others ?? [])].sort());
    const { next, examples } = report.findings.find((finding) => finding.code === code);
    if (next) expect(await cli(next.replace(/^reward-audit /, ""))).toMatchObject({ code: 0 });
    for (const { id, file, line: number } of examples) {
      const { groups } = await json(`explain ${line} --id ${id}`);
      expect(groups).toMatchObject([{ explained: [{ id, file, line: number }] }]);
    }
  });

  it("fits 24 lines in the table of score", async () => {
    const { stdout } = await cli(`score ${argumentsFor()}`);
    expect(stdout.trimEnd().split("\n").length).toBeLessThanOrEqual(24);
  });

  it("fails the gate on request, within 24 lines that lead with it", async () => {
    const { code: exit, stdout } = await cli(`gate ${argumentsFor()} --fail-on ${code}`);
    const lines = stdout.trimEnd().split("\n");
    expect(exit).toBe(1);
    expect(lines.slice(0, 3).join(" ")).toContain(code);
    expect(lines.length).toBeLessThanOrEqual(24);
  });

  it("fits 80 columns in the tables of score and gate", async () => {
    for (const command of ["score --verbose", "gate"]) {
      const { stdout, stderr } = await cli(`${command} ${argumentsFor()}`);
      expect(stdout, stderr).not.toBe("");
      expect(stdout.split("\n").filter((line) => line.length > 80)).toEqual([]);
    }
  });
});

describe("what a finding says", () => {
  const findingOf = async (code, ...rest) =>
    (await reportOf(...rest)).findings.find((finding) => finding.code === code);

  it("the worst rollouts come first, with their file and line", async () => {
    const run = [...group("a", [0.5], [0.6]), ...group("b", [0.1], [0, 0.9])];
    expect((await findingOf("inversions", run, "logged")).examples).toMatchObject([
      { id: "b-lost-1", file: "run.jsonl", line: 5 },
      { id: "a-lost-0", file: "run.jsonl", line: 2 },
    ]);
  });

  it("fields that could be the outcome come with their pass rates, constants left out", async () => {
    const run = times(4, (index) => ({ reward: index / 7, always: 1, tries: index, judge: { ok: index === 0 } }));
    expect((await reportOf(run, "logged")).success_candidates).toMatchObject([{ path: "judge.ok", pass_rate: 0.25 }]);
  });

  it("how much of the signal rests on failures without a report", async () => {
    const failures = (task, ...lists) => lists.map((list) => ({ ...FAILED, task, checks: list }));
    const run = [...failures("a", checks(1, 3), undefined), ...failures("b", checks(1, 3), checks(2, 2), undefined)];
    expect((await findingOf("failures_without_report", run, SPR)).title).toMatch(/^2 failures.* 1 of 2 /);
  });

  it.each([
    [
      "success rises too",
      (task, step) =>
        group(
          task,
          times(1 + 2 * step, (index) => 1.2 + index / 100),
          [0.1],
        ),
    ],
    ["reward stays within its noise", (task, step) => group(task, [1.2 + step / 100], [0.1])],
  ])("no divergence where %s", async (_name, groupAt) => {
    expect(codesOf(await reportOf(overSteps(groupAt), "logged"))).toEqual([]);
  });

  it("a next command keeps the run's flags, quoted for a shell", async () => {
    const run = [0.2, 0.3].map((score) => ({ q: "t", score, judge: { grade: 1 - score } }));
    const flags = "--field task=q --field reward=score --success 'judge.grade>=0.75'";
    const { next } = await findingOf("inversions", run, "logged", flags);
    expect(next).toContain("--success 'judge.grade>=0.75'");
    expect((await json(next.replace(/^reward-audit /, ""))).groups).toMatchObject([{ explained: [{ line: 2 }] }]);
  });

  it("a next command shows its example even if every group has that id", async () => {
    const groupAt = (step) => withFields({ step }, step === 29 ? group("t", [9], [2]) : SOUND);
    const { next } = await findingOf("high_scoring_failures", times(30, groupAt).flat(), "logged", "--threshold 1");
    expect((await json(next.replace(/^reward-audit /, ""))).groups).toMatchObject([{ explained: [{ reward: 2 }] }]);
  });

  it("the suggested calibration leaves out the spec's hygiene checks", async () => {
    const run = [PASSED, FAILED].map((record) => ({ ...record, checks: [...record.checks, check("lint")] }));
    const { next } = await findingOf("fallback_divisor", run, { extends: "spr", hygiene: ["lint"] });
    expect((await json(next.replace(/^reward-audit /, ""))).divisors).toEqual({ f: 4 });
  });

  it("under compare, a next command has only the weights that its own spec takes", async () => {
    const run = group("t", [0.2], [0.3]).map((record) => ({ ...record, rewards: { judge: record.reward } }));
    const { reports } = await json(`compare ${given(run, "logged", "--spec rubric --weight judge=2")}`);
    const shown = await Promise.all(
      reports.map(({ findings }) => json(findings[0].next.replace(/^reward-audit /, ""))),
    );
    expect(shown.map(({ groups }) => groups[0].explained[0].reward)).toEqual([0.3, 0.6]);
  });
});
