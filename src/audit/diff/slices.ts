import { compareText } from "../../rollout/values.js";
import type { Run } from "../../run/run.js";
import type { Both, SharedNames } from "./pairing.js";

/** A task or family in both logs. By id, only the rollouts that are in both count. */
export interface SliceChange {
  /** Success rates. */
  readonly old: number | null;
  readonly new: number | null;
  readonly old_reward: number | null;
  readonly new_reward: number | null;
  /** Of the log that has fewer. */
  readonly rollouts: number;
  /** Rollouts that lack an outcome or a reward. */
  readonly old_ungraded: number;
  readonly new_ungraded: number;
  readonly gained: number | null;
  readonly lost: number | null;
}

/** What one log's rollouts add up to, for each of some numbered keys. */
class Tallies {
  readonly rollouts: Int32Array;
  readonly ungraded: Int32Array;
  private readonly known: Int32Array;
  private readonly successes: Int32Array;
  private readonly scored: Int32Array;
  private readonly rewards: Float64Array;
  private readonly run: Run;

  constructor(run: Run, keys: number) {
    this.run = run;
    this.rollouts = new Int32Array(keys);
    this.ungraded = new Int32Array(keys);
    this.known = new Int32Array(keys);
    this.successes = new Int32Array(keys);
    this.scored = new Int32Array(keys);
    this.rewards = new Float64Array(keys);
  }

  add(key: number, row: number, countsOutcome: boolean, countsReward: boolean): void {
    const { success, reward } = this.run.columns;
    this.rollouts[key]!++;
    if (!this.run.isScored(row) || (success.exists && success.at(row) === null)) this.ungraded[key]!++;
    if (countsOutcome) {
      this.known[key]!++;
      if (success.at(row)) this.successes[key]!++;
    }
    if (countsReward) {
      this.scored[key]!++;
      this.rewards[key]! += reward.at(row);
    }
  }

  /** NaN without a basis, as is `meanReward`. */
  successRate(key: number): number {
    return this.successes[key]! / this.known[key]!;
  }

  meanReward(key: number): number {
    return this.rewards[key]! / this.scored[key]!;
  }
}

/** Both logs' sums under one kind of key, and the flipped outcomes. */
export class Slices {
  readonly sides: Both<Tallies>;
  readonly gained: Int32Array;
  readonly lost: Int32Array;

  constructor(runs: Both<Run>, keys: number) {
    this.sides = [new Tallies(runs[0], keys), new Tallies(runs[1], keys)];
    this.gained = new Int32Array(keys);
    this.lost = new Int32Array(keys);
  }

  isInBoth(key: number): boolean {
    return this.sides[0].rollouts[key]! > 0 && this.sides[1].rollouts[key]! > 0;
  }

  /** Of the keys that both logs have. */
  ungradedIn(side: 0 | 1): number {
    return this.sides[side].ungraded.reduce((sum, count, key) => (this.isInBoth(key) ? sum + count : sum), 0);
  }

  differences(of: "successRate" | "meanReward"): Float64Array {
    return new Float64Array(this.gained.length).map((_, key) => this.sides[1][of](key) - this.sides[0][of](key));
  }

  /** The named keys that both logs have, the greatest change first. */
  listed<Name extends string>(
    as: Name,
    { names }: SharedNames,
    hasFlips: boolean,
  ): (SliceChange & Record<Name, string>)[] {
    const [before, after] = this.sides;
    const size = (difference: number): number => Math.round(1e9 * Math.abs(difference)) || 0;
    const [ofSuccess, ofReward] = [this.differences("successRate").map(size), this.differences("meanReward").map(size)];
    const orNull = (value: number): number | null => (Number.isNaN(value) ? null : value);
    const labels = Array.from({ length: names.count }, (_, key) => names.at(key));
    return [...labels.keys()]
      .filter((key) => key > 0 && this.isInBoth(key))
      .sort(
        (a, b) => ofSuccess[b]! - ofSuccess[a]! || ofReward[b]! - ofReward[a]! || compareText(labels[a]!, labels[b]!),
      )
      .map((key) => ({
        [as]: labels[key],
        old: orNull(before.successRate(key)),
        new: orNull(after.successRate(key)),
        old_reward: orNull(before.meanReward(key)),
        new_reward: orNull(after.meanReward(key)),
        rollouts: Math.min(before.rollouts[key]!, after.rollouts[key]!),
        old_ungraded: before.ungraded[key]!,
        new_ungraded: after.ungraded[key]!,
        gained: hasFlips ? this.gained[key]! : null,
        lost: hasFlips ? this.lost[key]! : null,
      })) as (SliceChange & Record<Name, string>)[];
  }
}
