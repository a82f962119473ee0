import { expect, it } from "vitest";
import { cli, json, jsonLines, useScratchFolder, write } from "../cli.js";
import { near, sum, times } from "../records.js";

useScratchFolder();

/** A log with GRPO's advantages under `pay`, and terms but no weights. Under weights of 1, style outranks being right. */
function trainedOn(pay) {
  return times(12, (task) => {
    const terms = times(4, (seat) => ({
      correct: seat % 2,
      style: ((task + 3 * seat) % 5) / 2,
      tags: (task + seat) % 3 === 0 ? 1 : 0,
      always: 1,
    }));
    const paid = terms.map(pay);
    const mean = sum(paid) / 4;
    const deviation = Math.sqrt(sum(paid.map((reward) => (reward - mean) ** 2)) / 3);
    return terms.map((rewards, seat) => ({ task, rewards, advantage: (paid[seat] - mean) / (deviation + 1e-4) }));
  }).flat();
}

const WEIGHTED = trainedOn(({ correct, style, tags }) => correct + 0.2 * style + 0.1 * tags);
const LINE = "run.jsonl --spec logged --success rewards.correct";

it("`logged` takes the weights that fit the advantages, and the header says so", async () => {
  write("run.jsonl", WEIGHTED);
  const { spec, metrics } = await json(`gate ${LINE}`);
  expect(spec.fitted_weights).toEqual(near({ style: 0.2, tags: 0.1 }, 3));
  expect(metrics.inversions).toBe(0);
  expect((await cli(`gate ${LINE}`)).stdout).toMatch(/fitted[^·]*style=0\.2/);
});

it("does so from standard input too", async () => {
  await json("gate - --spec logged --success rewards.correct", 0, { stdin: jsonLines(WEIGHTED) });
});

it("--weight still wins, and leaves the other terms as they were trained", async () => {
  write("run.jsonl", WEIGHTED);
  const { components } = await json(`gate ${LINE} --weight style=2`, 1);
  expect(Object.fromEntries(components.map(({ name, weight }) => [name, weight]))).toEqual(
    near({ always: 1, correct: 1, style: 2, tags: 0.1 }, 3),
  );
});

it("fails where the trainer's own weights misrank", async () => {
  write(
    "run.jsonl",
    trainedOn(({ correct, style, tags }) => correct + 3 * style + tags),
  );
  expect((await json(`gate ${LINE}`, 1)).spec.fitted_weights).toEqual(near({ style: 3 }, 3));
});

it("where no weights fit, the ranking rules are inconclusive and not failed", async () => {
  write(
    "run.jsonl",
    trainedOn(({ correct, style }) => correct * (1 + style * style)),
  );
  const { gate, metrics } = await json(`gate ${LINE}`, 3);
  expect(metrics.inversions).toBeGreaterThan(0);
  expect(gate.rules[0]).toMatchObject({ metric: "inversions", verdict: "inconclusive" });
  await json(`gate ${LINE} --allow untrained_reward`, 1);
});

it("does not take advantages of the wrong sign for weights", async () => {
  write(
    "run.jsonl",
    trainedOn(({ correct, style, tags }) => -correct - style - tags),
  );
  expect((await json(`gate ${LINE}`, 3)).spec.fitted_weights).toBeUndefined();
});
