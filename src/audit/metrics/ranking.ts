import type { Bounds } from "../../reward/bounds.js";
import { TOLERANCE } from "../../rollout/values.js";
import type { Group, Members } from "../../run/group.js";
import { type Metric, mixedGroups, pairs, type Sum, shareOf, total } from "./metric.js";

const inversions: Sum = (group) => group.inversions;
const ties: Sum = (group) => group.ties;
const leastMargin: Sum = Object.assign(({ margin }: Group) => margin, { keepsLeast: true });
const overlap: Sum = ({ margin }) => -margin;
const isGuaranteed = ({ successDominates }: Bounds): boolean => successDominates;

function positiveAdvantage(group: Group, members: Members): number {
  return group.pairs === 0 ? 0 : members.sum((reward) => Math.max(0, group.advantageOf(reward)));
}

const signalTo = (group: Group, members: Members): number =>
  members.sum((reward) => Math.max(0, group.advantageOf(reward)));

const failureAdvantage: Sum = (group) => positiveAdvantage(group, group.failures);

/** The share of failures among the best-paid rollouts of known outcome. */
function topPickFailures({ margin, successes, failures }: Group): number {
  if (margin > 0) return 0;
  const top = Math.max(successes.most, failures.most) - TOLERANCE;
  const isTop = (reward: number): number => (reward >= top ? 1 : 0);
  const failed = failures.sum(isTop);
  return failed / (failed + successes.sum(isTop));
}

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
    badness: overlap,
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
    badness: ties,
    defaultLimit: "required",
    isGuaranteed,
  },
  inversion_rate: {
    label: "Inversion rate",
    unit: "share",
    meaning: "inversions among pairs",
    needsGroups: true,
    ...shareOf(inversions, pairs),
    hasInterval: true,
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
    badness: overlap,
  },
  failure_advantage_share: {
    label: "Failure advantage share",
    unit: "share",
    meaning: "the share of positive advantage in mixed groups that goes to failures",
    needsGroups: true,
    ...shareOf(failureAdvantage, (group) => failureAdvantage(group) + positiveAdvantage(group, group.successes)),
    badness: failureAdvantage,
    hasInterval: true,
  },
  signal_to_failures: {
    label: "Signal to failures",
    unit: "share",
    meaning: "the share of all positive advantage that goes to failures, in all-fail groups too",
    needsGroups: true,
    ...shareOf(
      (group) => signalTo(group, group.failures),
      (group) => signalTo(group, group.failures) + signalTo(group, group.successes),
    ),
    hasInterval: true,
  },
  top_pick_failure_rate: {
    label: "Top pick is a failure",
    unit: "share",
    meaning: "how often the best-scoring rollout of a mixed group failed",
    needsGroups: true,
    ...shareOf(topPickFailures, mixedGroups),
    badness: (group) => topPickFailures(group) - group.margin,
    isGuaranteed,
  },
} satisfies Record<string, Metric>;
