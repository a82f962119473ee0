import { counted } from "../../rollout/wording.js";
import { type Evidence, type Finder, search, withExamples } from "./evidence.js";

/** The most checks that any rollout of a task ran; 0 for rollouts without a task. */
export function mostChecksByTask({ ledger: { rows, groups } }: Evidence): Float64Array {
  const most = new Float64Array(rows.task.texts.count);
  for (let at = 0; at < groups.order.length; at++) {
    const row = groups.order[at]!;
    const task = rows.task.numbers[row]!;
    if (task !== 0 && rows.checksRan[row]! > most[task]!) most[task] = rows.checksRan[row]!;
  }
  return most;
}

export const missingChecks: Finder = (evidence) => {
  if (evidence.figures.reports.valid === 0) return undefined;
  const { checksRan, task } = evidence.ledger.rows;
  const most = mostChecksByTask(evidence);
  const shortfall = (row: number): number => most[task.numbers[row]!]! - checksRan[row]!;
  const note = (row: number): string => `a sibling ran ${shortfall(row)} more`;
  const { count, examples } = search(evidence, (row) => checksRan[row]! > 0 && shortfall(row) > 0, shortfall, note);
  if (count === 0) return undefined;
  return {
    code: "missing_checks",
    severity: "warning",
    title: `${counted(count, "rollout")} ran fewer checks than a sibling of the same task.`,
    advice:
      "A module that fails to load, or a run that stops early, drops checks unseen, and what is left can all pass. Make the runner report them as failed.",
    ...withExamples(evidence, examples),
  };
};
