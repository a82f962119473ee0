import { describe, expect, it } from "vitest";
import { json, refusal, useScratchFolder, write } from "../cli.js";
import { check, checks, given, group, near, reportOf, rowsOf, times, withFields } from "../records.js";

useScratchFolder();

/** They need text, endings, or several groups of a task. */
const NEED_MORE = [
  "empty_responses",
  "paid_empty_responses",
  "unpaid_answers",
  "inconsistent_rewards",
  "duplicate_responses",
  "truncation_rate",
  "error_rate",
  "tool_error_rate",
  "credit_concordance",
];

const metricsOf = async (...given) => (await reportOf(...given)).metrics;

it("gives the figures of a small run, worked out on paper", async () => {
  const run = [
    ...group("inverted", [0.4, 1.4], [1, 0.4]),
    ...group("sound", [2], [-1], [0.5]),
    ...group("hard", [], [0.2, 0.6]),
    ...group("easy", [1.5, 1.5]),
    ...group("alone", [], [0.5, null]),
  ];
  const report = await reportOf(run, "logged");
  expect(report.input).toMatchObject({ records: 13, rollouts: 13, duplicates: 0, unscored: 1, unknown_outcome: 1 });
  expect(report.metrics).toEqual(
    near({
      successes: 5,
      failures: 6,
      failure_rate: 6 / 11,
      mean_reward: 9 / 12,
      reward_variance: (3.28 + 5.25 + 0.4 + 4.5 + 0.25) / 12 - 0.75 ** 2,
      failure_reward_mass: 2.7 / (2.7 + 6.8),
      high_scoring_failures: 1,
      all_checks_passed_gate_failed: null,
      successes_with_failed_checks: null,
      groups: 4,
      flat_groups: 1,
      mixed_groups: 2,
      all_fail_groups: 1,
      all_fail_groups_with_signal: 1,
      pairs: 5,
      inversions: 1,
      ties: 1,
      inversion_rate: 0.2,
      min_margin: -0.6,
      signal_to_failures: (0.2 + 0.2) / (0.2 + 0.2 + 0.6 + 1.5),
      failure_advantage_share: 0.2 / (0.2 + 0.6 + 1.5),
      top_pick_failure_rate: 0,
      logged_mismatches: 0,
      flat_group_rate: 1 / 4,
      ...Object.fromEntries(NEED_MORE.map((name) => [name, null])),
    }),
  );
});

it("gives null, never 0, where there is no basis", async () => {
  const metrics = await metricsOf([{ task: "t", checks: checks(1) }], "fdr");
  expect(Object.keys(metrics).filter((name) => metrics[name] === null)).toEqual([
    "failure_rate",
    "failure_reward_mass",
    "high_scoring_failures",
    "all_checks_passed_gate_failed",
    "successes_with_failed_checks",
    "flat_group_rate",
    "inversions",
    "ties",
    "inversion_rate",
    "min_margin",
    "failure_advantage_share",
    "signal_to_failures",
    "top_pick_failure_rate",
    "logged_mismatches",
    ...NEED_MORE,
  ]);
});

describe("rounding", () => {
  it("takes rewards within 1e-9 as equal, also against the threshold", async () => {
    const run = [
      ...group("a", [0.3], [0.1 + 0.2]),
      ...group("b", [2], [1 - 5e-10, 1 - 5e-9]),
      ...group("c", [0.3], [0.3 + 5e-9]),
    ];
    const expected = { ties: 1, inversions: 1, flat_groups: 1, high_scoring_failures: 1 };
    expect(await metricsOf(run, "logged")).toMatchObject(expected);
  });

  it.each(["mean", "grpo", "trl", "rloo"])(
    "gives %s advantages of exactly 0 in a flat group or alone",
    async (name) => {
      const run = [...group("flat", [0.7, 0.7], [0.7 + 1e-12]), ...group("alone", [3])];
      const rows = await rowsOf(run, "logged", `--advantage ${name}`);
      expect(rows.map(({ advantage }) => advantage)).toEqual([0, 0, 0, 0]);
    },
  );

  it("keeps the variance of rewards far from 0", async () => {
    expect((await metricsOf(group("t", [1e9 + 1], [1e9]), "logged")).reward_variance).toBeCloseTo(0.25, 9);
  });
});

it("omits intervals under 20 tasks, and where the ratio is 0", async () => {
  const runOf = (tasks, inverted) =>
    times(tasks, (task) => group(`t${task}`, [0.5], [task < inverted ? 0.6 : 0])).flat();
  const half = (1.96 * Math.sqrt((20 / 19) * (8 * 0.6 ** 2 + 12 * 0.4 ** 2))) / 20;
  expect((await reportOf(runOf(20, 8), "logged")).intervals.inversion_rate).toEqual(near([0.4 - half, 0.4 + half]));
  expect((await reportOf(runOf(19, 8), "logged")).intervals).toEqual({});
  expect((await reportOf(runOf(20, 0), "logged")).intervals).toEqual({});
});

describe("groups", () => {
  it.each([
    ["one task, compared as text", { task: 7 }, { task: "7" }, 1],
    ["one group key", { task: "a", group: "g" }, { task: "b", group: "g" }, 1],
    ["two group keys", { task: "a", group: "g" }, { task: "a", group: "h" }, 0],
    ["one group key at two steps", { group: "g", step: 1 }, { group: "g", step: 2 }, 0],
    ["two runs", { task: "a", run: "x" }, { task: "a", run: "y" }, 0],
    ["no task", {}, {}, 0],
  ])("rollouts in two files with %s", async (_name, first, second, pairs) => {
    write("a.jsonl", [{ ...first, success: true, reward: 2 }]);
    write("b.jsonl", [{ ...second, success: false, reward: 0 }]);
    expect((await json("score a.jsonl b.jsonl --spec logged")).metrics.pairs).toBe(pairs);
  });

  it("counts the pairs of a group of 200,000", async () => {
    const half = 100_000;
    const run = times(2 * half, (index) => ({ id: index, task: "t", success: index % 2 === 0, reward: index >> 1 }));
    const { reports, changes } = await json(`compare ${given(run, "logged", "--spec binary")}`);
    const inversions = (half * (half - 1)) / 2;
    expect(reports[0].metrics).toMatchObject({ groups: 1, pairs: half * half, inversions, ties: half });
    expect(changes).toMatchObject([{ pairs_fixed: inversions + half, pairs_broken: 0 }]);
    expect((await json("tune run.jsonl --spec logged")).components).toMatchObject([{ safe_range: null }]);
  });
});

describe("records with one id", () => {
  const [won, lost] = group("t", [1.5], [0.5]);

  it("count once within a group, and apart across groups", async () => {
    const report = await reportOf([{ id: won.id, task: "t" }, won, lost, won, { ...won, step: 2 }], "logged");
    expect(report.input).toMatchObject({ records: 5, rollouts: 3, duplicates: 2, unscored: 0 });
    expect(report.metrics).toMatchObject({ successes: 2, pairs: 1 });
  });

  it.each([{ success: false }, { reward: 1.25 }])(
    "are refused, with both places, if they differ in %j",
    async (change) => {
      const message = await refusal(`score ${given([won, lost, { ...won, ...change }], "logged")}`);
      expect(message).toMatch(/run\.jsonl:3.*t-won-0.*run\.jsonl:1/);
    },
  );
});

describe("the outcome", () => {
  const outcomesOf = async (run, flags) =>
    (await rowsOf(withFields({ reward: 0.5 }, run), "logged", flags)).map(({ success }) => success);

  it.each([
    [">=1", [false, true, true]],
    [">1", [false, false, true]],
    ["<=1", [true, true, false]],
    ["<1", [true, false, false]],
    ["==1", [false, true, false]],
    ["!=1", [true, false, true]],
  ])("by --success PATH%s", async (comparison, expected) => {
    const run = [0, 1, 2, null].map((grade) => ({ judge: { grade } }));
    expect(await outcomesOf(run, `--success judge.grade${comparison}`)).toEqual([...expected, null]);
  });

  it("by --success all-checks counts hygiene, fails an empty report, and knows nothing without one", async () => {
    const lists = [checks(2, 0, 1), [check("a"), check("lint", false, { hygiene: true })], checks(0, 0, 1), undefined];
    const run = lists.map((list) => ({ checks: list }));
    expect(await outcomesOf(run, "--success all-checks")).toEqual([true, false, false, null]);
  });

  it("is a failure if nothing was submitted", async () => {
    const run = [{ success: true, submitted: false }, { submitted: false }, { success: true, submitted: true }];
    expect(await outcomesOf(run, "")).toEqual([false, false, true]);
  });
});

it("among many terms, a step lists only its own", async () => {
  const run = Array.from({ length: 101 }, (_, step) =>
    [1, 0].map((value) => ({ task: "t", step, rewards: { [`term${step}`]: value } })),
  ).flat();
  const { steps, components } = await reportOf(run, "logged");
  expect(steps[7].components).toMatchObject([{ name: "term7", mean: 0.5, missing: 0, variance_share: 1 }]);
  expect(components).toHaveLength(101);
  expect(components[0]).toMatchObject(near({ mean: 1 / 202, missing: 200, variance_share: 1 / 101 }));
});
