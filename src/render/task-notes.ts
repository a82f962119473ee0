// What is wrong with a task, in words that every format shares.
import { givesNoSignal, type TaskReport, type TaskRow, type TaskStatus } from "../audit/tasks/task-report.js";
import { groupedBy } from "../rollout/collections.js";
import { counted, decimal, integer } from "../rollout/wording.js";
import { orNone } from "./figures.js";
import { type Grid, gridOf, outOf } from "./grids.js";

/** The summary in a report of `score` has no checks. */
type Row = Omit<TaskRow, "checks_never_passed" | "flaky_checks"> & Partial<TaskRow>;

const LIKELY_REASONS = new Map([
  ["no report", "no report: the tests may never have started"],
  ["no outcome", "no outcome: the grader may have crashed, or never run"],
]);

export function causeOf({ cause, verifier_output }: Row): string {
  return verifier_output ?? LIKELY_REASONS.get(cause!) ?? cause!;
}

function checkList(checks: readonly string[]): string {
  const first = checks[0]!.split("::").at(-1)!;
  return checks.length > 1 ? `${first} +${checks.length - 1}` : first;
}

const NOTES: Record<TaskStatus, (row: Row) => string> = {
  broken: (row) => `${row.ungraded}/${row.rollouts} ungraded: ${causeOf(row)}`,
  flaky: ({ flaky_checks: checks = [], flaky_texts }) =>
    checks.length > 0 ? `differs: ${checkList(checks)}` : `${counted(flaky_texts, "text")} with both outcomes`,
  misranked: ({ inversions, ties }) => `${counted(inversions, "inversion")}, ${counted(ties, "tie")}`,
  never_solved: ({ cause, checks_never_passed: checks = [] }) =>
    cause ?? (checks.length > 0 ? `never passes ${checkList(checks)}` : ""),
  always_solved: () => "",
  ok: () => "",
};

/** Why the task has its status, where there is more to say. */
export function noteOn(row: Row): string {
  return NOTES[row.status](row);
}

function statusOf(row: Row): string {
  const isIdle = givesNoSignal(row) && row.status !== "broken";
  const why = [noteOn(row), isIdle && "teaches nothing"].filter(Boolean).join("; ");
  return [row.status.replace("_", " "), why].filter(Boolean).join(", ");
}

export function taskGrid(rows: readonly Row[]): Grid {
  const grid = gridOf(rows, [
    { head: "task", cell: ({ task, prompt }) => (prompt ? `${task} ${prompt}` : task) },
    {
      head: "solved",
      cell: ({ successes, failures }) =>
        successes + failures > 0 ? `${integer(successes)} of ${integer(successes + failures)}` : "",
    },
    { head: "reward", cell: ({ mean_reward }) => orNone(mean_reward, decimal) },
    { head: "status", isWords: true, cell: statusOf },
  ]);
  const isUnsaid = rows.some(({ cause, verifier_output }) => cause?.startsWith("no ") && !verifier_output);
  const hint =
    "Where the log keeps what a verifier printed, its last line is the cause: on the terminal of `tasks`, or in a report under `--show-text`.";
  return isUnsaid && rows.every(({ verifier_output }) => !verifier_output) ? { ...grid, notes: [hint] } : grid;
}

const ADVICE: Record<TaskStatus, string> = {
  broken: "Half or more of the rollouts went ungraded. Repair the verifier or the environment.",
  flaky: "The same generated text both succeeds and fails. Repair the checks that differ.",
  misranked: "A failure is paid as much as a success, or more. Repair the reward.",
  never_solved: "Check that these can be solved, or drop them.",
  always_solved: "Drop these, unless the reward ranks their successes usefully.",
  ok: "Nothing stands out, or there are too few outcomes to tell.",
};

interface TaskSection {
  readonly status: TaskStatus;
  readonly title: string;
  readonly advice: string;
  readonly grid: Grid;
}

/** For a saved report: a table of up to `most` rows for each status that some task has, the gravest first. */
export function taskSections({ tasks }: TaskReport, most: number): TaskSection[] {
  return [...groupedBy(tasks, ({ status }) => status)].map(([status, rows]) => ({
    status,
    title: `${integer(rows.length)} ${status.replace("_", " ")}`,
    advice: ADVICE[status],
    grid: outOf(taskGrid(rows.slice(0, most)), rows.length, "worst", "tasks --out FILE.csv"),
  }));
}

/** What the statuses rest on. */
export function taskFacts({ spec, input, where }: TaskReport): string[] {
  return [
    `spec ${spec.name}`,
    where !== undefined && `where ${where}`,
    counted(input.rollouts, "rollout"),
    input.without_task > 0 && `${integer(input.without_task)} in no ${input.named_by}`,
    input.has_outcomes ? !input.has_text && "no text logged: flakiness untested" : "name an outcome with --success",
  ].filter((part) => part !== false);
}
