import { AuditError } from "../../rollout/errors.js";
import type { Run } from "../../run/run.js";
import { advantagesOf } from "../describe.js";
import { type MeanChange, meanChange } from "./mean-change.js";
import { type Both, pairedById, type SharedNames, sharedNames } from "./pairing.js";
import { type SliceChange, Slices } from "./slices.js";

export interface Changes {
  readonly paired_by: "id" | "task";
  /** These three count rollouts by id, and tasks by task. */
  readonly paired: number;
  readonly only_old: number;
  readonly only_new: number;
  readonly success_change: MeanChange;
  readonly reward_change: MeanChange;
  /** Failures that became successes, and the reverse. Null unless paired by id, as is `advantage_flips`. */
  readonly gained: number | null;
  readonly lost: number | null;
  /** Rollouts that one log pushes up and the other down. */
  readonly advantage_flips: number | null;
  /** Paired rollouts, or those of paired tasks, that lack an outcome or a reward. A grader that crashes shows here. */
  readonly old_ungraded: number;
  readonly new_ungraded: number;
  readonly families_only_old: string[];
  readonly families_only_new: string[];
  /** The greatest change first. */
  readonly tasks: (SliceChange & { readonly task: string })[];
  readonly families: (SliceChange & { readonly family: string })[];
}

type Counts = Pick<Changes, "paired_by" | "paired" | "only_old" | "only_new" | "gained" | "lost" | "advantage_flips">;

/** The two logs, with their tasks and families numbered alike. */
interface Logs {
  readonly runs: Both<Run>;
  readonly tasks: SharedNames;
  readonly families: SharedNames;
}

interface Tallied {
  readonly counts: Counts;
  readonly byTask: Slices;
  readonly byFamily: Slices;
}

/** The same rollouts, graded twice. One without a task stands for a task of its own. */
function tallyById({ runs, tasks, families }: Logs, twins: Int32Array): Tallied {
  const [before, after] = runs;
  const taskOf = (row: number): number => tasks.numbers[1][row]! || tasks.numbers[0][twins[row]!]!;
  const rows = after.rollouts.filter((row) => twins[row]! >= 0);
  let nextKey = tasks.names.count;
  const byTask = new Slices(runs, nextKey + rows.filter((row) => taskOf(row) === 0).length);
  const byFamily = new Slices(runs, families.names.count);
  const advantages = runs.map(advantagesOf);
  let [judged, scored, gained, lost, flips] = [0, 0, 0, 0, 0];
  for (const row of rows) {
    const old = twins[row]!;
    const [was, is] = [before.columns.success.at(old), after.columns.success.at(row)];
    const [isJudged, isScored] = [was !== null && is !== null, before.isScored(old) && after.isScored(row)];
    const add = (slices: Slices, key: number): void => {
      slices.sides[0].add(key, old, isJudged, isScored);
      slices.sides[1].add(key, row, isJudged, isScored);
      if (isJudged && was !== is) (is ? slices.gained : slices.lost)[key]!++;
    };
    add(byTask, taskOf(row) || nextKey++);
    add(byFamily, families.numbers[1][row]! || families.numbers[0][old]!);
    if (isJudged) judged++;
    if (isScored) scored++;
    if (was === false && is) gained++;
    if (was && is === false) lost++;
    if (isScored && advantages[0]![old]! * advantages[1]![row]! < 0) flips++;
  }
  const counts: Counts = {
    paired_by: "id",
    paired: rows.length,
    only_old: before.rollouts.length - rows.length,
    only_new: after.rollouts.length - rows.length,
    gained: judged > 0 ? gained : null,
    lost: judged > 0 ? lost : null,
    advantage_flips: scored > 0 ? flips : null,
  };
  return { counts, byTask, byFamily };
}

/** Two policies on the same tasks. A family counts only those tasks, or a change of tasks would look like progress. */
function tallyByTask({ runs, tasks, families }: Logs): Tallied {
  const byTask = new Slices(runs, tasks.names.count);
  const byFamily = new Slices(runs, families.names.count);
  const familyOf = new Int32Array(tasks.names.count);
  const eachRollout = (visit: (side: 0 | 1, row: number, task: number) => void): void => {
    for (const side of [0, 1] as const)
      for (const row of runs[side].rollouts)
        if (tasks.numbers[side][row]! > 0) visit(side, row, tasks.numbers[side][row]!);
  };
  const add = (slices: Slices, key: number, side: 0 | 1, row: number): void =>
    slices.sides[side].add(key, row, runs[side].columns.success.at(row) !== null, runs[side].isScored(row));
  eachRollout((side, row, task) => {
    add(byTask, task, side, row);
    familyOf[task] ||= families.numbers[side][row]!;
  });
  eachRollout((side, row, task) => {
    if (byTask.isInBoth(task)) add(byFamily, families.numbers[side][row]! || familyOf[task]!, side, row);
  });
  const [inOld = 0, inNew = 0] = byTask.sides.map(({ rollouts }) => rollouts.filter((count) => count > 0).length);
  const paired = familyOf.filter((_, task) => byTask.isInBoth(task)).length;
  if (paired === 0) {
    throw new AuditError(
      "the two logs share neither most of their ids nor any task, so nothing can be paired. Name the task with --field task=PATH, or the rollout with --field id=PATH.",
    );
  }
  const counts: Counts = {
    paired_by: "task",
    paired,
    only_old: inOld - paired,
    only_new: inNew - paired,
    gained: null,
    lost: null,
    advantage_flips: null,
  };
  return { counts, byTask, byFamily };
}

/** The names that one log has and the other lacks, if the other has any. */
function onlyIn({ names, numbers }: SharedNames, side: 0 | 1): string[] {
  const [own, other] = [side, 1 - side].map((at) => {
    const isUsed = new Uint8Array(names.count);
    for (const number of numbers[at]!) isUsed[number] = 1;
    return isUsed.fill(0, 0, 1);
  });
  const missing = other!.includes(1) ? [...own!.keys()].filter((number) => own![number] && !other![number]) : [];
  return missing.map((number) => names.at(number)).sort();
}

/** What changed from one log to the other. `twins` gives, if they are paired by id, the old row of each new one. */
export function changesBetween(runs: Both<Run>): { changes: Changes; twins: Int32Array | undefined } {
  const tasks = sharedNames(runs, ({ columns }) => [columns.task, columns.group]);
  const logs = { runs, tasks, families: sharedNames(runs, ({ columns }) => [columns.family]) };
  const twins = pairedById(runs, tasks);
  const { counts, byTask, byFamily } = twins ? tallyById(logs, twins) : tallyByTask(logs);
  const changes = {
    ...counts,
    success_change: meanChange(byTask.differences("successRate"), 1),
    reward_change: meanChange(byTask.differences("meanReward")),
    old_ungraded: byTask.ungradedIn(0),
    new_ungraded: byTask.ungradedIn(1),
    families_only_old: onlyIn(logs.families, 0),
    families_only_new: onlyIn(logs.families, 1),
    tasks: byTask.listed("task", tasks, counts.gained !== null),
    families: byFamily.listed("family", logs.families, counts.gained !== null),
  };
  return { changes, twins };
}
