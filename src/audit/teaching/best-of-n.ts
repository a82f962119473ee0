import { ensured, sumOf } from "../../rollout/collections.js";
import { TOLERANCE } from "../../rollout/values.js";
import type { Block } from "../../run/block.js";
import { contestedRewards } from "../../run/pairs.js";

export interface BestOfN {
  readonly n: number;
  /** The chance that the best paid of n rollouts is a success. */
  readonly picked: number;
  /** The chance that any of them is: pass@n. */
  readonly oracle: number;
}

/** All groups with one number of known outcomes. Ranks count from the worst paid. */
interface OfOneSize {
  /** The groups, by their number of failures. */
  readonly groups: Float64Array;
  /** By rank: the successes there, less those that a reward with every success on top would put there. Ties share. */
  readonly displaced: Float64Array;
}

export type RankCounts = Map<number, OfOneSize>;

const ALL_SIZES_UP_TO = 16;

/** Σ byRank[k] × the chance that rank k is the highest of n drawn without replacement. */
function expectedAtTop(byRank: Float64Array, n: number): number {
  let sum = 0;
  for (let rank = byRank.length - 1, chance = n / byRank.length; rank >= n - 1; chance *= (rank - n + 1) / rank, rank--)
    sum += chance * byRank[rank]!;
  return sum;
}

function ofSize(counts: RankCounts, size: number): OfOneSize {
  return ensured(counts, size, () => ({ groups: new Float64Array(size + 1), displaced: new Float64Array(size) }));
}

/** `sorted` has the group's failures from `start`, and its successes from `middle`. */
function addDisplaced(sorted: Float64Array, start: number, middle: number, displaced: Float64Array): void {
  const end = start + displaced.length;
  for (let failure = start, success = middle, rank = 0; rank < displaced.length; ) {
    const below = success;
    const top =
      Math.min(failure < middle ? sorted[failure]! : Infinity, success < end ? sorted[success]! : Infinity) + TOLERANCE;
    while (success < end && sorted[success]! <= top) success++;
    while (failure < middle && sorted[failure]! <= top) failure++;
    const next = failure - start + success - middle;
    const share = (success - below) / (next - rank);
    for (; rank < next; rank++) displaced[rank]! += share - Number(rank >= middle - start);
  }
}

export function countRanks(block: Block, counts: RankCounts): void {
  const { successes, failures, margin, scored } = block;
  const sorted = block.once(contestedRewards);
  let own: OfOneSize | undefined;
  for (let group = 0; group < block.groupCount; group++) {
    const size = successes[group]! + failures[group]!;
    if (size < 2) continue;
    if (own?.displaced.length !== size) own = ofSize(counts, size);
    own.groups[failures[group]!]!++;
    const start = scored.starts[group]!;
    if (margin[group]! <= 0) addDisplaced(sorted, start, start + failures[group]!, own.displaced);
  }
}

/** What rejection sampling by this reward would keep. Exact: nothing is sampled. */
export function bestOfN(parts: readonly RankCounts[]): BestOfN[] {
  const counts: RankCounts = new Map();
  for (const [size, { groups, displaced }] of parts.flatMap((own) => [...own])) {
    const all = ofSize(counts, size);
    for (let at = 0; at <= size; at++) all.groups[at]! += groups[at]!;
    for (let rank = 0; rank < size; rank++) all.displaced[rank]! += displaced[rank]!;
  }
  const sizes = [...counts]
    .sort(([a], [b]) => a - b)
    .map(([size, { groups, displaced }]) => {
      // A perfect reward puts a success at each rank from the number of failures up.
      let below = 0;
      const oracle = displaced.map((_, rank) => (below += groups[rank]!));
      return {
        size,
        groups: below + groups[size]!,
        oracle,
        picked: oracle.map((count, rank) => Math.max(0, count + displaced[rank]!)),
      };
    });
  const commonest = sizes.toSorted((a, b) => b.groups - a.groups)[0]?.size ?? 0;
  const used = sizes.filter(({ size }) => size >= commonest);
  const groups = sumOf(used, (own) => own.groups);
  const curve: BestOfN[] = [];
  for (let n = 1; n <= commonest; n = n < ALL_SIZES_UP_TO ? n + 1 : 2 * n) {
    const mean = (key: "picked" | "oracle"): number =>
      Math.min(1, sumOf(used, (own) => expectedAtTop(own[key], n)) / groups);
    curve.push({ n, picked: mean("picked"), oracle: mean("oracle") });
  }
  return curve;
}
