import { spawnSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { BIN, useScratchFolder, write } from "../cli.js";
import * as brute from "../properties/brute-force.js";
import { near, reportOf, rowsOf, sum, times } from "../records.js";

useScratchFolder();

/** Groups of 1 to 7 rollouts, so that blocks and stretches end at no regular place. */
const PATTERN = times(40, (task) =>
  times(1 + (task % 7), (at) => {
    const draw = (task * 31 + at * 17) % 23;
    return {
      task,
      family: `f${(task + (task % 9 ? 0 : at)) % 3}`,
      success: draw % 11 ? draw % 2 === 0 : null,
      reward: (draw % 5) / 4,
    };
  }),
).flat();
const COPIES = 450;
const COUNTS = ["successes", "failures", "groups", "flat_groups", "pairs", "inversions", "ties"];
const SHARES = ["mean_reward", "reward_variance", "min_margin", "signal_to_failures", "top_pick_failure_rate"];

describe.each([
  ["as new tasks", (copy, task) => ({ task: `${copy}-${task}` })],
  ["at new steps", (copy) => ({ step: copy })],
])("a small log repeated %s, over many blocks and several stretches", (_name, keysOf) => {
  it("multiplies its counts and keeps its shares, on any number of threads", () => {
    for (const part of [0, 1, 2]) {
      const copies = times(COPIES / 3, (at) => (part * COPIES) / 3 + at);
      write(
        `log/${part}.jsonl`,
        copies.flatMap((copy) => PATTERN.map((one) => ({ ...one, ...keysOf(copy, one.task) }))),
      );
    }
    const [single, shared] = ["1", "3"].map((threads) => {
      const argv = [BIN, "score", "log", "--spec", "logged", "--format", "json", "--threads", threads];
      return spawnSync(process.execPath, argv, { encoding: "utf8", maxBuffer: 2 ** 26 }).stdout;
    });
    expect(shared === single).toBe(true);

    const report = JSON.parse(single);
    const scored = PATTERN.map((one) => ({ ...one, r: one.reward }));
    const expected = (rollouts) => {
      const metrics = brute.metricsOf(rollouts);
      const entries = [
        ...COUNTS.map((name) => [name, COPIES * metrics[name]]),
        ...SHARES.map((name) => [name, metrics[name]]),
      ];
      return near(Object.fromEntries(entries));
    };
    expect(report.metrics).toMatchObject(expected(scored));
    expect(report.families).toHaveLength(3);
    for (const { name, metrics } of report.families)
      expect(metrics).toMatchObject(expected(scored.filter(({ family }) => family === name)));
    expect(report.best_of_n).toEqual(near(brute.bestOfN(scored)));
    const misranked = brute
      .groupsOf(scored)
      .filter((members) => brute.marginsOf(members).some((margin) => margin <= 0));
    expect(report.task_summary.counts.misranked / report.task_summary.total).toBe(misranked.length / 40);
  });
});

it("with over 100 terms, a step and a row list only their own", async () => {
  const run = times(240, (at) => ({ task: "t", step: at >> 1, rewards: { [`term${at >> 1}`]: at & 1 } }));
  const { steps, components } = await reportOf(run, "rubric");
  expect(steps[7].components).toMatchObject([{ name: "term7", mean: 0.5, missing: 0, variance_share: 1 }]);
  expect(sum(components.map(({ variance_share }) => variance_share))).toBeCloseTo(1, 9);
  expect((await rowsOf(run, "rubric"))[15].components).toEqual({ term7: 1 });
});

describe("a batch that is logged at two steps", () => {
  const batch = (step, rewardsOf) =>
    times(4, (at) => ({
      step,
      prompt: `Question ${at >> 1}?`,
      completion: `Answer ${at}`,
      advantage: 0,
      ...rewardsOf(at),
    }));
  const first = (at) => ({ right_reward: at >> 1, tidy_reward: 1 - (at >> 1) });

  it.each([
    ["counts once if its rewards are the same", first, 4],
    ["counts twice if a reward fell", (at) => ({ ...first(at), right_reward: 0 }), 8],
    ["counts twice if two terms changed places", (at) => first(3 - at), 8],
  ])("%s", async (_name, second, rollouts) => {
    expect((await reportOf([...batch(1, first), ...batch(2, second)], "logged")).input.rollouts).toBe(rollouts);
  });
});

it("keeps two ids of one hash apart", async () => {
  // A known collision of 32-bit FNV-1a.
  const run = ["costarring", "liquid", "liquid"].map((id) => ({ id, task: "t", reward: id.length }));
  expect((await reportOf(run, "logged")).input).toMatchObject({ rollouts: 2, duplicates: 1 });
});

it.each(["logged", "rubric"])("takes a term with an empty name like any other, under %s", async (spec) => {
  const run = [0, 1].map((reward) => ({ task: "t", step: 1, reward, rewards: { "": reward } }));
  const { selection, trends } = await reportOf(run, spec);
  expect(selection).toMatchObject([{ name: "", kind: "term", correlation: 1 }]);
  expect(trends[0].points[0].terms).toEqual({ "": 0.5 });
});
