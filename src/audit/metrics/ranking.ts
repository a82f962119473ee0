import type { Bounds } from "../../reward/bounds.js";
import { TOLERANCE } from "../../rollout/values.js";
import type { Block, Sum } from "../../run/block.js";
import { contestedRewards, inversions, pairs, ties } from "../../run/pairs.js";
import { shareOf, total } from "./measure.js";
import { type Metric, shareWithInterval } from "./metric.js";
import { positive } from "./pay.js";
import { mixedGroups, plus, times } from "./sums.js";

const isGuaranteed = ({ successDominates }: Bounds): boolean => successDominates;

const leastMargin: Sum = Object.assign(({ margin }: Block, into: Float64Array) => into.set(margin), {
  keepsLeast: true,
});

const overlap: Sum = ({ margin }, into) => {
  for (let group = 0; group < into.length; group++) into[group] = -margin[group]!;
};

const signalToFailures = positive("advantage", "isFailure");
const signal = plus(signalToFailures, positive("advantage", "isSuccess"));
const failureAdvantage = times(signalToFailures, mixedGroups);

/** The share of failures among the best-paid rollouts of known outcome. */
const topPickFailures: Sum = (block, into) => {
  const { margin, failures, successes, scored } = block;
  const sorted = block.once(contestedRewards);
  for (let group = 0; group < into.length; group++) {
    if (margin[group]! > 0) continue;
    const start = scored.starts[group]!;
    const middle = start + failures[group]!;
    const end = middle + successes[group]!;
    const top = Math.max(sorted[middle - 1]!, sorted[end - 1]!) - TOLERANCE;
    let failed = 0;
    let passed = 0;
    while (middle - failed > start && sorted[middle - failed - 1]! >= top) failed++;
    while (end - passed > middle && sorted[end - passed - 1]! >= top) passed++;
    into[group] = failed / (failed + passed);
  }
};

/** How failures rank against the successes of their group. */
export const RANKING_METRICS = {
  pairs: {
    label: "Pairs",
    unit: "count",
    meaning: "(success, failure) pairs within a group",
    needsGroups: true,
    ...total(pairs),
  },
  inversions: {
    label: "Failure outranks success",
    unit: "count",
    meaning: "pairs in which the failure scores higher",
    needsGroups: true,
    asShare: "inversion_rate, or --tolerate",
    ...total(inversions, pairs),
    worstBy: overlap,
    defaultLimit: "required",
    isGuaranteed,
  },
  ties: {
    label: "Failure ties with success",
    unit: "count",
    meaning: "pairs in which both score the same",
    needsGroups: true,
    asShare: "--tolerate",
    ...total(ties, pairs),
    worstBy: ties,
    defaultLimit: "required",
    isGuaranteed,
  },
  inversion_rate: {
    label: "Inversion rate",
    unit: "share",
    meaning: "inversions among pairs",
    needsGroups: true,
    ...shareWithInterval(inversions, pairs),
    isGuaranteed,
    finding: "inversions",
  },
  min_margin: {
    label: "Smallest margin",
    unit: "reward",
    meaning: "the least that a success leads a failure of its group by",
    needsGroups: true,
    adds: [pairs, leastMargin],
    value: ([count, least]) => (count! > 0 ? least! : null),
    worstBy: overlap,
  },
  failure_advantage_share: {
    label: "Failure advantage share",
    unit: "share",
    meaning: "the share of positive advantage in mixed groups that goes to failures",
    needsGroups: true,
    ...shareWithInterval(failureAdvantage, times(signal, mixedGroups)),
    worstBy: failureAdvantage,
  },
  signal_to_failures: {
    label: "Signal to failures",
    unit: "share",
    meaning: "the share of all positive advantage that goes to failures, in all-fail groups too",
    needsGroups: true,
    ...shareWithInterval(signalToFailures, signal),
  },
  top_pick_failure_rate: {
    label: "Top pick is a failure",
    unit: "share",
    meaning: "how often the best-scoring rollout of a mixed group failed",
    needsGroups: true,
    ...shareOf(topPickFailures, mixedGroups),
    worstBy: plus(topPickFailures, overlap),
    isGuaranteed,
  },
} satisfies Record<string, Metric>;
