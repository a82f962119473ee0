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
  readonly tasksRecur: boolean;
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

/** For each segment, a number for its scope: its run and step. */
function numberScopes({ run, step }: RolloutColumns, segments: Int32Array): { scopeOf: Int32Array; scopes: number } {
  const scopeOf = new Int32Array(segments.length - 1);
  const [steps, scopes] = [new Map<number, number>(), new Map<number, number>()];
  for (let segment = 0; (run.exists || step.exists) && segment < scopeOf.length; segment++) {
    const row = segments[segment]!;
    scopeOf[segment] = numberOf(scopes, numberOf(steps, step.at(row)) * run.texts.count + run.numberAt(row));
  }
  return { scopeOf, scopes: Math.max(1, scopes.size) };
}

/** For each segment, the first one of the same run, step, and group or task; and whether a key has several scopes. */
function firstsAlike(columns: RolloutColumns, segments: Int32Array): { firsts: Int32Array; keysRecur: boolean } {
  const keys = keysOf(columns);
  const { scopeOf, scopes } = numberScopes(columns, segments);
  const order = scopes > 1 ? sortByBucket(scopeOf, scopes).order : undefined;
  const firsts = new Int32Array(scopeOf.length);
  // Scope by scope, so that only the latest segment of each key matters.
  const latest = new Int32Array(keys.count).fill(-1);
  let keysRecur = false;
  for (let at = 0; at < firsts.length; at++) {
    const segment = order ? order[at]! : at;
    const key = keys.at(segments[segment]!);
    const isInOtherScope = latest[key]! >= 0 && scopeOf[latest[key]!] !== scopeOf[segment];
    if (latest[key]! < 0 || isInOtherScope) latest[key] = segment;
    keysRecur ||= isInOtherScope;
    firsts[segment] = latest[key]!;
  }
  return { firsts, keysRecur };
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
  const buckets = segments.length - 1;
  const { firsts, keysRecur } = firstsAlike(columns, segments);
  const { order: inBuckets, ends } = sortByBucket(firsts, buckets);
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
    // A repeated step is marked already, as a whole.
    if (to === from || isCopy[order[from]!] === 1) continue;
    if (duplicates.mark(order, from, to)) to = withoutCopies(order, from, to, isCopy);
    const isAlone = task.numberAt(order[from]!) === 0 && group.numberAt(order[from]!) === 0;
    for (let end = isAlone ? from + 1 : to; end <= to; end++) starts[++count] = end;
  }
  const tasksRecur = group.exists || keysRecur;
  return { count, order: order.subarray(0, starts[count]), starts: starts.subarray(0, count + 1), isCopy, tasksRecur };
}
