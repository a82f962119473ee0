import type { Labels } from "../../store/readers.js";
import { givesNoSignal, TASK_STATUSES, type TaskReport } from "./task-report.js";
import type { Task } from "./task-sums.js";

const MOST_LISTED = 100;

export const noCounts = (): TaskReport["counts"] =>
  Object.fromEntries(TASK_STATUSES.map((status) => [status, 0])) as TaskReport["counts"];

type Ranked = Omit<Task, "number" | "row" | "group" | "reward" | "scored">;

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

/** How many tasks have each status, and some of those that are not `ok`. It is plain data. */
export interface Shortlisted {
  readonly counts: TaskReport["counts"];
  readonly worst: readonly Task[];
  /** Those with the most flaky texts. */
  readonly flakiest: readonly Task[];
}

/** The first tasks in some order. It keeps few at a time. */
class Foremost {
  private readonly inOrder: (a: Task, b: Task) => number;
  private readonly tasks: Task[] = [];
  /** What a task must come before. */
  private last: Task | undefined = undefined;

  constructor(inOrder: (a: Task, b: Task) => number) {
    this.inOrder = inOrder;
  }

  offer(task: Task): void {
    if (this.last && this.inOrder(task, this.last) > 0) return;
    if (this.tasks.push(task) < 2 * MOST_LISTED) return;
    this.tasks.sort(this.inOrder).length = MOST_LISTED;
    this.last = this.tasks.at(-1);
  }

  /** The tasks that it has kept since it was last asked. */
  take(): Task[] {
    return this.tasks.sort(this.inOrder).splice(0).slice(0, MOST_LISTED);
  }
}

export class Shortlist {
  private readonly counts = new Int32Array(TASK_STATUSES.length);
  private readonly worst: Foremost;
  private readonly flakiest: Foremost;

  constructor({ texts }: Labels) {
    this.worst = new Foremost((a, b) => worseFirst(a, b) || texts.compare(a.number, b.number));
    this.flakiest = new Foremost((a, b) => b.flaky_texts - a.flaky_texts || texts.compare(a.number, b.number));
  }

  add(task: Task): void {
    this.counts[TASK_STATUSES.indexOf(task.status)]!++;
    if (task.status !== "ok") this.worst.offer(task);
    if (task.status === "flaky") this.flakiest.offer(task);
  }

  absorb({ counts, worst, flakiest }: Shortlisted): void {
    for (const [at, status] of TASK_STATUSES.entries()) this.counts[at]! += counts[status];
    for (const task of worst) this.worst.offer(task);
    for (const task of flakiest) this.flakiest.offer(task);
  }

  /** Hands over what was added, and starts afresh. A task that cannot beat those handed over is still left out. */
  take(): Shortlisted {
    const counts = noCounts();
    for (const [at, status] of TASK_STATUSES.entries()) counts[status] = this.counts[at]!;
    this.counts.fill(0);
    return { counts, worst: this.worst.take(), flakiest: this.flakiest.take() };
  }
}
