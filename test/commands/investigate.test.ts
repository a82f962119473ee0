import { describe, expect, it } from "vitest";
import { cli, json, jsonLines, refusal, useScratchFolder, write } from "../cli.js";
import { check, checks, field, given, group, near, times, withFields } from "../records.js";

useScratchFolder();

describe("compare", () => {
  const RUN = [
    { task: "a", family: "f", success: true, checks: checks(2) },
    { task: "a", family: "f", success: false, checks: checks(6, 1) },
    { task: "b", family: "f", success: false, checks: checks(2, 1) },
    { task: "b", family: "f", success: false, checks: checks(0, 3) },
  ];

  it("reads once, and holds each spec against the first", async () => {
    const { reports, changes } = await json("compare - --spec fdr --spec spr --spec binary", 0, {
      stdin: jsonLines(RUN),
    });
    expect(reports.map(({ spec, metrics }) => `${spec.name} ${metrics.inversions}`)).toEqual([
      "fdr 1",
      "spr 0",
      "binary 0",
    ]);
    expect(changes).toMatchObject([
      { spec: "spr", against: "fdr", pairs_fixed: 1, pairs_broken: 0, signal_gained: 0, signal_lost: 0 },
      { spec: "binary", against: "fdr", pairs_fixed: 1, pairs_broken: 0, signal_gained: 0, signal_lost: 1 },
    ]);
  });

  it("gives one spec its own lookup, and the report that score would give", async () => {
    write("all.yaml", { f: 4 });
    write("own.yaml", { f: 2 });
    const { reports } = await json(
      `compare ${given(RUN, "fdr", "--spec spr --divisors all.yaml --divisors spr=own.yaml")}`,
    );
    expect(reports).toEqual([
      await json("score run.jsonl --spec fdr --divisors all.yaml --no-behaviours"),
      await json("score run.jsonl --spec spr --divisors own.yaml --no-behaviours"),
    ]);
  });

  it.each([
    ["", "two specs"],
    ["--spec spr --divisors sper=d.yaml", "spr"],
  ])("refuses `--spec fdr %s`", async (flags, hint) => {
    expect(await refusal(`compare ${given(RUN, "fdr", flags)}`)).toContain(hint);
  });
});

describe("explain", () => {
  const RUN = [
    { id: "job/solved", task: "t", success: true, checks: [check("shared"), check("decisive")] },
    { id: "job/stuck", task: "t", success: false, checks: [check("shared"), check("decisive", false)] },
    { id: "elsewhere", task: "u", success: false, checks: checks(1) },
  ];
  const SPEC = { extends: "spr", divisors: { fallback: 7, divisors: {} } };

  it("shows the arithmetic, the rest of the group, and the checks on which they differ", async () => {
    const { stdout } = await cli(`explain ${given(RUN, SPEC, "--id job/stuck")}`);
    for (const text of ["1 / (1 + 7)", "0.125", "solved", "1.222", "decisive"]) expect(stdout).toContain(text);
    for (const text of ["shared", "elsewhere"]) expect(stdout).not.toContain(text);
  });

  it.each(["job/stuck", "stuck", "run.jsonl:2"])("finds a rollout by %s", async (id) => {
    expect((await json(`explain ${given(RUN, SPEC, `--id ${id}`)}`)).groups).toMatchObject([
      {
        explained: [
          near({
            id: "job/stuck",
            reward: 1 / 8,
            advantage: (1 / 8 - 11 / 9) / 2,
            checks: { passed: 1, ran: 2, divisor: 7 },
          }),
        ],
        differing_checks: [{ name: "decisive", statuses: ["passed", "failed"] }],
      },
    ]);
  });

  it("shows each term before and after its clip and gate, and each turn", async () => {
    const spec = [
      { type: "success" },
      field("x", { clip: [0, 2], weight: 0.5 }),
      { type: "financial_profit", gate: "success" },
    ];
    const line = `explain ${given([{ id: "r", success: true, x: 9, turns: [{ revenue: 123 }, { cost: 456 }] }], spec, "--id r")}`;
    const [{ terms, turns }] = (await json(line)).groups[0].explained;
    expect(terms[1]).toMatchObject({ name: "x", raw: 9, value: 2, weight: 0.5, contribution: 1 });
    expect(turns.map(({ reward }) => reward)).toEqual(near([0.123, 2 - 0.456]));
    expect((await cli(line)).stdout).toMatch(/0\.123.*1\.544/s);
  });

  it("shows a task's groups worst first, or only one step's", async () => {
    const run = [0.9, 0.1].flatMap((won, step) => withFields({ step }, group("t", [won], [0.5])));
    const stepsOf = async (flags) =>
      (await json(`explain ${given(run, "logged", flags)}`)).groups.map(({ step }) => step);
    expect([await stepsOf("--task t"), await stepsOf("--task t --step 0")]).toEqual([[1, 0], [0]]);
  });

  it.each([
    ["", "--id"],
    ["--id job/stuk", "job/stuck"],
    ["--task v", 'no rollout has the task "v"'],
    ["--task t --step 9", "step 9"],
  ])("refuses `%s`", async (flags, hint) => {
    expect(await refusal(`explain ${given(RUN, SPEC, flags)}`)).toContain(hint);
  });
});

describe("checks", () => {
  const rollout = (task, success, halfway = success) => ({
    task,
    success,
    checks: [
      check("lint", true, { hygiene: true }),
      check("free"),
      check("halfway", halfway),
      check("solved", success),
    ],
  });
  const RUN = [
    rollout("a", true),
    rollout("a", false, true),
    rollout("a", false),
    rollout("a", false),
    rollout("a", null),
    ...times(2, () => rollout("b", false)),
  ];

  it("ranks scenario checks by the failures that they pay", async () => {
    write("run.jsonl", RUN);
    const counts = ["passed_on_failures", "seen_on_failures", "passed_on_successes", "seen_on_successes"];
    const { checks: ranked } = await json("checks run.jsonl");
    expect(ranked.slice(0, 3).map((stats) => ["task", "name", ...counts].map((key) => stats[key]))).toEqual([
      ["a", "free", 3, 3, 1, 1],
      ["b", "free", 2, 2, 0, 0],
      ["a", "halfway", 1, 3, 1, 1],
    ]);
    expect(ranked).toHaveLength(6);
  });

  it("takes three failures to make a candidate, and shows what the list would do", async () => {
    const { hygiene, effect } = await json("checks - --spec fdr", 0, { stdin: jsonLines(RUN) });
    expect(hygiene).toEqual([{ task: "a", name: "free" }]);
    expect([effect.before.failure_reward_mass, effect.after.failure_reward_mass]).toEqual(near([6 / 9, 3 / 5]));
    // In group a, P is 3, 2, 1, 1 and 1, so the leads are 1.4 and 0.4 with or without the free check.
    expect([effect.before.failure_advantage_share, effect.after.failure_advantage_share]).toEqual(near([2 / 9, 2 / 9]));
  });

  it("gives its default spec the lookup that is named for it", async () => {
    write("lookup.yaml", "{ version: 1, fallback: 2, divisors: {} }");
    const effectUnder = async (flags) => (await json(`checks - ${flags}`, 0, { stdin: jsonLines(RUN) })).effect;
    const effect = await effectUnder("--divisors spr=lookup.yaml");
    expect(effect).toEqual(await effectUnder("--spec spr --divisors lookup.yaml"));
    expect(effect).not.toEqual(await effectUnder("--spec spr"));
  });

  it("prints the candidates as a list that a spec takes", async () => {
    const { stdout } = await cli(`checks ${given(RUN, "fdr")}`);
    write("mine.yaml", `extends: fdr\n${stdout.slice(stdout.lastIndexOf("hygiene:\n"))}`);
    expect((await json("score run.jsonl --spec mine.yaml")).metrics.failure_reward_mass).toBeCloseTo(3 / 5, 9);
  });

  it.each([
    [[{ success: true }], "ctrf or checks"],
    [[{ checks: checks(1) }], "--success"],
  ])("refuses %j", async (run, hint) => {
    write("run.jsonl", run);
    expect(await refusal("checks run.jsonl")).toContain(hint);
  });
});

describe("tune", () => {
  const rangesOf = async (...rest) =>
    Object.fromEntries(
      (await json(`tune ${given(...rest)}`)).components.map(({ name, safe_range }) => [name, safe_range]),
    );

  it("gives each logged term's range, with null for an open side", async () => {
    const run = [true, false].flatMap((success) =>
      [0, 0.5].map((style) => ({
        task: "t",
        success,
        rewards: { right: +success, style: { score: style, weight: 0.6 } },
      })),
    );
    expect(await rangesOf(run, "rubric")).toEqual(near({ right: [0.3, null], style: [-2, 2] }));
  });

  it("holds gates as they stand, and gives null where no weight helps", async () => {
    const run = [true, false].map((success) => ({ task: "t", success, x: success ? 0 : 3, bonus: 2, same: 1 }));
    const spec = [{ type: "success" }, field("x"), field("bonus", { gate: "success", weight: 0.5 }), field("same")];
    expect(await rangesOf(run, spec)).toEqual(
      near({ success: [2, null], x: [null, 2 / 3], bonus: [1, null], same: null }),
    );
  });

  it("speaks of the weight that --weight sets, under a component's own weight or clip", async () => {
    const run = [true, false].map((success) => ({
      task: "t",
      success,
      rewards: { a: +success, b: success ? 0 : 0.5 },
    }));
    expect(await rangesOf(run, [{ type: "rewards", weight: 0.1 }])).toEqual(near({ a: [0.5, null], b: [null, 2] }));
    const clipped = [{ type: "success" }, { type: "rewards", clip: [0, 0.75] }];
    expect(await rangesOf(run, clipped)).toEqual(near({ success: [-0.25, null], rewards: [-4, null] }));
  });

  it("exits 3 without a pair, and says why", async () => {
    const { components, warnings } = await json(`tune ${given(group("t", [], [0.2, 0.4]), "logged")}`, 3);
    expect([components, warnings]).toEqual([[], [expect.stringContaining("No group has both")]]);
  });
});

describe("tables keep what matters when they are tight", () => {
  it("checks marks a candidate whose name is cut", async () => {
    const name = `test_outputs.py::test_${"very_".repeat(20)}long`;
    write(
      "run.jsonl",
      times(4, (at) => ({ task: "t", success: at === 0, checks: [check(name)] })),
    );
    expect((await cli("checks run.jsonl")).stdout).toMatch(/^ +\* +….*long +t +3\/3/m);
  });

  it("--by step shows which term grows", async () => {
    const records = [0, 1].map((step) => ({
      task: "t",
      step,
      success: false,
      rewards: { right: 0.5, style: step / 4 },
    }));
    write("run.jsonl", records);
    const { stdout } = await cli("score run.jsonl --spec rubric --by step");
    expect(stdout).toMatch(/style +right\n +0 .* 0\.000 +0\.500\n +1 .* 0\.250 +0\.500/);
  });
});
