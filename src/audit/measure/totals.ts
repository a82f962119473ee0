import { sumOf } from "../../rollout/collections.js";
import { type Block, blocksOf } from "../../run/block.js";
import { isRolloutCount, type Measure, type RolloutCount } from "../metrics/measure.js";
import type { Meter } from "./meter.js";
import { Worst } from "./worst.js";

/** Of some groups: the meter's tally, and the worst of them for each of its measures. It is plain data. */
export interface Subtotals {
  readonly tally: Float64Array;
  readonly worst: readonly Worst[];
  /** For each measure that counts rollouts by a test: their rows, block by block. */
  readonly counted: readonly Int32Array[][];
}

export function noSubtotals(meter: Meter): Subtotals {
  return {
    tally: meter.emptyTally(),
    worst: meter.measures.map(() => new Worst()),
    counted: meter.measures.map(() => []),
  };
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

function rowsCounted(block: Block, { pick }: RolloutCount): Int32Array {
  const { rows } = block.scored;
  const found = block.once(pick).slice();
  for (let at = 0; at < found.length; at++) found[at] = rows[found[at]!]!;
  return found;
}

export function addToSubtotals(block: Block, { sums, measures }: Meter, { tally, worst, counted }: Subtotals): void {
  sums.forEach((sum, position) => {
    tally[position] = reduced(tally[position]!, block.of(sum), sum.keepsLeast);
  });
  measures.forEach((measure, position) => {
    offerGroups(block, measure, worst[position]!);
    if (isRolloutCount(measure)) counted[position]!.push(rowsCounted(block, measure));
  });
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

  /** The rollouts that it counts, in input order. */
  rowsOf(count: RolloutCount): Int32Array {
    const position = this.meter.measures.indexOf(count);
    const pieces = this.parts.flatMap((part) => part.counted[position] ?? []);
    const rows = new Int32Array(sumOf(pieces, ({ length }) => length));
    let end = 0;
    for (const piece of pieces) {
      rows.set(piece, end);
      end += piece.length;
    }
    return rows.every((row, at) => at === 0 || rows[at - 1]! < row) ? rows : rows.sort();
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
