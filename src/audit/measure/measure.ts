import type { Ledger } from "../../ledger/ledger.js";
import { Fact } from "../../ledger/marks.js";
import type { Scores } from "../../ledger/scores.js";
import { type AuditSettings, GroupMeter } from "./group-meter.js";
import { type Intervals, TaskClusters } from "./intervals.js";
import { Sum, Tally } from "./tally.js";
import { Worst } from "./worst.js";

/** The outcome of one pass over the groups. */
export interface Measurement {
  readonly meter: GroupMeter;
  readonly total: Tally;
  /** By the label's number. */
  readonly byFamily: Map<number, Tally>;
  readonly byTask: Map<number, Tally>;
  readonly byStep: Map<number, Tally>;
  readonly intervals: Intervals;
  readonly leastReward: number;
  readonly mostReward: number;
  /** Groups. */
  readonly worst: Record<"margin" | "inversions" | "ties" | "topPick" | "advantage" | "noise" | "majority", Worst>;
}

function tallyFor(tallies: Map<number, Tally>, key: number): Tally {
  let tally = tallies.get(key);
  if (!tally) {
    tally = new Tally();
    tallies.set(key, tally);
  }
  return tally;
}

/** The label that all the rows share, or -1. */
function sharedLabel(labels: Int32Array, order: Int32Array, from: number, to: number): number {
  const first = labels[order[from]!]!;
  for (let at = from + 1; at < to; at++) if (labels[order[at]!] !== first) return -1;
  return first;
}

/** A group that spans labels counts, under each, as a group of that label's rollouts alone. */
function addInParts(tallies: Map<number, Tally>, labels: Int32Array, members: Int32Array, meter: GroupMeter): void {
  const sorted = members.toSorted((a, b) => labels[a]! - labels[b]! || a - b);
  for (let from = 0, to = 1; from < sorted.length; to++) {
    if (to < sorted.length && labels[sorted[to]!] === labels[sorted[from]!]) continue;
    tallyFor(tallies, labels[sorted[from]!]!).add(meter.measure(sorted, from, to));
    from = to;
  }
}

export function measure(
  { rows, groups }: Ledger,
  scores: Scores,
  settings: AuditSettings,
  perTask: boolean,
): Measurement {
  const meter = new GroupMeter(rows, scores, settings);
  const { order, starts } = groups;
  const total = new Tally();
  const [byFamily, byTask, byStep] = [new Map<number, Tally>(), new Map<number, Tally>(), new Map<number, Tally>()];
  const clusters = new TaskClusters(rows.task.texts.count);
  const worst: Measurement["worst"] = {
    ...{ margin: new Worst(), inversions: new Worst(), ties: new Worst(), topPick: new Worst() },
    ...{ advantage: new Worst(), noise: new Worst(), majority: new Worst() },
  };
  let leastReward = Infinity;
  let mostReward = -Infinity;
  const measureGroup = (group: number): void => {
    const from = starts[group]!;
    const to = starts[group + 1]!;
    const first = order[from]!;
    const tally = meter.measure(order, from, to);
    if (tally.sums[Sum.Scored] === 0) return;
    leastReward = Math.min(leastReward, meter.least);
    mostReward = Math.max(mostReward, meter.most);
    total.add(tally);
    noteWorst(worst, group, tally, meter);
    if (rows.facts[first]! & Fact.HasStep) tallyFor(byStep, rows.step[first]!).add(tally);
    const task = rows.group.exists ? sharedLabel(rows.task.numbers, order, from, to) : rows.task.numbers[first]!;
    const family = rows.family.exists ? sharedLabel(rows.family.numbers, order, from, to) : undefined;
    clusters.add(task > 0 ? task : rows.group.numbers[first]!, tally);
    if (family !== undefined && family >= 0) tallyFor(byFamily, family).add(tally);
    if (perTask && task >= 0) tallyFor(byTask, task).add(tally);
    if (family === -1) addInParts(byFamily, rows.family.numbers, order.subarray(from, to), meter);
    if (perTask && task === -1) addInParts(byTask, rows.task.numbers, order.subarray(from, to), meter);
  };
  for (let group = 0; group < groups.count; group++) measureGroup(group);
  return { meter, total, byFamily, byTask, byStep, intervals: clusters.finish(), leastReward, mostReward, worst };
}

function noteWorst(worst: Measurement["worst"], group: number, { sums, minMargin }: Tally, meter: GroupMeter): void {
  if (sums[Sum.Pairs]! > 0) worst.margin.offer(group, -minMargin);
  if (sums[Sum.Inversions]! > 0) worst.inversions.offer(group, -minMargin);
  if (sums[Sum.Ties]! > 0) worst.ties.offer(group, sums[Sum.Ties]!);
  if (sums[Sum.TopPickFailures]! > 0) worst.topPick.offer(group, sums[Sum.TopPickFailures]! - minMargin);
  if (sums[Sum.FailureAdvantage]! > 0) worst.advantage.offer(group, sums[Sum.FailureAdvantage]!);
  if (sums[Sum.NoisyGroups]! > 0) worst.noise.offer(group, meter.least - meter.most);
  if (sums[Sum.WrongMajorities]! > 0) worst.majority.offer(group, sums[Sum.Successes]!);
}
