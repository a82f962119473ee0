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
  const samples = Array.from({ length: family.texts.count }, () => new Sample());
  // The rollouts of a group mostly run the same checks, and are added together.
  for (let from = 0, to = 1; from < rollouts.length; to++) {
    const count = ran.at(rollouts[from]!);
    const name = family.numberAt(rollouts[from]!);
    while (to < rollouts.length && ran.at(rollouts[to]!) === count && family.numberAt(rollouts[to]!) === name) to++;
    if (count > 0) samples[name]!.add(count, to - from);
    from = to;
  }
  return new Map(samples.flatMap((sample, number) => (sample.size > 0 ? [[family.texts.at(number), sample]] : [])));
}
