// Does partial credit point toward success? This compares the groups of one task, from other steps or runs.
import type { Block } from "../../run/block.js";
import { sortByBucket } from "../../run/grouping.js";
import type { Run } from "../../run/run.js";
import { ClusteredRatio } from "../measure/clustered-ratio.js";
import { concordanceIn } from "./concordance.js";

/** For each group of two or more with a failure: its task, its success rate and its failures' mean reward. */
export interface Credits {
  readonly tasks: number[];
  readonly rates: number[];
  readonly credits: number[];
}

export function noteCredits(block: Block, { tasks, rates, credits }: Credits): void {
  const { run, size, successes, failures } = block;
  const { starts, reward, isFailure } = block.scored;
  for (let group = 0; run.tasksRecur && group < block.groupCount; group++) {
    const task = run.columns.task.numberAt(block.firstRow(group));
    if (size[group]! < 2 || failures[group] === 0 || task === 0) continue;
    let credit = 0;
    for (let at = starts[group]!; at < starts[group + 1]!; at++) credit += isFailure[at]! * reward[at]!;
    tasks.push(task);
    rates.push(successes[group]! / (successes[group]! + failures[group]!));
    credits.push(credit / failures[group]!);
  }
}

/** Task by task: the pairs of groups in which credit and success agree, among those in which both differ. */
export function creditAgreement({ columns }: Run, parts: readonly Credits[]): ClusteredRatio {
  const joined = (key: keyof Credits): number[] => ([] as number[]).concat(...parts.map((part) => part[key]));
  // Tasks are numbered again as they come, so that the order of summing does not depend on threads.
  const numbers = new Int32Array(columns.task.texts.count);
  let count = 0;
  const tasks = joined("tasks").map((task) => (numbers[task] ||= ++count));
  const { order, ends } = sortByBucket(Int32Array.from(tasks), count + 1);
  const [rates, credits] = [joined("rates"), joined("credits")].map((values) =>
    Float64Array.from(order).map((at) => values[at]!),
  );
  const share = new ClusteredRatio();
  for (let task = 1; task <= count; task++) {
    const { agreeing, opposed } = concordanceIn(rates!, credits!, ends[task - 1]!, ends[task]!);
    share.add(agreeing, agreeing + opposed);
  }
  return share;
}
