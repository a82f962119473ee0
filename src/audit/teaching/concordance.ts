import { TOLERANCE } from "../../rollout/values.js";

export interface Concordance {
  /** Pairs that differ in x. */
  readonly differing: number;
  /** Of those, the pairs in which y differs the same way, and the other way. */
  readonly agreeing: number;
  readonly opposed: number;
}

/** Up to here, looking at every pair is the quicker way. */
const FEW = 48;

/** Pairs in which one item leads in both, by a sweep over x and a Fenwick tree over y. */
export function pairsLeadingInBoth(leaders: readonly Point[], trailers: readonly Point[]): number {
  const levels = trailers.map(([, y]) => y).sort((a, b) => a - b);
  const levelsBelow = (isBelow: (level: number) => boolean): number => {
    let [low, high] = [0, levels.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (isBelow(levels[middle]!)) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  const tree = new Float64Array(levels.length + 1);
  const byX = (a: Point, b: Point): number => a[0] - b[0];
  const waiting = trailers.toSorted(byX);
  let next = 0;
  let pairs = 0;
  for (const [x, y] of leaders.toSorted(byX)) {
    for (; next < waiting.length && x - waiting[next]![0] > TOLERANCE; next++) {
      const own = waiting[next]![1];
      for (let node = levelsBelow((level) => level < own) + 1; node < tree.length; node += node & -node) tree[node]!++;
    }
    for (let node = levelsBelow((level) => y - level > TOLERANCE); node > 0; node -= node & -node) pairs += tree[node]!;
  }
  return pairs;
}

export type Point = readonly [x: number, y: number];

/** Over all pairs of the items `from` up to `to`, as for Kendall's τ, and never quadratic in many. */
export function concordanceIn(xs: Float64Array, ys: Float64Array, from: number, to: number): Concordance {
  if (to - from > FEW) return concordanceOfMany(xs.subarray(from, to), ys.subarray(from, to));
  let differing = 0;
  let agreeing = 0;
  let opposed = 0;
  for (let a = from + 1; a < to; a++) {
    for (let b = from; b < a; b++) {
      const lead = signOf(xs[a]! - xs[b]!);
      const gain = lead * signOf(ys[a]! - ys[b]!);
      differing += lead & 1;
      agreeing += Number(gain > 0);
      opposed += Number(gain < 0);
    }
  }
  return { differing, agreeing, opposed };
}

const signOf = (gap: number): number => Number(gap > TOLERANCE) - Number(gap < -TOLERANCE);

function concordanceOfMany(xs: Float64Array, ys: Float64Array): Concordance {
  const [differing = 0, agreeing = 0, opposed = 0] = [xs, ys, ys.map((y) => -y)]
    .map((others) => Array.from(xs, (x, item): Point => [x, others[item]!]))
    .map((points) => pairsLeadingInBoth(points, points));
  return { differing, agreeing, opposed };
}
