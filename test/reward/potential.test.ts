import { describe, expect, it } from "vitest";
import { refusal, useScratchFolder, write } from "../cli.js";
import { check, codesOf, given, near, reportOf, rewardsOf, rowsOf } from "../records.js";

useScratchFolder();

const contract = {
  nodes: {
    ship: { weight: 0.4, requires: ["build"] },
    build: { weight: 0.5, requires: ["fetch"] },
    fetch: { weight: 0.1 },
  },
};
const PPRS = { extends: "pprs", contract };

const failed = (rest) => ({ success: false, ...rest });
const route = (success, ...potentials) => ({
  task: "t",
  success,
  turns: potentials.map((potential) => ({ potential })),
});
const turnsOf = (row, key) => row.turns.map((turn) => turn[key]);

describe("the potential", () => {
  it.each([
    [{ fetch: 1, build: 1, ship: 1 }, 1],
    [{ build: 1, ship: 1 }, 0],
    [{ fetch: 0.3, build: 1, ship: 1 }, 0.3],
    [{ fetch: 1, build: 0.6, ship: 0.9 }, 0.1 + 0.5 * 0.6 + 0.4 * 0.6],
    [{ fetch: 1, ship: 1 }, 0.1],
  ])("of %j is %d", async (scores, potential) => {
    expect(await rewardsOf([failed({ scores })], PPRS)).toEqual(near([potential / 4]));
  });

  it("keeps its state over a turn without scores, and drops a node that a turn leaves out", async () => {
    const turns = [{}, { scores: { fetch: 1, build: 1 } }, {}, { scores: { fetch: 1 } }];
    const [row] = await rowsOf([failed({ turns })], PPRS);
    expect(turnsOf(row, "potential")).toEqual(near([0, 0.6, 0.6, 0.1]));
  });

  it("comes from the turns, else the record's scores, else the checks", async () => {
    write("c.yaml", {
      nodes: { a: { weight: 0.2, checks: ["a*"] }, b: { weight: 0.8, requires: ["a"], checks: ["b"] } },
    });
    const base = failed({ checks: [check("a1"), check("a2"), check("a3"), check("a4", false), check("b")] });
    const run = [base, { ...base, scores: { a: 1 } }, { ...base, scores: { a: 1 }, turns: [{ scores: { a: 0.5 } }] }];
    expect(await rewardsOf(run, "pprs", "--contract c.yaml")).toEqual(near([0.75 / 4, 0.2 / 4, 0.1 / 4]));
  });

  it("takes the contract of the task, else the family's, else the general one", async () => {
    const paying = (weight) => ({ nodes: { fetch: { weight }, rest: { weight: 1 - weight } } });
    const spec = { ...PPRS, contracts: { own: paying(0.8), etl: paying(0.4) } };
    const run = [{ task: "own", family: "etl" }, { task: "x", family: "etl" }, { task: "y" }];
    const scored = run.map((labels) => failed({ ...labels, scores: { fetch: 1 } }));
    expect(await rewardsOf(scored, spec)).toEqual(near([0.2, 0.1, 0.025]));
  });
});

describe("a logged potential beside a contract", () => {
  const [first, second] = [{ fetch: 1 }, { fetch: 1, build: 1 }];

  it("loses to it, and the difference is reported", async () => {
    const report = await reportOf([failed({ turns: [{ scores: first, potential: 0.9 }] })], PPRS);
    expect(report.metrics.mean_reward).toBeCloseTo(0.025, 9);
    expect(codesOf(report)).toEqual(["potential_mismatch"]);
  });

  it.each([
    ["only the end has a potential", (potential) => ({ potential, turns: [{ scores: first }, { scores: second }] })],
    ["only the end has scores", (potential) => ({ scores: second, turns: [{ potential: 0.1 }, { potential }] })],
    [
      "only some turns have a potential",
      (potential) => ({ turns: [{ scores: first }, { scores: second, potential }] }),
    ],
  ])("is compared where both are known, when %s", async (_name, record) => {
    expect(codesOf(await reportOf([failed(record(0.6))], PPRS))).toEqual([]);
    expect(codesOf(await reportOf([failed(record(0.7))], PPRS))).toEqual(["potential_mismatch"]);
  });
});

describe("credit by turn", () => {
  const run = [route(true, 0.4, 0.8, 1), route(false, 0.8, 0.4)];

  it("pays the gain of each turn, S on the last, and compares those that reach a turn", async () => {
    const [won, lost] = await rowsOf(run, "pprs");
    expect([won.reward, lost.reward]).toEqual(near([1.25, 0.1]));
    expect(turnsOf(won, "reward")).toEqual(near([0.1, 0.1, 1.05]));
    expect(turnsOf(won, "return_to_go")).toEqual(near([1.25, 1.15, 1.05]));
    expect(turnsOf(won, "advantage")).toEqual(near([0.575, 0.625, 0]));
    expect(turnsOf(lost, "reward")).toEqual(near([0.2, -0.1]));
    expect(turnsOf(lost, "advantage")).toEqual(near([-0.575, -0.625]));
    expect(won.turns[2].components).toEqual(near({ success: 1, potential_gain: 0.05 }));
  });

  it("pays Φ_T once more with the terminal component", async () => {
    const spec = { extends: "pprs", components: [{ type: "potential", weight: 0.25 }] };
    expect(await rewardsOf(run, spec)).toEqual(near([1.5, 0.2]));
  });

  it("pays only λΦ_T to a rollout that never submitted, and gives an all-fail group a signal", async () => {
    const unfinished = [{ ...route(true, 1), submitted: false }, route(false, 0.6)];
    expect(await rewardsOf(unfinished, "pprs")).toEqual(near([0.25, 0.15]));
    const expected = { failures: 2, all_fail_groups_with_signal: 1, full_potential_failures: 0 };
    expect((await reportOf(unfinished, "pprs")).metrics).toMatchObject(expected);
  });
});

describe("audits", () => {
  it("counts regressions, failures at full potential, successes below it, and free potential", async () => {
    const done = { fetch: 1, build: 1, ship: 1 };
    const run = [
      failed({ turns: [{ scores: done }, { scores: {} }, { scores: done }, { scores: {} }] }),
      failed({ scores: done }),
      { success: true, scores: { fetch: 1 } },
      { success: true, scores: done, initial_scores: { fetch: 0.5 } },
      { success: true, scores: done, initial_scores: { ship: 1 } },
      failed({ scores: { fetch: 1 }, probe: true }),
      failed({ scores: { ship: 1 }, probe: true }),
    ];
    expect((await reportOf(run, PPRS)).metrics).toMatchObject({
      potential_regressions: 1,
      full_potential_failures: 1,
      partial_potential_successes: 1,
      unanchored_starts: 2,
    });
  });

  it("shows by node where rollouts stall and what prerequisites withheld", async () => {
    const run = [failed({ scores: { fetch: 1, build: 0.5, ship: 1 } }), failed({ scores: { build: 1 } })];
    expect((await reportOf(run, PPRS)).nodes).toEqual(
      near([
        { name: "fetch", rollouts: 2, stalled: 1, withheld: 0 },
        { name: "build", rollouts: 2, stalled: 1, withheld: 0.5 / 2 },
        { name: "ship", rollouts: 2, stalled: 0, withheld: (0.4 * 0.5) / 2 },
      ]),
    );
  });
});

describe("refusals", () => {
  it.each([
    ["weights that miss 1", "a: {weight: 0.5}\n  b: {weight: 0.35}", /c\.yaml:\d.*0\.85/],
    ["a weight of 0", "a: {weight: 1}\n  b: {weight: 0}", /c\.yaml:3/],
    ["a cycle", "a: {weight: 0.5, requires: [b]}\n  b: {weight: 0.5, requires: [a]}", /c\.yaml:2.*a → b → a/],
    ["an unknown prerequisite", "a: {weight: 1, requires: [z]}", /c\.yaml:2.*"z"/],
    ["a score for a node that it lacks", "b: {weight: 1}", /run\.jsonl:1.*"a"/],
    ["a glob that matches nothing", "a: {weight: 1, checks: [real, 'ghost*']}", /c\.yaml:2.*ghost\*/],
  ])("a contract with %s", async (_name, nodes, expected) => {
    write("c.yaml", `nodes:\n  ${nodes}\n`);
    const line = given([failed({ scores: { a: 1 }, checks: [check("real")] })], "pprs", "--contract c.yaml");
    expect(await refusal(`score ${line}`)).toMatch(expected);
  });

  it("accepts weights within 1e-6 of 1, and still reaches full potential", async () => {
    const nodes = Object.fromEntries([..."abc"].map((name) => [name, { weight: 0.333333 }]));
    const run = [failed({ scores: { a: 1, b: 1, c: 1 } })];
    expect((await reportOf(run, { ...PPRS, contract: { nodes } })).metrics.full_potential_failures).toBe(1);
  });

  it("a log with neither potentials nor a contract", async () => {
    expect(await refusal(`score ${given([failed({ scores: { a: 1 } })], "pprs")}`)).toContain("--contract");
  });

  it.each([{ scores: { fetch: 1.5 } }, { turns: [{ potential: -0.2 }] }])("%j", async (record) => {
    expect(await refusal(`score ${given([failed(record)], PPRS)}`)).toMatch(/run\.jsonl:1.*\[0, 1\]/);
  });
});
