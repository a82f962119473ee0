import { sharedArray } from "../store/data.js";
import { Texts } from "../store/texts.js";
import type { DuplicateFinder } from "./duplicates.js";
import type { RolloutColumns } from "./rollout-columns.js";

/** Group `g` is the rows `order[starts[g]]` up to `order[starts[g + 1]]`, in input order, each rollout once. */
export interface Grouping {
  readonly count: number;
  readonly order: Int32Array;
  readonly starts: Int32Array;
  /** 1 for a chunk or copy of a rollout that another row stands for. */
  readonly isCopy: Uint8Array;
}

/** A number below `count` for each row's group, else its task; 0 for neither. */
function keysOf({ task, group }: RolloutColumns): { count: number; at(row: number): number } {
  if (!group.exists) return { count: task.texts.count, at: (row) => task.numberAt(row) };
  let ofTasks: Int32Array | undefined;
  // A task stands in for the group of the same name.
  const taskAsGroup = (row: number): number => {
    if (!ofTasks) {
      const names = new Texts();
      names.internAll(group.texts.data());
      ofTasks = names.internAll(task.texts.data());
    }
    return ofTasks[task.numberAt(row)]!;
  };
  return { count: group.texts.count + task.texts.count, at: (row) => group.numberAt(row) || taskAsGroup(row) };
}

/** Where each segment starts, and where the last ends. A segment is consecutive rows of one run, step, group and task. */
function segmentsOf({ run, step, group, task }: RolloutColumns, rows: number): Int32Array {
  const isStart = new Uint8Array(rows + 1);
  for (const { values } of [run, group, task]) markChanges(values, isStart);
  for (let row = 1; row < step.values.length; row++)
    if (!Object.is(step.values[row], step.values[row - 1])) isStart[row] = 1;
  // Room that is never written costs no memory.
  const starts = new Int32Array(rows + 1);
  let count = 0;
  for (let row = 1; row < rows; row++) if (isStart[row] === 1) starts[++count] = row;
  if (rows > 0) starts[++count] = rows;
  return starts.subarray(0, count + 1);
}

function markChanges(values: Int32Array, isStart: Uint8Array): void {
  for (let row = 1; row < values.length; row++) if (values[row] !== values[row - 1]) isStart[row] = 1;
}

/** Numbers the segments' (run, step, group or task) triples by first appearance. */
function numberBuckets(columns: RolloutColumns, segments: Int32Array): { bucketOf: Int32Array; buckets: number } {
  const { run, step } = columns;
  const keys = keysOf(columns);
  const bucketOf = new Int32Array(segments.length - 1);
  // A scope is a run and a step. Logs in step order need only each key's latest scope, and its bucket there plus 1.
  const latest = new Int32Array(keys.count);
  const latestScope = new Int32Array(keys.count);
  const earlier = new Map<number, number>();
  const steps = new Map<number, number>();
  const scopes = new Map<number, number>();
  let buckets = 0;
  let scope = -1;
  let lastRun = -1;
  let lastStep = 0;
  for (let segment = 0; segment < bucketOf.length; segment++) {
    const row = segments[segment]!;
    const rowRun = run.numberAt(row);
    const rowStep = step.has(row) ? step.at(row) : Infinity;
    if (rowRun !== lastRun || rowStep !== lastStep) {
      scope = numberOf(scopes, numberOf(steps, rowStep) * run.texts.count + rowRun);
      lastRun = rowRun;
      lastStep = rowStep;
    }
    const key = keys.at(row);
    if (latest[key] === 0) latest[key] = ++buckets;
    else if (latestScope[key] !== scope) {
      earlier.set(latestScope[key]! * keys.count + key, latest[key]!);
      latest[key] = earlier.get(scope * keys.count + key) ?? ++buckets;
    }
    latestScope[key] = scope;
    bucketOf[segment] = latest[key]! - 1;
  }
  return { bucketOf, buckets };
}

function numberOf(numbers: Map<number, number>, key: number): number {
  return numbers.get(key) ?? numbers.set(key, numbers.size).size - 1;
}

/** A counting sort of the positions in `bucketOf`. Bucket `b` is `order` from `ends[b - 1]` up to `ends[b]`. */
export function sortByBucket(bucketOf: Int32Array, buckets: number): { order: Int32Array; ends: Int32Array } {
  const order = new Int32Array(bucketOf.length);
  const ends = new Int32Array(buckets + 1);
  for (let row = 0; row < bucketOf.length; row++) ends[bucketOf[row]! + 1]!++;
  for (let bucket = 0; bucket < buckets; bucket++) ends[bucket + 1]! += ends[bucket]!;
  for (let row = 0; row < bucketOf.length; row++) order[ends[bucketOf[row]!]!++] = row;
  return { order, ends };
}

/** Closes up the rows of `order` that are no copies, and returns where they end. */
function withoutCopies(order: Int32Array, from: number, to: number, isCopy: Uint8Array): number {
  let end = from;
  for (let at = from; at < to; at++) if (isCopy[order[at]!] === 0) order[end++] = order[at]!;
  return end;
}

export function groupRows(columns: RolloutColumns, rows: number, duplicates: DuplicateFinder): Grouping {
  const segments = segmentsOf(columns, rows);
  const { bucketOf, buckets } = numberBuckets(columns, segments);
  const { order: inBuckets, ends } = sortByBucket(bucketOf, buckets);
  const { task, group } = columns;
  const { isCopy } = duplicates;
  const order = sharedArray(Int32Array, rows);
  const starts = sharedArray(Int32Array, rows + 1);
  let count = 0;
  for (let bucket = 0, next = 0; bucket < buckets; bucket++) {
    const from = starts[count]!;
    let to = from;
    for (; next < ends[bucket]!; next++)
      for (let row = segments[inBuckets[next]!]!, end = segments[inBuckets[next]! + 1]!; row < end; row++)
        order[to++] = row;
    // Only whole steps have been marked so far.
    if (isCopy[order[from]!] === 1) continue;
    if (duplicates.mark(order, from, to)) to = withoutCopies(order, from, to, isCopy);
    const isAlone = task.numberAt(order[from]!) === 0 && group.numberAt(order[from]!) === 0;
    for (let end = isAlone ? from + 1 : to; end <= to; end++) starts[++count] = end;
  }
  return { count, order: order.subarray(0, starts[count]), starts: starts.subarray(0, count + 1), isCopy };
}
