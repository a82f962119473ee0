import { DuplicateFinder } from "./duplicates.js";
import { Fact } from "./marks.js";
import type { Rows } from "./rows.js";
import type { Scores } from "./scores.js";

/** Group `g` is the rows `order[starts[g]]` up to `order[starts[g + 1]]`, in input order, each rollout once. */
export interface Groups {
  readonly count: number;
  readonly order: Int32Array;
  readonly starts: Int32Array;
}

export function rowsOf({ order, starts }: Groups, group: number): Int32Array {
  return order.subarray(starts[group], starts[group + 1]);
}

/** Numbers the (run, step, group or task) triples by first appearance. */
function numberBuckets({ count, facts, task, group, run, step }: Rows): { bucketOf: Int32Array; buckets: number } {
  const keyCount = task.texts.count;
  const bucketOf = new Int32Array(count);
  // A key's latest bucket, plus 1, and that bucket's scope. Logs in step order need nothing else.
  const latest = new Int32Array(keyCount);
  const latestScope = new Int32Array(keyCount);
  const earlier = new Map<number, number>();
  const steps = new Map<number, number>();
  const scopes = new Map<number, number>();
  const [tasks, groups, runs] = [task.numbers, group.exists ? group.numbers : task.numbers, run.numbers];
  let buckets = 0;
  let scope = -1;
  let lastRun = -1;
  let lastStep = 0;
  for (let row = 0; row < count; row++) {
    const rowRun = run.exists ? runs[row]! : 0;
    const rowStep = facts[row]! & Fact.HasStep ? step[row]! : Infinity;
    if (rowRun !== lastRun || rowStep !== lastStep) {
      scope = numberOf(scopes, numberOf(steps, rowStep) * run.texts.count + rowRun);
      lastRun = rowRun;
      lastStep = rowStep;
    }
    const key = groups[row] || tasks[row]!;
    if (latest[key] === 0) latest[key] = ++buckets;
    else if (latestScope[key] !== scope) {
      earlier.set(latestScope[key]! * keyCount + key, latest[key]!);
      latest[key] = earlier.get(scope * keyCount + key) ?? ++buckets;
    }
    latestScope[key] = scope;
    bucketOf[row] = latest[key]! - 1;
  }
  return { bucketOf, buckets };
}

function numberOf(numbers: Map<number, number>, key: number): number {
  return numbers.get(key) ?? numbers.set(key, numbers.size).size - 1;
}

/** A counting sort. Returns where each bucket ends. */
function sortByBucket(bucketOf: Int32Array, buckets: number, order: Int32Array): Int32Array {
  const cursors = new Int32Array(buckets + 1);
  for (let row = 0; row < bucketOf.length; row++) cursors[bucketOf[row]! + 1]!++;
  for (let bucket = 0; bucket < buckets; bucket++) cursors[bucket + 1]! += cursors[bucket]!;
  for (let row = 0; row < bucketOf.length; row++) order[cursors[bucketOf[row]!]!++] = row;
  return cursors;
}

export function groupRows(rows: Rows, scores: readonly Scores[]): Groups {
  const { bucketOf, buckets } = numberBuckets(rows);
  const order = new Int32Array(rows.count);
  const ends = sortByBucket(bucketOf, buckets, order);
  const duplicates = new DuplicateFinder(rows, scores);
  const { facts, task, group } = rows;
  const starts = new Int32Array(rows.count + 1);
  let count = 0;
  let kept = 0;
  for (let bucket = 0, from = 0; bucket < buckets; from = ends[bucket++]!) {
    const to = ends[bucket]!;
    if (rows.id.exists) duplicates.mark(order, from, to);
    const isAlone = task.numbers[order[from]!] === 0 && group.numbers[order[from]!] === 0;
    for (let at = from; at < to; at++) {
      if (facts[order[at]!]! & Fact.Duplicate) continue;
      order[kept++] = order[at]!;
      if (isAlone) starts[++count] = kept;
    }
    if (!isAlone) starts[++count] = kept;
  }
  return { count, order: order.subarray(0, kept), starts };
}
