import type { Block, Sum } from "../../run/block.js";
import { inversions, ties } from "../../run/pairs.js";
import type { Run } from "../../run/run.js";
import type { Labels } from "../../store/readers.js";
import { labelDimension } from "../measure/dimension.js";
import { forEachKey, Tallier, type Tallies } from "../measure/tallies.js";
import { failures, groups, groupsWithSignal, having, rewards, rollouts, scored, successes } from "../metrics/sums.js";
import { Gaps, isBroken } from "./broken.js";
import { flakyTexts, textsWithBothOutcomes } from "./flaky.js";
import { indexByTask } from "./task-index.js";
import type { TaskRow, TaskStatus } from "./task-report.js";

export const FEWEST_OUTCOMES = 3;

type Counted =
  | "rollouts"
  | "successes"
  | "failures"
  | "groups"
  | "groups_with_signal"
  | "inversions"
  | "ties"
  | "ungraded"
  | "flaky_texts";

/** What the groups of one task add up to. A group that spans tasks counts as one group of each, as in a breakdown. */
export interface Task extends Pick<TaskRow, Counted | "status"> {
  /** Of its name. */
  readonly number: number;
  /** Its first. */
  readonly row: number;
  /** The group that is all of it, or -1 where tasks recur. */
  readonly group: number;
  readonly scored: number;
  /** Less the run's `origin` for each scored rollout. */
  readonly reward: number;
}

const ungraded: Sum = ({ run, all: { rows, groupOf } }, into) => {
  const gaps = new Gaps(run);
  if (gaps.exist) for (let at = 0; at < rows.length; at++) if (gaps.lacks(rows[at]!) === 1) into[groupOf[at]!]!++;
};

/** A task's outcomes count whether or not the spec could score them. */
function ofAll(outcome: boolean, ofScored: Sum): Sum {
  const counted = having(({ success }) => success, outcome);
  return (block, into) => (block.run.columns.unscored.exists ? counted : ofScored)(block, into);
}

const SUMS = [
  rollouts,
  ofAll(true, successes),
  ofAll(false, failures),
  groups,
  groupsWithSignal,
  inversions,
  ties,
  ungraded,
  scored,
  rewards,
];

export function taskTallier(run: Run, names: Labels): Tallier {
  return new Tallier(SUMS, labelDimension(run, names));
}

export function isNeverSolved(passed: number, failed: number): boolean {
  return passed === 0 && failed >= FEWEST_OUTCOMES;
}

function statusOf(task: Pick<Task, Counted>): TaskStatus {
  if (isBroken(task.ungraded, task.rollouts)) return "broken";
  if (task.flaky_texts > 0) return "flaky";
  if (task.inversions + task.ties > 0) return "misranked";
  if (isNeverSolved(task.successes, task.failures)) return "never_solved";
  return task.failures === 0 && task.successes >= FEWEST_OUTCOMES ? "always_solved" : "ok";
}

/** From the totals of `SUMS`, each at the position `at`. */
function taskOf(
  number: number,
  row: number,
  group: number,
  totals: readonly Float64Array[],
  at: number,
  flaky: number,
): Task {
  // As whole numbers, the counts need no memory of their own.
  const count = (position: number): number => totals[position]![at]! | 0;
  const task = {
    number,
    row,
    group,
    rollouts: count(0),
    successes: count(1),
    failures: count(2),
    groups: count(3),
    groups_with_signal: count(4),
    inversions: totals[5]![at]!,
    ties: totals[6]![at]!,
    ungraded: count(7),
    scored: count(8),
    reward: totals[9]![at]!,
    flaky_texts: flaky | 0,
    status: "ok" as TaskStatus,
  };
  task.status = statusOf(task);
  return task;
}

/** For a run whose tasks do not recur, so that each group is a whole task. */
export function forEachTaskIn(block: Block, visit: (task: Task) => void): void {
  const { run } = block;
  const flaky = block.of(flakyTexts);
  const totals = Array.from(SUMS, (sum) => block.of(sum));
  for (let group = 0; group < block.groupCount; group++) {
    const row = block.firstRow(group);
    const number = run.columns.task.numberAt(row);
    if (number !== 0) visit(taskOf(number, row, block.firstGroup + group, totals, group, flaky[group]!));
  }
}

/** The tasks of a run, over all its runs and steps. */
export class Tasks {
  readonly run: Run;
  readonly names: Labels;
  readonly gaps: Gaps;

  constructor(run: Run, names: Labels) {
    this.run = run;
    this.names = names;
    this.gaps = new Gaps(run);
  }

  /** Where tasks recur, the first call sorts all rollouts by task. */
  rowsOf({ number, group }: Pick<Task, "number" | "group">): Int32Array {
    return group < 0 ? indexByTask(this.run, this.names)(number) : this.run.rowsOf(group);
  }

  /** It uses up the tallies. */
  forEach(parts: readonly Tallies[], visit: (task: Task) => void): void {
    const { run } = this;
    forEachKey(parts, SUMS, this.names.texts.count, ({ keys, rows, totals }, slot) => {
      const number = keys[slot]!;
      const row = rows[slot]!;
      if (number === 0) return;
      const flaky = run.columns.textHash.exists
        ? textsWithBothOutcomes(run, this.rowsOf({ number, group: -1 })).length
        : 0;
      visit(taskOf(number, row, -1, totals, slot, flaky));
    });
  }
}
