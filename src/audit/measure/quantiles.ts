import { ensured } from "../../rollout/collections.js";
import type { Run } from "../../run/run.js";

export const DEFAULT_QUANTILE = 0.9;

/** Counts of checks and of turns take few distinct values, so only those are sorted. */
export class Sample {
  size = 0;
  private readonly frequencies = new Map<number, number>();

  add(value: number, times = 1): void {
    this.frequencies.set(value, (this.frequencies.get(value) ?? 0) + times);
    this.size += times;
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

/** How many scenario checks ran, for every rollout that ran one, whatever its outcome. */
export function checkCountsByFamily({ rollouts, columns: { family, ran } }: Run): Map<string, Sample> {
  const frequencies = Array.from({ length: family.texts.count }, (): number[] => []);
  for (let at = 0; at < rollouts.length; at++) {
    const own = frequencies[family.numberAt(rollouts[at]!)]!;
    const count = ran.at(rollouts[at]!);
    if (count > 0) own[count] = (own[count] ?? 0) + 1;
  }
  const samples = new Map<string, Sample>();
  for (const [number, own] of frequencies.entries())
    for (const [count, times] of Object.entries(own))
      ensured(samples, family.texts.at(number), () => new Sample()).add(Number(count), times);
  return samples;
}
