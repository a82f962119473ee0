import { type Block, blocksOf } from "../../run/block.js";
import type { Measure } from "../metrics/measure.js";
import type { Meter } from "./meter.js";
import { Worst } from "./worst.js";

/** Of some groups: the meter's tally, and the worst of them for each of its measures. It is plain data. */
export interface Subtotals {
  readonly tally: Float64Array;
  readonly worst: readonly Worst[];
}

export function noSubtotals(meter: Meter): Subtotals {
  return { tally: meter.emptyTally(), worst: meter.measures.map(() => new Worst()) };
}

function reduced(start: number, values: Float64Array, keepsLeast = false): number {
  let total = start;
  if (!keepsLeast) for (let at = 0; at < values.length; at++) total += values[at]!;
  else for (let at = 0; at < values.length; at++) if (values[at]! < total) total = values[at]!;
  return total;
}

function offerGroups(block: Block, { adds, worstBy }: Measure, worst: Worst): void {
  if (!worstBy) return;
  const counts = block.of(adds[0]!);
  let scores: Float64Array | undefined;
  for (let group = 0; group < counts.length; group++) {
    if (counts[group] === 0) continue;
    scores ??= block.of(worstBy);
    worst.offer(block.firstGroup + group, scores[group]!);
  }
}

export function addToSubtotals(block: Block, { sums, measures }: Meter, { tally, worst }: Subtotals): void {
  for (const [position, sum] of sums.entries())
    tally[position] = reduced(tally[position]!, block.of(sum), sum.keepsLeast);
  for (const [position, measure] of measures.entries()) offerGroups(block, measure, worst[position]!);
}

function subtotalsOfRun(meter: Meter): Subtotals {
  const subtotals = noSubtotals(meter);
  for (const block of blocksOf(meter.run)) addToSubtotals(block, meter, subtotals);
  return subtotals;
}

/** The measures of the whole run, and for each its worst groups. */
export class Totals {
  readonly tally: Float64Array;
  private readonly meter: Meter;
  private readonly parts: readonly Subtotals[];

  /** The parts are in the order of their groups. Without them, it makes a pass of its own. */
  constructor(meter: Meter, parts: readonly Subtotals[] = [subtotalsOfRun(meter)]) {
    this.meter = meter;
    this.parts = parts;
    this.tally = meter.emptyTally().map((start, position) =>
      reduced(
        start,
        Float64Array.from(parts, ({ tally }) => tally[position]!),
        meter.sums[position]!.keepsLeast,
      ),
    );
  }

  of(measure: Measure): number | null {
    return this.meter.valueOf(measure, this.tally);
  }

  /** Their indexes, the worst first. */
  worstGroups(measure: Measure): number[] {
    const position = this.meter.measures.indexOf(measure);
    const worst = new Worst();
    for (const { items, scores } of this.parts.flatMap((part) => part.worst[position] ?? []))
      for (const [at, item] of items.entries()) worst.offer(item, scores[at]!);
    return worst.items;
  }
}
