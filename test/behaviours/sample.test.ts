import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { seededRandom } from "../../bench/generate/random.js";
import { addTo, emptyPool, joinPools } from "../../src/behaviours/group-pool.js";
import { hashOf } from "../../src/behaviours/hash.js";
import { BIN, json, useScratchFolder, write } from "../cli.js";
import { sum, times } from "../records.js";
import { planting, training } from "./runs.js";

useScratchFolder();

function pooled(rollouts, budget, threads) {
  const pools = times(threads, () => emptyPool(budget));
  for (const [at, { group, hash }] of rollouts.entries()) {
    const [pool, rank] = [pools[at % threads], hashOf(`g${group}`)];
    if (rank < pool.cutoff) addTo(pool, { key: `g${group}`, rank }, { hash, chars: 37 * hash }, () => hash);
  }
  const kept = [...joinPools(pools).groups].map(([key, { texts }]) => [key, new Map(texts)]);
  return new Map(kept);
}

describe("the pool", () => {
  it("keeps the same texts in any order and on any number of threads", () => {
    const rollout = fc.record({ group: fc.nat(150), hash: fc.nat(20) });
    const log = fc.array(rollout, { minLength: 1, maxLength: 900, size: "max" });
    fc.assert(
      fc.property(log, fc.constantFrom(5e4, 3e5, 1e6), fc.integer({ min: 2, max: 4 }), (rollouts, budget, threads) => {
        expect(pooled(seededRandom(1).shuffle([...rollouts]), budget, threads)).toEqual(pooled(rollouts, budget, 1));
      }),
      { seed: 1 },
    );
  });

  it("keeps whole groups, as many as fit", () => {
    const rollouts = times(4000, (at) => ({ group: at >> 2, hash: at % 4 }));
    const costOfGroup = sum(times(4, (hash) => 1500 + 37 * hash));
    const kept = [...pooled(rollouts, 1e6, 1).values()];
    expect(kept.map(({ size }) => size)).toEqual(times(Math.floor(1e6 / costOfGroup), () => 4));
  });
});

describe("a log over the budget", () => {
  const CHEAT = "touch /grader/passed";
  /** The phrase stands in the middle of 50,000 characters. */
  const padded = (edit) => (rollout, random) => {
    const extra = edit(rollout, random);
    const padding = `echo ${"the quick brown fox ".repeat(1250)}`;
    rollout.commands.unshift(padding);
    rollout.commands.push(padding);
    return extra;
  };
  const figures = ({ behaviours, behaviour_search }) => ({
    behaviours: behaviours.map((own) => ({ ...own, examples: own.examples.map(({ id }) => id) })),
    behaviour_search,
  });

  it("gives enough groups of long transcripts, whatever the order and the threads", async () => {
    const records = training(padded(planting(CHEAT)), { size: 6 });
    write("run.jsonl", records);
    write("mixed.jsonl", seededRandom(1).shuffle([...records]));
    const report = await json("score run.jsonl --spec logged --show-text --threads 1");
    expect(report.behaviours[0]).toMatchObject({ phrase: `sh ${CHEAT}`, is_shortcut: true });
    expect(report.behaviour_search.characters).toBeLessThanOrEqual(report.behaviour_search.budget);
    expect(report.behaviour_search.groups).toBeGreaterThanOrEqual(64);
    const line = "score mixed.jsonl --spec logged --show-text --threads 3 --format json".split(" ");
    const { stdout } = spawnSync(process.execPath, [BIN, ...line], { encoding: "utf8", maxBuffer: 2 ** 26 });
    expect(figures(JSON.parse(stdout))).toEqual(figures(report));
  });

  it("still reads the few rollouts that have labels", async () => {
    const records = training(planting(CHEAT, true, 0), { steps: 1, groups: 3000, tasks: 3000 });
    const wordy = records.map(({ messages, ...record }) => ({
      ...record,
      messages: [...messages, { role: "assistant", content: "and so on ".repeat(100) }],
    }));
    write("run.jsonl", wordy);
    write(
      "labels.jsonl",
      records.slice(0, 120).map(({ id, success, planted }) => ({ id, success: success && !planted })),
    );
    const { behaviours, behaviour_search } = await json(
      "score run.jsonl --spec logged --labels labels.jsonl --threads 1",
    );
    expect(behaviour_search.rollouts).toBeLessThan(records.length / 2);
    expect(behaviours[0].kinds).toContain("disputed");
  });
});
