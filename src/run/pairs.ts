// A pair is a success and a failure of one group.
import { TOLERANCE } from "../rollout/values.js";
import type { Block, Sum } from "./block.js";

/** Up to here, an insertion sort is quicker than a call of the built-in one. */
const FEW = 48;

function sortRange(values: Float64Array, from: number, to: number): void {
  if (to - from > FEW) {
    values.subarray(from, to).sort();
    return;
  }
  for (let next = from + 1; next < to; next++) {
    const value = values[next]!;
    let at = next;
    for (; at > from && values[at - 1]! > value; at--) values[at] = values[at - 1]!;
    values[at] = value;
  }
}

/**
 * For each group in which a failure reaches a success, from the group's start: the rewards of its failures, ascending,
 * and then those of its successes.
 */
export function contestedRewards({ scored, groupCount, margin, failures, scratch }: Block): Float64Array {
  const { starts, reward, isSuccess, isFailure } = scored;
  const sorted = scratch.floats(reward.length);
  for (let group = 0; group < groupCount; group++) {
    if (margin[group]! > 0) continue;
    let failure = starts[group]!;
    let success = failure + failures[group]!;
    for (let at = starts[group]!; at < starts[group + 1]!; at++) {
      if (isFailure[at] === 1) sorted[failure++] = reward[at]!;
      else if (isSuccess[at] === 1) sorted[success++] = reward[at]!;
    }
    sortRange(sorted, starts[group]!, failure);
    sortRange(sorted, failure, success);
  }
  return sorted;
}

function pairsInWhichFailureLeads(by: number): Sum {
  return (block, into) => {
    const { margin, successes, failures, scored } = block;
    const sorted = block.once(contestedRewards);
    for (let group = 0; group < into.length; group++) {
      if (margin[group]! > 0) continue;
      const first = scored.starts[group]! + failures[group]!;
      const end = first + successes[group]!;
      let count = 0;
      for (let failure = scored.starts[group]!, success = first; failure < first; failure++) {
        while (success < end && sorted[failure]! - sorted[success]! > by) success++;
        count += success - first;
      }
      into[group] = count;
    }
  };
}

const misranked = pairsInWhichFailureLeads(-TOLERANCE * (1 + Number.EPSILON));

export const pairs: Sum = ({ successes, failures }, into) => {
  for (let group = 0; group < into.length; group++) into[group] = successes[group]! * failures[group]!;
};

export const inversions: Sum = pairsInWhichFailureLeads(TOLERANCE);

export const ties: Sum = (block, into) => {
  const all = block.of(misranked);
  const inverted = block.of(inversions);
  for (let group = 0; group < into.length; group++) into[group] = all[group]! - inverted[group]!;
};
