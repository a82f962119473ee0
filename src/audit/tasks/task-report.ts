/** The gravest first. A task has the first that fits. */
export const TASK_STATUSES = ["broken", "flaky", "misranked", "never_solved", "always_solved", "ok"] as const;
export type TaskStatus = (typeof TASK_STATUSES)[number];

/** One task, over all runs and steps. */
export interface TaskRow {
  readonly task: string;
  readonly status: TaskStatus;
  readonly rollouts: number;
  readonly successes: number;
  readonly failures: number;
  /** Of the known outcomes. */
  readonly success_rate: number | null;
  readonly mean_reward: number | null;
  /** Its groups of two or more, and those of them whose rewards differ, so that they give a gradient. */
  readonly groups: number;
  readonly groups_with_signal: number;
  readonly inversions: number;
  readonly ties: number;
  /** Rollouts without the outcome, or the valid report, that most of the input's have. */
  readonly ungraded: number;
  /** Generated texts that have both outcomes. */
  readonly flaky_texts: number;
  readonly checks_never_passed: readonly string[];
  readonly flaky_checks: readonly string[];
  /** For a broken task: the commonest error of its ungraded rollouts, or what they lack. */
  readonly cause: string | null;
  /** Log text, only under `showText`: the verifier's last line for that cause, and the start of a prompt that is the task. */
  readonly verifier_output?: string | undefined;
  readonly prompt?: string | undefined;
}

export interface TaskReport {
  readonly schema_version: 1;
  /** The result in a sentence. */
  readonly conclusion: string;
  readonly spec: { readonly name: string; readonly hash: string };
  /** The logs, as they were given, and any `--where`. */
  readonly inputs?: readonly string[] | undefined;
  readonly where?: string | undefined;
  readonly input: {
    readonly rollouts: number;
    /** These are in no row. */
    readonly without_task: number;
    /** `group` if the log names no task. */
    readonly named_by: "task" | "group";
    /** Without outcomes no task can be flaky, misranked or solved, and without generated text none can be flaky. */
    readonly has_outcomes: boolean;
    readonly has_text: boolean;
  };
  readonly counts: Record<TaskStatus, number>;
  /** The worst first. */
  readonly tasks: TaskRow[];
}

/** What the report of `score` says of tasks. It names no checks, which only `tasks` reads. */
export interface TaskSummary {
  readonly total: number;
  readonly counts: Record<TaskStatus, number>;
  /** Up to 100 that are not `ok`, the worst first. */
  readonly worst: Omit<TaskRow, "checks_never_passed" | "flaky_checks" | "prompt">[];
}

/** It has groups, and in none do the rewards differ. */
export function givesNoSignal({ groups, groups_with_signal }: Pick<TaskRow, "groups" | "groups_with_signal">): boolean {
  return groups > 0 && groups_with_signal === 0;
}

export function withoutLogText(report: TaskReport): TaskReport {
  const tasks = report.tasks.map((row) =>
    (row.prompt ?? row.verifier_output) ? { ...row, verifier_output: undefined, prompt: undefined } : row,
  );
  return { ...report, tasks };
}
