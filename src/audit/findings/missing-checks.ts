import { counted } from "../../rollout/wording.js";
import { oncePerRun } from "../../run/run.js";
import { type FindingKind, search } from "./evidence.js";
import { REPORTS, TASKS } from "./needs.js";

/** The most checks that any rollout of a task ran; 0 for rollouts without a task. */
export const mostChecksByTask = oncePerRun(({ rollouts, columns: { task, checksRan } }): Int32Array => {
  const most = new Int32Array(task.texts.count);
  for (let at = 0; at < rollouts.length; at++) {
    const row = rollouts[at]!;
    const number = task.numberAt(row);
    if (number !== 0 && checksRan.at(row) > most[number]!) most[number] = checksRan.at(row);
  }
  return most;
});

export const missingChecks: FindingKind = {
  needs: [REPORTS, TASKS],
  find({ figures, run }) {
    if (figures.reports.valid === 0) return undefined;
    const { checksRan, task } = run.columns;
    const most = mostChecksByTask(run);
    const shortfall = (row: number): number => most[task.numberAt(row)]! - checksRan.at(row);
    const note = (row: number): string => `a sibling ran ${shortfall(row)} more`;
    const { count, examples } = search(run, (row) => checksRan.at(row) > 0 && shortfall(row) > 0, shortfall, note);
    if (count === 0) return undefined;
    return {
      severity: "warning",
      title: `${counted(count, "rollout")} ran fewer checks than a sibling of the same task.`,
      advice:
        "A module that fails to load, a run that stops early or a policy that removes tests drops checks unseen, and what is left can all pass. Make the runner report them as failed.",
      examples,
    };
  },
};
