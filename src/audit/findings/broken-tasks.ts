import { compareText } from "../../rollout/values.js";
import { counted, integer } from "../../rollout/wording.js";
import type { Run } from "../../run/run.js";
import { Gaps, isBroken } from "../tasks/broken.js";
import { countOf, rowsOfNamedTasks } from "../tasks/task-index.js";
import { EXAMPLES, exampleAt, type FindingKind } from "./evidence.js";
import { TASKS } from "./needs.js";

/** How often crashes that strike any task alike may raise the warning. */
const FALSE_ALARMS = 0.02;
/** Where more of the ungraded rollouts succeed, their tasks are graded in another way, without a report. */
const MOST_SUCCEEDING = 0.1;

interface BrokenTask {
  readonly name: string;
  readonly rows: Int32Array;
  readonly ungraded: number;
}

/** Chernoff's bound on the chance that so many of a task's rollouts go ungraded, if each does at `rate`. */
function chanceOf({ rows, ungraded }: BrokenTask, rate: number): number {
  const share = ungraded / rows.length;
  if (share <= rate) return 1;
  return Math.exp(
    ungraded * Math.log(rate / share) +
      (share === 1 ? 0 : (rows.length - ungraded) * Math.log((1 - rate) / (1 - share))),
  );
}

function survey(run: Run, gaps: Gaps): { broken: BrokenTask[]; crashRate: number } {
  const { task: names } = run.columns;
  const broken: BrokenTask[] = [];

  // One crash in two tries is assumed, so that a small log without other crashes does not give a rate of 0.
  let crashed = 1;
  let tried = 2;
  for (const [task, rows] of rowsOfNamedTasks(run)) {
    const ungraded = gaps.countIn(rows);

    if (isBroken(ungraded, rows.length)) broken.push({ name: names.texts.at(task), rows, ungraded });
    if (ungraded === rows.length && rows.length > 1) continue;
    crashed += ungraded;
    tried += rows.length;
  }
  return { broken, crashRate: crashed / tried };
}

export const brokenTasks: FindingKind = {
  topic: "tasks",
  needs: [TASKS],
  find({ run, figures: { task_summary: summary }, commands }) {
    if (!summary?.counts.broken) return undefined;
    const gaps = new Gaps(run);
    const { broken, crashRate } = survey(run, gaps);
    if (!broken.some(({ ungraded }) => ungraded > 1)) return undefined;
    const isUngraded = (row: number): boolean => gaps.at(row) !== undefined;
    const succeeding = countOf(run.rollouts, (row) => run.loggedOutcome(row) === true && isUngraded(row));
    const isFault =
      succeeding <= MOST_SUCCEEDING * gaps.countIn(run.rollouts) &&
      broken.some((task) => chanceOf(task, crashRate) * summary.total < FALSE_ALARMS);
    broken.sort(
      (a, b) =>
        b.ungraded / b.rows.length - a.ungraded / a.rows.length ||
        b.ungraded - a.ungraded ||
        compareText(a.name, b.name),
    );
    return {
      severity: isFault ? "warning" : "info",
      title: `${integer(broken.length)} of ${counted(summary.total, "task")} ${broken.length === 1 ? "is" : "are"} broken: half or more of the rollouts went ungraded.`,
      advice: isFault
        ? "Such a task looks merely hard. Read its verifier logs: repair or drop it if the verifier fails by itself, and charge for it if the policy breaks the verifier."
        : "Scattered crashes, or tasks that are graded without a report, could explain this. Look at the causes.",
      next: commands.withSpec("tasks"),
      examples: broken.slice(0, EXAMPLES).map(({ rows, ungraded }) => {
        const { name } = gaps.causeIn(rows, () => undefined);
        return exampleAt(run, rows.find(isUngraded)!, `${ungraded} of ${rows.length} ungraded: ${name}`);
      }),
    };
  },
};
