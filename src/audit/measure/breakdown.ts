import type { NamedSlice } from "../report.js";
import type { Dimension } from "./dimension.js";
import type { Meter } from "./meter.js";
import { forEachKey, type Tallies } from "./tallies.js";

/** The rollouts that have one value of a column. */
export interface Slice {
  /** One of them, by which to name it. */
  readonly row: number;
  readonly figures: Omit<NamedSlice, "name">;
}

/** Those with a scored rollout, in no particular order. */
export function slicesOf(meter: Meter, dimension: Dimension, parts: readonly Tallies[]): Slice[] {
  const slices: Slice[] = [];
  const tally = new Float64Array(meter.sums.length);
  forEachKey(parts, meter.sums, dimension.count, ({ rows, totals }, slot) => {
    for (let position = 0; position < tally.length; position++) tally[position] = totals[position]![slot]!;
    const rollouts = meter.scoredIn(tally);
    if (rollouts > 0) slices.push({ row: rows[slot]!, figures: { rollouts, ...meter.figuresOf(tally) } });
  });
  return slices;
}
