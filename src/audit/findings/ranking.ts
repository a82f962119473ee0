import { Fact } from "../../ledger/marks.js";
import { TOLERANCE } from "../../rollout/values.js";
import { counted, decimal, integer, percent } from "../../rollout/wording.js";
import { Sum } from "../tally.js";
import { bestFailures, bestOf, type Evidence, exampleAt, type Finder, membersOf, withExamples } from "./evidence.js";

export const inversions: Finder = (evidence) => {
  const { inversions: count, pairs, min_margin } = evidence.figures.metrics;
  if (!count) return undefined;
  return {
    code: "inversions",
    severity: "error",
    title: `A failure outranks a success in ${integer(count)} of ${counted(pairs ?? 0, "pair")}, by up to ${decimal(-min_margin!)}.`,
    advice:
      "Training pushes toward those failures. See which term does it with `explain`, then find a safe weight with `tune`.",
    ...withExamples(evidence, bestFailures(evidence, evidence.measurement.worst.inversions)),
  };
};

function tiedFailure(evidence: Evidence, group: number): number {
  const { reward } = evidence.scores;
  const sortedRewards = (rows: Int32Array): Float64Array => new Float64Array(rows).map((row) => reward[row]!).sort();
  const failures = membersOf(evidence, group, Fact.Failure);
  const successes = sortedRewards(membersOf(evidence, group, Fact.Success));
  let next = successes.length - 1;
  const highestTie = sortedRewards(failures).findLast((failure) => {
    while (successes[next]! - failure > TOLERANCE) next--;
    return Math.abs(successes[next]! - failure) <= TOLERANCE;
  });
  return failures.find((row) => reward[row] === highestTie)!;
}

export const ties: Finder = (evidence) => {
  const { ties: count, pairs } = evidence.figures.metrics;
  if (!count) return undefined;
  const examples = evidence.measurement.worst.ties.items.map((group) =>
    exampleAt(evidence, tiedFailure(evidence, group), "as a success"),
  );
  return {
    code: "ties",
    severity: "error",
    title: `A failure scores the same as a success in ${integer(count)} of ${counted(pairs ?? 0, "pair")}.`,
    advice:
      "Training cannot tell them apart. Add a `success` component, or lower the weight that closes the gap (see `tune`).",
    ...withExamples(evidence, examples),
  };
};

export const topPickFailureRate: Finder = (evidence) => {
  const rate = evidence.figures.metrics.top_pick_failure_rate;
  if (!rate) return undefined;
  return {
    code: "top_pick_failure_rate",
    severity: "warning",
    title: `Picking the best-scoring rollout of a mixed group gives a failure ${percent(rate)} of the time.`,
    advice:
      "Best-of-n and rejection sampling would keep those failures. Removing the inversions and ties removes this too.",
    ...withExamples(evidence, bestFailures(evidence, evidence.measurement.worst.topPick)),
  };
};

export const failureAdvantageShare: Finder = (evidence) => {
  const share = evidence.figures.metrics.failure_advantage_share;
  if (!share) return undefined;
  return {
    code: "failure_advantage_share",
    severity: share > 0.5 ? "warning" : "info",
    title: `In mixed groups, ${percent(share)} of the positive advantage goes to failures.`,
    advice:
      "A failure above its group's mean is reinforced, even below every success. That misleads where a near miss is useless: then lower the partial credit.",
    ...withExamples(evidence, bestFailures(evidence, evidence.measurement.worst.advantage)),
  };
};

export const flatGroups: Finder = ({ figures: { metrics } }) => {
  if (!metrics.groups || metrics.flat_groups !== metrics.groups) return undefined;
  return {
    code: "flat_groups",
    severity: "warning",
    title: `Every group is flat (${integer(metrics.groups)}).`,
    advice:
      "Every advantage is 0, so training would learn nothing. Use tasks of another difficulty, or a reward with partial credit.",
  };
};

export const noiseAmplified: Finder = (evidence) => {
  const { total, worst } = evidence.measurement;
  if (total.of(Sum.NoisyGroups) === 0) return undefined;
  const examples = worst.noise.items.map((group) => {
    const best = bestOf(evidence, membersOf(evidence, group));
    evidence.builder.prepare(group);
    return exampleAt(evidence, best, `advantage ${decimal(evidence.builder.advantages[best]!)}`);
  });
  return {
    code: "noise_amplified",
    severity: "warning",
    title: `In ${counted(total.of(Sum.NoisyGroups), "group")}, rewards less than 0.001 apart get advantages above 0.1.`,
    advice:
      "Dividing by a tiny standard deviation makes noise a full signal. Round the reward, or train on reward minus mean.",
    ...withExamples(evidence, examples),
  };
};
