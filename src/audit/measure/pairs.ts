import { TOLERANCE } from "../../rollout/values.js";

/** A list of rewards that is refilled for each group. */
export class RewardList {
  values = new Float64Array(64);
  length = 0;

  clear(capacity: number): void {
    if (capacity > this.values.length) this.values = new Float64Array(2 * capacity);
    this.length = 0;
  }

  pushIf(reward: number, belongs: boolean): void {
    this.values[this.length] = reward;
    this.length += +belongs;
  }

  sort(): void {
    const { values, length } = this;
    // For the usual group of eight, the library's sort costs more to call than to run.
    if (length > 24) values.subarray(0, length).sort();
    for (let next = 1; next < length; next++) {
      const value = values[next]!;
      let at = next;
      for (; at > 0 && values[at - 1]! > value; at--) values[at] = values[at - 1]!;
      values[at] = value;
    }
  }
}

/** The (success, failure) pairs in which the failure leads by more than `lead`. Both lists are sorted. */
function pairsLedBy(successes: RewardList, failures: RewardList, lead: number): number {
  let pairs = 0;
  for (let failure = 0, below = 0; failure < failures.length; failure++) {
    while (below < successes.length && failures.values[failure]! - successes.values[below]! > lead) below++;
    pairs += below;
  }
  return pairs;
}

export function countInversions(successes: RewardList, failures: RewardList): number {
  return pairsLedBy(successes, failures, TOLERANCE);
}

/** Inversions and ties. */
export function countUnsafePairs(successes: RewardList, failures: RewardList): number {
  return pairsLedBy(successes, failures, -TOLERANCE * (1 + Number.EPSILON));
}
