import type { Ledger } from "../../ledger/ledger.js";
import { Fact } from "../../ledger/marks.js";
import type { Scores } from "../../ledger/scores.js";
import { TOLERANCE } from "../../rollout/values.js";
import type { Report } from "../report.js";

/** What one spec changes against the first, on the rollouts that both score. */
export interface Change {
  readonly spec: string;
  readonly against: string;
  /** Pairs that the first spec inverts or ties and this one ranks rightly. */
  readonly pairs_fixed: number;
  readonly pairs_broken: number;
  /** Groups that are flat under the first spec and not under this one. */
  readonly signal_gained: number;
  readonly signal_lost: number;
}

export interface Comparison {
  readonly schema_version: 1;
  readonly reports: Report[];
  readonly changes: Change[];
}

/** Pairs that both rewards rank rightly, by a sweep over the first and a Fenwick tree over the second. */
function pairsRightUnderBoth(
  successes: number[],
  failures: number[],
  first: Float64Array,
  second: Float64Array,
): number {
  const levels = failures.map((row) => second[row]!).sort((a, b) => a - b);
  const levelsBelow = (isBelow: (level: number) => boolean): number => {
    let [low, high] = [0, levels.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (isBelow(levels[middle]!)) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  const tree: number[] = new Array(levels.length + 1).fill(0);
  const byFirst = (a: number, b: number): number => first[a]! - first[b]!;
  const waiting = failures.toSorted(byFirst);
  let next = 0;
  let pairs = 0;
  for (const success of successes.toSorted(byFirst)) {
    for (; next < waiting.length && first[success]! - first[waiting[next]!]! > TOLERANCE; next++) {
      const own = second[waiting[next]!]!;
      for (let node = levelsBelow((level) => level < own) + 1; node < tree.length; node += node & -node) tree[node]!++;
    }
    for (let node = levelsBelow((level) => second[success]! - level > TOLERANCE); node > 0; node -= node & -node)
      pairs += tree[node]!;
  }
  return pairs;
}

function spanOf(members: number[], rewards: Float64Array): [least: number, most: number] {
  let [least, most] = [Infinity, -Infinity];
  for (const row of members) {
    least = Math.min(least, rewards[row]!);
    most = Math.max(most, rewards[row]!);
  }
  return [least, most];
}

export function changeBetween({ rows, groups }: Ledger, base: Scores, other: Scores): Omit<Change, "spec" | "against"> {
  const change = { pairs_fixed: 0, pairs_broken: 0, signal_gained: 0, signal_lost: 0 };
  for (let group = 0; group < groups.count; group++) {
    const [members, successes, failures]: [number[], number[], number[]] = [[], [], []];
    for (let at = groups.starts[group]!; at < groups.starts[group + 1]!; at++) {
      const row = groups.order[at]!;
      if (!base.isScored(row) || !other.isScored(row)) continue;
      members.push(row);
      if (rows.has(row, Fact.Success)) successes.push(row);
      if (rows.has(row, Fact.Failure)) failures.push(row);
    }
    const hasSignal = ({ reward }: Scores): boolean => {
      const [least, most] = spanOf(members, reward);
      return most - least > TOLERANCE;
    };
    if (hasSignal(other) !== hasSignal(base)) change[hasSignal(other) ? "signal_gained" : "signal_lost"]++;
    const isSeparated = ({ reward }: Scores): boolean =>
      spanOf(successes, reward)[0] - spanOf(failures, reward)[1] > TOLERANCE;
    if (isSeparated(base) && isSeparated(other)) continue;
    const rightUnder = (a: Scores, b: Scores): number => pairsRightUnderBoth(successes, failures, a.reward, b.reward);
    const both = rightUnder(base, other);
    change.pairs_fixed += rightUnder(other, other) - both;
    change.pairs_broken += rightUnder(base, base) - both;
  }
  return change;
}
