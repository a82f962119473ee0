import { Fact, HAS_OUTCOME, Mark } from "../../ledger/marks.js";
import type { Rows } from "../../ledger/rows.js";
import type { Scores } from "../../ledger/scores.js";
import { TOLERANCE } from "../../rollout/values.js";
import { ESTIMATORS, type Estimator } from "./advantage.js";
import { countInversions, countUnsafePairs, RewardList } from "./pairs.js";
import { MARKED, type MarkedCount, Sum, Tally } from "./tally.js";

export interface AuditSettings {
  readonly threshold: number;
  readonly advantage: Estimator;
}

export const LOGGED_TOLERANCE = 1e-6;
const NOISE_SPREAD = 1e-3;
const NOISE_ADVANTAGE = 0.1;
const ROUNDING = 1e-13;
const MARKED_COUNTS: readonly MarkedCount[] = Object.values(MARKED);

/** Measures one group at a time. Every figure about a group is defined here. */
export class GroupMeter {
  readonly tally = new Tally();
  /** The common origin of the tallies' reward sums. */
  readonly origin: number;
  mean = 0;
  least = 0;
  most = 0;
  /** Turns reward − mean into the advantage; 0 in a flat group or alone. */
  private scale = 0;
  private readonly rows: Rows;
  private readonly scores: Scores;
  private readonly threshold: number;
  private readonly estimator: (size: number, deviation: number) => number;
  private readonly successes = new RewardList();
  private readonly failures = new RewardList();

  constructor(rows: Rows, scores: Scores, { threshold, advantage }: AuditSettings) {
    this.rows = rows;
    this.scores = scores;
    this.threshold = threshold;
    this.estimator = ESTIMATORS[advantage];
    const first = scores.reward.find((_reward, row) => scores.isScored(row)) ?? 0;
    // Near 0 a shift would only add rounding to the mean.
    this.origin = Math.abs(first) < 1000 ? 0 : first;
  }

  /** For a reward of the group last measured. */
  advantageOf(reward: number): number {
    const lead = reward - this.mean;
    return Math.abs(lead) <= ROUNDING || this.scale === 0 ? 0 : lead * this.scale;
  }

  measure(order: Int32Array, from: number, to: number): Tally {
    const { tally, successes, failures, origin } = this;
    const { sums } = tally;
    const { reward: rewards, marks } = this.scores;
    const { facts, loggedReward } = this.rows;
    for (let index = 0, end = tally.hasMarks ? sums.length : Sum.MajorityGroups; index < end; index++) sums[index] = 0;
    tally.minMargin = Infinity;
    tally.hasMarks = false;
    successes.clear(to - from);
    failures.clear(to - from);
    let size = 0;
    let total = 0;
    let least = Infinity;
    let most = -Infinity;
    for (let at = from; at < to; at++) {
      const row = order[at]!;
      const rowMarks = marks[row]!;
      if (rowMarks & Mark.Unscored) continue;
      const reward = rewards[row]!;
      const rowFacts = facts[row]!;
      size++;
      total += reward - origin;
      if (reward < least) least = reward;
      if (reward > most) most = reward;
      sums[Sum.RewardSquared]! += (reward - origin) * (reward - origin);
      successes.pushIf(reward, (rowFacts & Fact.Success) !== 0);
      failures.pushIf(reward, (rowFacts & Fact.Failure) !== 0);
      if (rowMarks !== 0) this.countMarks(rowMarks, rowFacts);
      if (rowFacts & Fact.HasLoggedReward) {
        sums[Sum.Logged]!++;
        if (Math.abs(reward - loggedReward[row]!) > LOGGED_TOLERANCE) sums[Sum.LoggedMismatches]!++;
      }
    }
    sums[Sum.Scored] = size;
    sums[Sum.Reward] = total;
    this.mean = origin + total / size;
    this.least = least;
    this.most = most;
    this.scale = most - least > TOLERANCE ? this.estimator(size, this.deviation(order, from, to, size)) : 0;
    this.countOutcomes();
    if (size >= 2) this.countGroup(size);
    else sums[Sum.Alone] = size;
    if (size < 2) sums[Sum.MajorityGroups] = sums[Sum.WrongMajorities] = 0;
    else if (sums[Sum.MajorityGroups]! > 0) {
      sums[Sum.WrongMajorities]! /= sums[Sum.MajorityGroups]!;
      sums[Sum.MajorityGroups] = 1;
    }
    return tally;
  }

  private deviation(order: Int32Array, from: number, to: number, size: number): number {
    if (this.estimator === ESTIMATORS.mean) return 0;
    let squares = 0;
    for (let at = from; at < to; at++)
      if (this.scores.isScored(order[at]!)) squares += (this.scores.reward[order[at]!]! - this.mean) ** 2;
    return Math.sqrt(squares / (size - 1));
  }

  private countMarks(marks: number, facts: number): void {
    const { sums } = this.tally;
    this.tally.hasMarks = true;
    for (let index = 0; index < MARKED_COUNTS.length; index++) {
      const counted = MARKED_COUNTS[index]!;
      if (marks & counted.mark && (counted.outcome === undefined || facts & counted.outcome))
        sums[Sum.FirstMarked + index]!++;
    }
    if (marks & Mark.InMajority && facts & HAS_OUTCOME) {
      sums[Sum.MajorityGroups]!++;
      if (facts & Fact.Failure) sums[Sum.WrongMajorities]!++;
    }
  }

  private countOutcomes(): void {
    const { successes, failures } = this;
    const { sums } = this.tally;
    sums[Sum.Successes] = successes.length;
    sums[Sum.Failures] = failures.length;
    for (let index = 0; index < successes.length; index++) {
      const reward = successes.values[index]!;
      sums[Sum.SuccessMass]! += positivePart(reward);
      sums[Sum.OffOutcome]! += +(Math.abs(reward - 1) > TOLERANCE);
    }
    for (let index = 0; index < failures.length; index++) {
      const reward = failures.values[index]!;
      sums[Sum.FailureMass]! += positivePart(reward);
      sums[Sum.OffOutcome]! += +(Math.abs(reward) > TOLERANCE);
      sums[Sum.HighScoringFailures]! += +(reward >= this.threshold - TOLERANCE);
    }
  }

  private countGroup(size: number): void {
    const { successes, failures, least, most } = this;
    const { sums } = this.tally;
    const isFlat = this.scale === 0;
    sums[Sum.Groups] = 1;
    if (isFlat) sums[Sum.FlatGroups] = 1;
    else if (
      most - least < NOISE_SPREAD &&
      Math.max(this.advantageOf(most), -this.advantageOf(least)) > NOISE_ADVANTAGE
    ) {
      sums[Sum.NoisyGroups] = 1;
    }
    if (failures.length === size) {
      sums[Sum.AllFailGroups] = 1;
      if (!isFlat) sums[Sum.AllFailGroupsWithSignal] = 1;
    }
    if (successes.length > 0 && failures.length > 0) this.countMixedGroup();
  }

  private countMixedGroup(): void {
    const { successes, failures, tally } = this;
    const { sums } = tally;
    let worstSuccess = Infinity;
    let bestFailure = -Infinity;
    for (let index = 0; index < successes.length; index++) {
      worstSuccess = Math.min(worstSuccess, successes.values[index]!);
      sums[Sum.SuccessAdvantage]! += positivePart(this.advantageOf(successes.values[index]!));
    }
    for (let index = 0; index < failures.length; index++) {
      bestFailure = Math.max(bestFailure, failures.values[index]!);
      sums[Sum.FailureAdvantage]! += positivePart(this.advantageOf(failures.values[index]!));
    }
    sums[Sum.MixedGroups] = 1;
    sums[Sum.Pairs] = successes.length * failures.length;
    const margin = worstSuccess - bestFailure;
    tally.minMargin = Math.abs(margin) <= TOLERANCE ? 0 : margin;
    if (margin > TOLERANCE) return;
    successes.sort();
    failures.sort();
    sums[Sum.Inversions] = countInversions(successes, failures);
    sums[Sum.Ties] = countUnsafePairs(successes, failures) - sums[Sum.Inversions]!;
    const top = Math.max(bestFailure, successes.values[successes.length - 1]!) - TOLERANCE;
    const topFailures = countFrom(failures, top);
    sums[Sum.TopPickFailures] = topFailures / (topFailures + countFrom(successes, top));
  }
}

/** Exactly max(value, 0). Rewards follow no pattern, so here and above arithmetic is faster than a branch. */
function positivePart(value: number): number {
  return (value + Math.abs(value)) / 2;
}

function countFrom({ values, length }: RewardList, least: number): number {
  let count = 0;
  while (count < length && values[length - 1 - count]! >= least) count++;
  return count;
}
