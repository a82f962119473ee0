import { sumOf } from "../../rollout/collections.js";
import { compareText } from "../../rollout/values.js";
import { counted, integer } from "../../rollout/wording.js";
import { blocksOf } from "../../run/block.js";
import type { Run } from "../../run/run.js";
import type { Tallies } from "../measure/tallies.js";
import { ratio } from "../metrics/measure.js";
import { usualError, type VerifierOutput } from "./broken.js";
import { type CheckTally, tallyChecks } from "./check-tallies.js";
import { textsWithBothOutcomes } from "./flaky.js";
import { noCounts, Shortlist, type Shortlisted, worseFirst } from "./shortlist.js";
import { countOf } from "./task-index.js";
import { givesNoSignal, TASK_STATUSES, type TaskReport, type TaskRow, type TaskSummary } from "./task-report.js";
import { FEWEST_OUTCOMES, isNeverSolved, type Task, Tasks, taskTallier } from "./task-sums.js";

const FEWEST_REPORTS = 3;
const NO_CHECKS: readonly string[] = Object.freeze([]);

function checksThat(run: Run, rows: Iterable<number>, holds: (tally: CheckTally) => boolean): string[] {
  return [...tallyChecks(run, rows, { withHygiene: true })].flatMap(([name, tally]) =>
    name !== "" && holds(tally) ? name : [],
  );
}

function sortedNames(names: string[]): readonly string[] {
  return names.length === 0 ? NO_CHECKS : [...new Set(names)].sort(compareText);
}

function rowOf(tasks: Tasks, task: Task, outputOf: VerifierOutput): TaskRow {
  const { run, gaps, names } = tasks;
  const { checks, taskText, error } = run.columns;
  const { number, status, rollouts, successes, failures } = task;
  const rows = (): Int32Array => tasks.rowsOf(task);
  const looksHard = error.exists && isNeverSolved(successes, failures);
  const cause = status === "broken" ? gaps.causeIn(rows(), outputOf) : looksHard ? usualError(run, rows()) : undefined;
  const meanReward = ratio(task.reward, task.scored);
  const neverPassed = checks.exists
    ? checksThat(run, rows(), ({ ran, passed }) => passed === 0 && ran >= FEWEST_REPORTS)
    : [];
  const flaky = checks.exists && task.flaky_texts > 0 ? textsWithBothOutcomes(run, rows()) : [];
  return {
    task: names.texts.at(number),
    status,
    rollouts,
    successes,
    failures,
    success_rate: ratio(successes, successes + failures),
    mean_reward: meanReward === null ? null : run.origin + meanReward,
    groups: task.groups,
    groups_with_signal: task.groups_with_signal,
    inversions: task.inversions,
    ties: task.ties,
    ungraded: task.ungraded,
    flaky_texts: task.flaky_texts,
    checks_never_passed: sortedNames(neverPassed),
    flaky_checks: sortedNames(
      flaky.flatMap((same) => checksThat(run, same, ({ ran, passed }) => passed > 0 && passed < ran)),
    ),
    cause: cause?.name ?? null,
    verifier_output: cause?.output,
    prompt: taskText.at(task.row) || undefined,
  };
}

function conclusionOf({ input, counts, tasks }: Pick<TaskReport, "input" | "counts" | "tasks">): string {
  const all = counted(tasks.length, input.named_by);
  const parts = TASK_STATUSES.filter((status) => status !== "ok" && counts[status] > 0).map(
    (status) => `${integer(counts[status])} ${status.replace("_", " ")}`,
  );
  if (!input.has_outcomes) {
    const hasGroups = tasks.some(({ groups }) => groups > 0);
    const signal = hasGroups ? `${integer(tasks.filter(givesNoSignal).length)} without a signal` : "none in a group";
    return `No outcome is known, so nothing shows which tasks are solved or misranked. Of ${all}: ${[...parts, signal].join(", ")}.`;
  }
  const thin = tasks.filter((row) => row.status === "ok" && row.successes + row.failures < FEWEST_OUTCOMES).length;
  const caveat = thin > 0 ? ` (${integer(thin)} of those with under ${FEWEST_OUTCOMES} known outcomes)` : "";
  return `${all}: ${[...parts, `${integer(counts.ok)} ok`].join(", ")}${caveat}.`;
}

/** A row for each task. The run must have kept its checks. */
export function auditTasks(run: Run, outputOf: VerifierOutput): TaskReport {
  const { columns, spec, rollouts } = run;
  const namedBy = columns.task.exists ? "task" : "group";
  const tallier = taskTallier(run, columns[namedBy]);
  for (const block of blocksOf(run)) tallier.addParts(block);
  const all = new Tasks(run, columns[namedBy]);
  const tasks: TaskRow[] = [];
  all.forEach([tallier.take()], (task) => {
    tasks.push(rowOf(all, task, outputOf));
  });
  tasks.sort((a, b) => worseFirst(a, b) || compareText(a.task, b.task));
  const counts = noCounts();
  for (const { status } of tasks) counts[status]++;
  const figures = {
    spec: { name: spec.name, hash: spec.hash },
    input: {
      rollouts: rollouts.length,
      without_task: countOf(rollouts, (row) => columns[namedBy].numberAt(row) === 0),
      named_by: namedBy,
      has_outcomes: columns.success.exists,
      has_text: columns.textHash.exists,
    },
    counts,
    tasks,
  } as const;
  return { schema_version: 1, conclusion: conclusionOf(figures), ...figures };
}

/** Completes what the pass over the groups found. */
export function shortlistOf(run: Run, whole: readonly Shortlisted[], recurring: readonly Tallies[]): Shortlisted {
  const shortlist = new Shortlist(run.columns.task);
  for (const part of whole) shortlist.absorb(part);
  new Tasks(run, run.columns.task).forEach(recurring, (task) => shortlist.add(task));
  return shortlist.take();
}

/** For the report of `score`: the counts, and rows without log text for the worst tasks. */
export function summariseTasks(run: Run, { counts, worst }: Shortlisted): TaskSummary {
  const tasks = new Tasks(run, run.columns.task);
  const rows = worst.map((task) => rowOf(tasks, task, () => undefined));
  return {
    total: sumOf(Object.values(counts), Number),
    counts,
    worst: rows.map(({ prompt, verifier_output, checks_never_passed, flaky_checks, ...row }) => row),
  };
}
