import type { Ledger } from "../../ledger/ledger.js";
import type { Scores } from "../../ledger/scores.js";

export const DEFAULT_QUANTILE = 0.9;

/** Counts of checks and of turns take few distinct values, so only those are sorted. */
export class Sample {
  size = 0;
  private readonly frequencies = new Map<number, number>();

  add(value: number): void {
    this.frequencies.set(value, (this.frequencies.get(value) ?? 0) + 1);
    this.size++;
  }

  /** By linear interpolation, as NumPy's default. */
  quantile(share: number): number {
    const position = (this.size - 1) * share;
    const [below, above] = [this.valueAt(Math.floor(position)), this.valueAt(Math.ceil(position))];
    return Number((below + (above - below) * (position - Math.floor(position))).toPrecision(12));
  }

  private valueAt(rank: number): number {
    let passed = 0;
    for (const value of Float64Array.from(this.frequencies.keys()).sort()) {
      passed += this.frequencies.get(value)!;
      if (passed > rank) return value;
    }
    return Number.NaN;
  }
}

/** N of every rollout that ran a scenario check, whatever its outcome, by the number of its family. */
export function checkCountsByFamily({ rows, groups: { order } }: Ledger, { ran }: Scores): Map<number, Sample> {
  const families = rows.family.numbers;
  const samples = new Map<number, Sample>();
  for (let at = 0; at < order.length; at++) {
    const row = order[at]!;
    if (ran[row] === 0) continue;
    const family = families[row]!;
    if (!samples.has(family)) samples.set(family, new Sample());
    samples.get(family)!.add(ran[row]!);
  }
  return samples;
}
