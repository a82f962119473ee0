import { withoutMark } from "../../rollout/runs.js";
import type { Run } from "../../run/run.js";
import type { Labels } from "../../store/readers.js";
import { Texts } from "../../store/texts.js";

export type Both<Value> = readonly [ofOld: Value, ofNew: Value];

/** For each log and row, a number that is equal for equal names, and 0 for none. */
export interface SharedNames {
  readonly names: Texts;
  readonly numbers: Both<Int32Array>;
}

/** Numbers the names in the first of these columns that a row fills. */
export function sharedNames(runs: Both<Run>, columnsOf: (run: Run) => readonly Labels[]): SharedNames {
  const names = new Texts();
  const numbersIn = (run: Run): Int32Array => {
    const numbers = new Int32Array(run.records);
    for (const column of columnsOf(run).filter(({ exists }) => exists)) {
      const renumbered = names.internAll(column.texts.data());
      for (let row = 0; row < numbers.length; row++) numbers[row] ||= renumbered[column.numberAt(row)]!;
    }
    return numbers;
  };
  return { names, numbers: [numbersIn(runs[0]), numbersIn(runs[1])] };
}

/** Steps and runs tell equal ids apart, where both logs have them. A lone run may be named after its own folder. */
function scopesOf(runs: Both<Run>): Both<Int32Array> {
  const hasSteps = runs.every(({ columns }) => columns.step.exists);
  const hasRuns = runs.every(({ columns }) => columns.run.texts.count > 2);
  const scopes = new Map<string, number>();
  const scopesIn = ({ columns: { step, run }, records }: Run): Int32Array => {
    const numbers = new Int32Array(records);
    for (let row = 0; row < records && (hasSteps || hasRuns); row++) {
      if (row > 0 && Object.is(step.at(row), step.at(row - 1)) && run.numberAt(row) === run.numberAt(row - 1)) {
        numbers[row] = numbers[row - 1]!;
        continue;
      }
      const scope = `${hasSteps && step.at(row)} ${hasRuns && withoutMark(run.at(row))}`;
      numbers[row] = scopes.get(scope) ?? scopes.set(scope, scopes.size).size - 1;
    }
    return numbers;
  };
  return [scopesIn(runs[0]), scopesIn(runs[1])];
}

/** For each row of the new log, the row of the old one that has its id, task and step, or -1. */
function twinsOf(runs: Both<Run>, tasks: SharedNames): Int32Array {
  const ids = sharedNames(runs, ({ columns }) => [columns.id]).numbers;
  const scopes = scopesOf(runs);
  const hasTasks = runs.every(({ columns }) => columns.task.exists);
  const mask = 2 ** Math.ceil(Math.log2(2 * runs[0].rollouts.length + 2)) - 1;
  const slots = new Int32Array(mask + 1).fill(-1);
  /** The slot of the old row with the same keys, or the free slot where it would be. */
  const slotOf = (side: 0 | 1, row: number): number => {
    const [id, task, scope] = [ids[side][row]!, hasTasks ? tasks.numbers[side][row]! : 0, scopes[side][row]!];
    const hash = Math.imul(id, 0x9e3779b1) ^ Math.imul(task, 0x85ebca6b) ^ Math.imul(scope, 0xc2b2ae35);
    for (let slot = (hash ^ (hash >>> 15)) & mask; ; slot = (slot + 1) & mask) {
      const old = slots[slot]!;
      if (old < 0) return slot;
      if (ids[0][old] === id && scopes[0][old] === scope && (!hasTasks || tasks.numbers[0][old] === task)) return slot;
    }
  };
  const isShared = new Uint8Array(runs[0].records);
  for (const row of runs[0].rollouts) {
    if (!runs[0].columns.isNamed.at(row)) continue;
    const slot = slotOf(0, row);
    if (slots[slot]! < 0) slots[slot] = row;
    else isShared[slots[slot]!] = 1;
  }
  const twins = new Int32Array(runs[1].records).fill(-1);
  const uses = new Int32Array(runs[0].records);
  for (const row of runs[1].rollouts) {
    const old = runs[1].columns.isNamed.at(row) ? slots[slotOf(1, row)]! : -1;
    twins[row] = old;
    if (old >= 0 && uses[old]!++ > 0) isShared[old] = 1;
  }
  // Keys that several rollouts of one log have would pair them by the order of the records.
  return twins.map((old) => (old >= 0 && isShared[old] ? -1 : old));
}

/**
 * The twins of the new log's rows, if both logs grade the same rollouts: most ids of the smaller log are in the other.
 * Two policies can number their rollouts alike, so where the text is logged, most twins must have the same.
 */
export function pairedById(runs: Both<Run>, tasks: SharedNames): Int32Array | undefined {
  if (!runs.every(({ columns }) => columns.isNamed.exists)) return undefined;
  const twins = twinsOf(runs, tasks);
  const [oldText, newText] = [runs[0].columns.textHash, runs[1].columns.textHash];
  let [paired, rewritten] = [0, 0];
  for (let row = 0; row < twins.length; row++) {
    const old = twins[row]!;
    if (old < 0) continue;
    paired++;
    if (oldText.has(old) && newText.has(row) && oldText.at(old) !== newText.at(row)) rewritten++;
  }
  const smaller = Math.min(...runs.map(({ rollouts }) => rollouts.length));
  return 2 * paired > smaller && 2 * rewritten <= paired ? twins : undefined;
}
