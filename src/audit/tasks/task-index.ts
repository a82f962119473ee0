import { ensured } from "../../rollout/collections.js";
import { sortByBucket } from "../../run/grouping.js";
import { oncePerRun, type Run } from "../../run/run.js";
import type { Labels } from "../../store/readers.js";

type Index = (task: number) => Int32Array;

const indexesOf = oncePerRun(() => new Map<Labels, Index>());

/** Returns what gives the rows of a task over all runs and steps, by its number. Number 0 has those without a task. */
export function indexByTask(run: Run, tasks: Labels): Index {
  return ensured(indexesOf(run), tasks, () => sortedByTask(run, tasks));
}

function sortedByTask({ rollouts }: Run, tasks: Labels): Index {
  // Loops, since `map` on millions of rows takes several times as long.
  const taskOf = new Int32Array(rollouts.length);
  for (let at = 0; at < taskOf.length; at++) taskOf[at] = tasks.numberAt(rollouts[at]!);
  const { order: rows, ends } = sortByBucket(taskOf, tasks.texts.count);
  for (let at = 0; at < rows.length; at++) rows[at] = rollouts[rows[at]!]!;
  return (task) => rows.subarray(task === 0 ? 0 : ends[task - 1], ends[task]);
}

export function* rowsByTask(run: Run, tasks: Labels): Generator<[task: number, rows: Int32Array]> {
  const rowsOf = indexByTask(run, tasks);
  for (let task = 0; task < tasks.texts.count; task++) {
    const rows = rowsOf(task);
    if (rows.length > 0) yield [task, rows];
  }
}

/** In no set order. Where no task recurs, its group has all its rows, so nothing need be sorted. */
export function* rowsOfNamedTasks(run: Run): Generator<[task: number, rows: Int32Array]> {
  const { task: names } = run.columns;
  for (let at = 0; at < (run.tasksRecur ? names.texts.count : run.groupCount); at++) {
    const rows = run.tasksRecur ? indexByTask(run, names)(at) : run.rowsOf(at);
    const task = rows.length === 0 ? 0 : names.numberAt(rows[0]!);
    if (task !== 0) yield [task, rows];
  }
}

export function countOf(rows: Int32Array, holds: (row: number) => boolean): number {
  let count = 0;
  for (let at = 0; at < rows.length; at++) if (holds(rows[at]!)) count++;
  return count;
}
