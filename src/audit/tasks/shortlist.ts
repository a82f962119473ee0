import { compareText } from "../../rollout/values.js";
import type { Labels } from "../../store/readers.js";
import { givesNoSignal, TASK_STATUSES, type TaskReport } from "./task-report.js";
import type { Task } from "./task-sums.js";

const MOST_IN_SUMMARY = 100;

export const noCounts = (): TaskReport["counts"] =>
  Object.fromEntries(TASK_STATUSES.map((status) => [status, 0])) as TaskReport["counts"];

type Ranked = Omit<Task, "number" | "row" | "reward" | "scored">;

const successRate = ({ successes, failures }: Ranked): number => successes / (successes + failures || 1);

/** Among tasks of one status, one without a signal teaches nothing, and wastes more with each rollout. */
export function worseFirst(a: Ranked, b: Ranked): number {
  if (a.status !== b.status) return TASK_STATUSES.indexOf(a.status) - TASK_STATUSES.indexOf(b.status);
  return (
    (a.status === "broken" ? b.ungraded / b.rollouts - a.ungraded / a.rollouts : 0) ||
    b.flaky_texts - a.flaky_texts ||
    b.inversions - a.inversions ||
    b.ties - a.ties ||
    Number(givesNoSignal(b)) - Number(givesNoSignal(a)) ||
    b.rollouts - a.rollouts ||
    successRate(a) - successRate(b)
  );
}

/** How many tasks have each status, and the worst of those that are not `ok`. It is plain data. */
export interface Shortlisted {
  readonly counts: TaskReport["counts"];
  readonly worst: readonly Task[];
}

/** Keeps few tasks at a time. */
export class Shortlist {
  private readonly counts = new Int32Array(TASK_STATUSES.length);
  private readonly inOrder: (a: Task, b: Task) => number;
  private worst: Task[] = [];
  /** What a task must be worse than. */
  private last: Task | undefined;

  constructor({ texts }: Labels) {
    this.inOrder = (a, b) => worseFirst(a, b) || compareText(texts.at(a.number), texts.at(b.number));
  }

  add(task: Task): void {
    this.counts[TASK_STATUSES.indexOf(task.status)]!++;
    if (task.status !== "ok") this.offer(task);
  }

  absorb({ counts, worst }: Shortlisted): void {
    for (const [at, status] of TASK_STATUSES.entries()) this.counts[at]! += counts[status];
    for (const task of worst) this.offer(task);
  }

  result(): Shortlisted {
    const counts = noCounts();
    for (const [at, status] of TASK_STATUSES.entries()) counts[status] = this.counts[at]!;
    return { counts, worst: this.worst.sort(this.inOrder).slice(0, MOST_IN_SUMMARY) };
  }

  private offer(task: Task): void {
    if (this.last && this.inOrder(task, this.last) > 0) return;
    if (this.worst.push(task) < 2 * MOST_IN_SUMMARY) return;
    this.worst = this.worst.sort(this.inOrder).slice(0, MOST_IN_SUMMARY);
    this.last = this.worst.at(-1);
  }
}
