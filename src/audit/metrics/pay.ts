import { failuresStayBelow } from "../../reward/bounds.js";
import { TOLERANCE } from "../../rollout/values.js";
import type { Sum } from "../../run/block.js";
import type { Run } from "../../run/run.js";
import {
  countOfPicked,
  type Measure,
  type Picker,
  type RolloutCount,
  rolloutsPicked,
  shareOf,
  total,
} from "./measure.js";
import { type Metric, shareWithInterval } from "./metric.js";
import { failures, known, plus, rewards, scored, successes, withNumber } from "./sums.js";

const LOGGED_TOLERANCE = 1e-6;

type Outcome = "isSuccess" | "isFailure";

/** Of the rewards less the run's `origin`. */
const squaredRewards: Sum = ({ size, rewardSum, squares }, into) => {
  for (let group = 0; group < into.length; group++)
    into[group] = squares[group]! + (rewardSum[group]! * rewardSum[group]!) / (size[group] || 1);
};

/** The part above 0 of the rewards, or the advantages, of one outcome. */
export function positive(amount: "reward" | "advantage", outcome: Outcome): Sum {
  return ({ scored: { [amount]: values, [outcome]: counts, starts } }, into) => {
    for (let group = 0, at = 0; group < into.length; group++) {
      // x + |x| is twice max(x, 0), without a branch that the processor would mispredict.
      let sum = 0;
      for (const end = starts[group + 1]!; at < end; at++) sum += counts[at]! * (values[at]! + Math.abs(values[at]!));
      into[group] = sum / 2;
    }
  };
}

function highScoring(outcome: Outcome): Picker {
  return ({ run, scratch, scored: { reward, [outcome]: hasOutcome } }) => {
    const bar = run.settings.threshold - TOLERANCE;
    const picked = scratch.integers(reward.length);
    let count = 0;
    for (let at = 0; at < reward.length; at++) {
      picked[count] = at;
      count += hasOutcome[at]! & Number(reward[at]! >= bar);
    }
    return picked.subarray(0, count);
  };
}

const failureMass = positive("reward", "isFailure");

export const highScoringSuccesses: Measure = total(countOfPicked(highScoring("isSuccess")));

/** The lowest reward of each training run, by the number of its name: of all rollouts, or of its successes. */
export function lowestByRun(run: Run, among: "all" | "successes"): Float64Array {
  const { columns } = run;
  const [rewards, names, outcomes] = [columns.reward.values, columns.run.values, run.codesOf(columns.success)];
  // A place for each outcome spares the loop a branch, and a new lowest is rare.
  const lowest = new Float64Array(3 * columns.run.texts.count).fill(Infinity);
  for (let row = 0; row < rewards.length; row++) {
    const place = outcomes[row]! + (names.length > 0 ? 3 * names[row]! : 0);
    if (rewards[row]! < lowest[place]! && run.isScored(row) && run.isRollout(row)) lowest[place] = rewards[row]!;
  }
  return new Float64Array(columns.run.texts.count).map((_, name) =>
    among === "all"
      ? Math.min(...lowest.subarray(3 * name, 3 * name + 3))
      : lowest[3 * name + columns.success.codeOf(true)]!,
  );
}

/**
 * Picks the high-scoring failures that are a fault on any scale. Unless the threshold was given, they must also
 * reach the lowest-paid success of their training run, if it has one.
 */
export function paidLikeSuccess(run: Run): (row: number) => boolean {
  const { reward, success, run: name } = run.columns;
  const { threshold, isThresholdGiven } = run.settings;
  const bars = lowestByRun(run, "successes").map(
    (lowest) => (isThresholdGiven || lowest === Infinity ? threshold : Math.max(threshold, lowest)) - TOLERANCE,
  );
  // `&` spares a branch on the outcome, which the processor cannot predict.
  return (row) =>
    (Number(success.at(row) === false) & Number(reward.at(row) >= bars[name.numberAt(row)]!)) === 1 &&
    run.isScored(row);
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
    ...rolloutsPicked(highScoring("isFailure"), known),
    asShare: "--tolerate",
    defaultLimit: "required",
    isGuaranteed: (bounds, { threshold }) => failuresStayBelow(bounds, threshold),
  },
} satisfies Record<string, Metric & Partial<RolloutCount>>;

const mismatches: Picker = ({ run, scratch, scored: { rows, reward } }) => {
  const logged = run.columns.loggedReward.values;
  const picked = scratch.integers(rows.length);
  let count = 0;
  for (let at = 0; at < rows.length; at++)
    if (Math.abs(reward[at]! - logged[rows[at]!]!) > LOGGED_TOLERANCE) picked[count++] = at;
  return picked.subarray(0, count);
};

export const withLoggedReward: Measure = {
  ...total(withNumber(({ loggedReward }) => loggedReward, "scored")),
  needs: ({ columns }) => columns.loggedReward.exists,
};

export const loggedMismatches = {
  label: "Differs from logged reward",
  unit: "count",
  meaning: "rollouts whose logged reward is not the spec's",
  ...rolloutsPicked(mismatches, ...withLoggedReward.adds),
  needs: ({ columns }) => columns.loggedReward.exists,
} satisfies Metric & RolloutCount;
