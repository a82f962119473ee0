import { failuresStayBelow } from "../../reward/bounds.js";
import { TOLERANCE } from "../../rollout/values.js";
import type { Sum } from "../../run/block.js";
import type { Run } from "../../run/run.js";
import { type Measure, type RolloutCount, shareOf, total } from "./measure.js";
import { type Metric, shareWithInterval } from "./metric.js";
import { failures, known, plus, type RowTest, rewards, scored, successes, withNumber } from "./sums.js";

const LOGGED_TOLERANCE = 1e-6;

type Outcome = "isSuccess" | "isFailure";

/** Of the rewards less the run's `origin`. */
const squaredRewards: Sum = ({ size, rewardSum, squares }, into) => {
  for (let group = 0; group < into.length; group++)
    into[group] = squares[group]! + (rewardSum[group]! * rewardSum[group]!) / (size[group] || 1);
};

/** The part above 0 of the rewards, or the advantages, of one outcome. */
export function positive(amount: "reward" | "advantage", outcome: Outcome): Sum {
  return ({ scored: { [amount]: values, [outcome]: counts, groupOf } }, into) => {
    // (x + |x|) / 2 is max(x, 0), without a branch that the processor would mispredict.
    for (let at = 0; at < values.length; at++)
      into[groupOf[at]!]! += counts[at]! * 0.5 * (values[at]! + Math.abs(values[at]!));
  };
}

function highScoring(outcome: Outcome): Sum {
  return ({ run, scored: { reward, [outcome]: counts, groupOf } }, into) => {
    const bar = run.settings.threshold - TOLERANCE;
    for (let at = 0; at < reward.length; at++) into[groupOf[at]!]! += counts[at]! & Number(reward[at]! >= bar);
  };
}

const failureMass = positive("reward", "isFailure");

export const highScoringSuccesses: Measure = total(highScoring("isSuccess"));

/** The lowest reward of the rollouts that `counts` picks, by the number of each training run's name. */
export function lowestByRun(run: Run, counts: (row: number) => boolean): Float64Array {
  const { reward, run: name } = run.columns;
  const lowest = new Float64Array(name.texts.count).fill(Infinity);
  for (let at = 0; at < run.rollouts.length; at++) {
    const row = run.rollouts[at]!;
    if (run.isScored(row) && counts(row))
      lowest[name.numberAt(row)] = Math.min(lowest[name.numberAt(row)]!, reward.at(row));
  }
  return lowest;
}

/**
 * Picks the high-scoring failures that are a fault on any scale. Unless the threshold was given, they must also
 * reach the lowest-paid success of their training run, if it has one.
 */
export function paidLikeSuccess(run: Run): (row: number) => boolean {
  const { reward, success, run: name } = run.columns;
  const { threshold, isThresholdGiven } = run.settings;
  const lowest = lowestByRun(run, (row) => !isThresholdGiven && success.at(row) === true);
  const barOf = (own: number): number => (own === Infinity ? threshold : Math.max(threshold, own));
  return (row) =>
    success.at(row) === false && run.isScored(row) && reward.at(row) >= barOf(lowest[name.numberAt(row)]!) - TOLERANCE;
}

/** What rollouts are paid, whatever their group. */
export const PAY_METRICS = {
  successes: {
    label: "Successes",
    unit: "count",
    meaning: "scored rollouts whose outcome is a success",
    ...total(successes),
  },
  failures: {
    label: "Failures",
    unit: "count",
    meaning: "scored rollouts whose outcome is a failure",
    asShare: "failure_rate",
    ...total(failures),
  },
  failure_rate: {
    label: "Failure rate",
    unit: "share",
    meaning: "failures among rollouts of known outcome",
    ...shareOf(failures, known),
  },
  mean_reward: {
    label: "Mean reward",
    unit: "reward",
    meaning: "over all scored rollouts",
    adds: [scored, rewards],
    value: ([count = 0, sum = 0], { origin }) => (count > 0 ? origin + sum / count : null),
  },
  reward_variance: {
    label: "Reward variance",
    unit: "reward",
    meaning: "the population variance",
    adds: [scored, rewards, squaredRewards],
    value: ([count = 0, sum = 0, squared = 0]) =>
      count > 0 ? Math.max(0, squared / count - (sum / count) ** 2) : null,
  },
  failure_reward_mass: {
    label: "Failure reward mass",
    unit: "share",
    meaning: "the share of all positive reward that goes to failures",
    ...shareWithInterval(failureMass, plus(failureMass, positive("reward", "isSuccess"))),
  },
  high_scoring_failures: {
    label: "Failures scoring ≥ threshold",
    unit: "count",
    meaning: "failures that reach --threshold",
    ...total(highScoring("isFailure"), known),
    asShare: "--tolerate",
    defaultLimit: "required",
    countedByDefault: (run) => run.rollouts.filter(paidLikeSuccess(run)).length,
    isGuaranteed: (bounds, { threshold }) => failuresStayBelow(bounds, threshold),
  },
} satisfies Record<string, Metric>;

const differsFromLog: RowTest = ({ columns: { reward, loggedReward } }, row) =>
  Math.abs(reward.at(row) - loggedReward.at(row)) > LOGGED_TOLERANCE;

const mismatches: Sum = ({ run, scored: { rows, groupOf } }, into) => {
  for (let at = 0; at < rows.length; at++) if (differsFromLog(run, rows[at]!)) into[groupOf[at]!]!++;
};

export const loggedMismatches = {
  label: "Differs from logged reward",
  unit: "count",
  meaning: "rollouts whose logged reward is not the spec's",
  ...total(
    mismatches,
    withNumber(({ loggedReward }) => loggedReward, "scored"),
  ),
  holds: differsFromLog,
  needs: ({ columns }) => columns.loggedReward.exists,
} satisfies Metric & RolloutCount;
