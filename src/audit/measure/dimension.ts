import { Block } from "../../run/block.js";
import { oncePerRun, type Run } from "../../run/run.js";
import type { Labels } from "../../store/readers.js";

/** Tells rows apart by a whole number below `count`, which is the same on every thread. */
export interface Dimension {
  readonly count: number;
  /** The rollouts of one group may differ in it. */
  readonly splitsGroups: boolean;
  readonly numbers: Pick<Labels, "numberAt">;
}

export function labelDimension({ columns }: Run, labels: Labels): Dimension {
  const formsGroups = labels === columns.run || (labels === columns.task && !columns.group.exists);
  return { count: labels.texts.count, splitsGroups: labels.exists && !formsGroups, numbers: labels };
}

/** Steps are numbered as their groups come. Rollouts without one share a number too. */
export const stepDimension = oncePerRun(({ columns: { step }, rollouts, groupStarts, groupCount }): Dimension => {
  const numbers = new Map<number, number>();
  for (let group = 0; group < (step.exists ? groupCount : 1); group++) {
    const own = step.at(rollouts[groupStarts[group]!]!);
    if (!numbers.has(own)) numbers.set(own, numbers.size);
  }
  const numberAt = (row: number): number => (step.exists ? numbers.get(step.at(row))! : 0);
  return { count: numbers.size, splitsGroups: false, numbers: { numberAt } };
});

/** For each group, the number that all its rollouts have, or -1. */
export function sharedNumbers(block: Block, { numbers, splitsGroups }: Dimension): Int32Array {
  const { rows, groupOf } = block.all;
  const shared = block.scratch.integers(block.groupCount);
  for (let group = 0; group < shared.length; group++) shared[group] = numbers.numberAt(block.firstRow(group));
  if (splitsGroups)
    for (let at = 0; at < rows.length; at++)
      if (numbers.numberAt(rows[at]!) !== shared[groupOf[at]!]) shared[groupOf[at]!] = -1;
  return shared;
}

/** The block with each group that has several numbers cut into one group for each. */
export function splitBy(block: Block, { numbers }: Dimension, shared: Int32Array): Block {
  const { run, all, scratch } = block;
  const rows = scratch.integers(all.rows.length);
  const bounds = scratch.integers(rows.length + 1);
  rows.set(all.rows);
  let count = 0;
  for (let group = 0; group < shared.length; group++) {
    const [from, to] = [all.starts[group]!, all.starts[group + 1]!];
    if (shared[group]! < 0) {
      rows.subarray(from, to).sort((a, b) => numbers.numberAt(a) - numbers.numberAt(b) || a - b);
      for (let at = from + 1; at < to; at++)
        if (numbers.numberAt(rows[at]!) !== numbers.numberAt(rows[at - 1]!)) bounds[++count] = at;
    }
    bounds[++count] = to;
  }
  return new Block(run, rows, bounds.subarray(0, count + 1), block.firstGroup, scratch);
}
