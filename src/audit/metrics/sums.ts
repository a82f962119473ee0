// A sum is one plain loop over a block's columns. These are the ones that several measures share.
import type { Sum } from "../../run/block.js";
import { Group } from "../../run/group.js";
import type { Run } from "../../run/run.js";
import type { Choices, Numbers } from "../../store/readers.js";

type Columns = Run["columns"];

/** Unscored ones too. */
export const rollouts: Sum = ({ all: { starts } }, into) => {
  for (let group = 0; group < into.length; group++) into[group] = starts[group + 1]! - starts[group]!;
};

export const scored: Sum = ({ size }, into) => into.set(size);
export const successes: Sum = (block, into) => into.set(block.successes);
export const failures: Sum = (block, into) => into.set(block.failures);
export const known: Sum = plus(successes, failures);
/** Less the run's `origin` for each rollout. */
export const rewards: Sum = ({ rewardSum }, into) => into.set(rewardSum);

/** 1 for a group of two scored rollouts or more. */
export const groups: Sum = ({ size }, into) => {
  for (let group = 0; group < into.length; group++) into[group] = Number(size[group]! >= 2);
};

export const mixedGroups: Sum = ({ margin }, into) => {
  for (let group = 0; group < into.length; group++) into[group] = Number(margin[group] !== Infinity);
};

export const groupsWithSignal: Sum = ({ scale }, into) => {
  for (let group = 0; group < into.length; group++) into[group] = Number(scale[group] !== 0);
};

export function plus(a: Sum, b: Sum): Sum {
  return (block, into) => {
    const x = block.of(a);
    const y = block.of(b);
    for (let group = 0; group < into.length; group++) into[group] = x[group]! + y[group]!;
  };
}

export function times(a: Sum, b: Sum): Sum {
  return (block, into) => {
    const x = block.of(a);
    const y = block.of(b);
    for (let group = 0; group < into.length; group++) into[group] = x[group]! * y[group]!;
  };
}

/** Counts the rollouts that have this value in a column. */
export function having<Choice>(
  columnOf: (columns: Columns) => Choices<Choice>,
  wanted: NoInfer<Choice>,
  among: "all" | "scored" = "all",
): Sum {
  return (block, into) => {
    const { rows, starts } = block[among];
    const column = columnOf(block.run.columns);
    const codes = block.run.codesOf(column);
    const code = column.codeOf(wanted);
    for (let group = 0, at = 0; group < into.length; group++) {
      let count = 0;
      for (const end = starts[group + 1]!; at < end; at++) count += Number(codes[rows[at]!] === code);
      into[group] = count;
    }
  };
}

/** Counts the rollouts that have a number in a column. */
export function withNumber(columnOf: (columns: Columns) => Numbers, among: "all" | "scored" = "all"): Sum {
  return (block, into) => {
    const { rows, starts } = block[among];
    const column = columnOf(block.run.columns);
    for (let group = 0, at = 0; group < into.length; group++) {
      let count = 0;
      for (const end = starts[group + 1]!; at < end; at++) count += Number(column.has(rows[at]!));
      into[group] = count;
    }
  };
}

/** Adds up a column over the rollouts, scored or not, that have a number in it. */
export function sumOfColumn(columnOf: (columns: Columns) => Numbers): Sum {
  return ({ run, all: { rows, groupOf } }, into) => {
    const column = columnOf(run.columns);
    for (let at = 0; at < rows.length; at++) into[groupOf[at]!]! += column.at(rows[at]!) || 0;
  };
}

export type RowTest = (run: Run, row: number) => boolean;

/** Counts by a test. V8 cannot inline that, so what most logs have is better written as a loop of its own. */
export function countWhere(holds: RowTest, among: "all" | "scored" = "scored"): Sum {
  return (block, into) => {
    const { rows, groupOf } = block[among];
    for (let at = 0; at < rows.length; at++) into[groupOf[at]!]! += Number(holds(block.run, rows[at]!));
  };
}

/** For what is too involved for one loop. It is slow, so it looks only at the groups to which `where` adds. */
export function byGroup(valueFor: (group: Group) => number, where: Sum): Sum {
  return (block, into) => {
    const wanted = block.of(where);
    const view = new Group(block.run);
    for (let group = 0; group < into.length; group++)
      if (wanted[group] !== 0) into[group] = valueFor(view.load(block, group));
  };
}
