import type { Ledger } from "../../ledger/ledger.js";
import type { Scores } from "../../ledger/scores.js";

export const DEFAULT_QUANTILE = 0.9;

/** By linear interpolation, as NumPy's default. */
export function quantileOf(values: readonly number[], quantile: number): number {
  const sorted = new Float64Array(values).sort();
  const position = (sorted.length - 1) * quantile;
  const [below, above] = [sorted[Math.floor(position)]!, sorted[Math.ceil(position)]!];
  return Number((below + (above - below) * (position - Math.floor(position))).toPrecision(12));
}

/** N of every rollout that ran a scenario check, whatever its outcome, by the number of its family. */
export function checkCountsByFamily({ rows, groups: { order } }: Ledger, { ran }: Scores): Map<number, number[]> {
  const counts: number[][] = [];
  for (let at = 0; at < order.length; at++) {
    const row = order[at]!;
    if (ran[row] === 0) continue;
    const family = rows.family.numbers[row]!;
    counts[family] ??= [];
    counts[family].push(ran[row]!);
  }
  return new Map(counts.flatMap((list, family) => [[family, list] as const]));
}
