import type { Run } from "../../run/run.js";
import { hasSameAdvantages } from "../investigate/compare-advantages.js";
import type { Report } from "../report.js";
import { trainedWeights } from "../teaching/trained-weights.js";

const ROUNDING = 1e-6;

/** What training paid each row: the logged total, or else the logged terms under the trainer's weights. NaN where the log has neither. */
function loggedPay(run: Run): (row: number) => number {
  const { loggedTerms: terms, columns } = run;
  const fitted = new Map(Object.entries(trainedWeights(run)));
  const weights = terms.names.map((name) => fitted.get(name) ?? 1);
  return (row) => {
    if (columns.loggedReward.has(row) || terms.start(row) === terms.end(row)) return columns.loggedReward.at(row);
    let sum = 0;
    for (let item = terms.start(row); item < terms.end(row); item++)
      sum += (terms.valueAt(item) || 0) * (columns.loggedTerms.items.weight.get(item) ?? weights[terms.nameAt(item)]!);
    return sum;
  };
}

/** Whether the spec trains as the logged reward did, whatever its scale. False if the log has no reward. */
export function trainsAsLogged(run: Run): boolean {
  const { loggedReward, loggedTerms } = run.columns;
  return (loggedReward.exists || loggedTerms.exists) && hasSameAdvantages(run, loggedPay(run));
}

/** On how many rollouts the spec pays something else than training did. */
export function differencesFromLog(run: Run, { metrics }: Pick<Report, "metrics">): number {
  if (typeof metrics.logged_mismatches === "number") return metrics.logged_mismatches;
  // Without a logged total the scale is not known, so only other advantages are a difference.
  const isLogged = run.spec.name === "logged" && run.spec.overrides.length === 0;
  if (isLogged || !run.columns.loggedTerms.exists || trainsAsLogged(run)) return 0;
  const paid = loggedPay(run);
  const differs = (row: number): boolean =>
    run.isScored(row) && Math.abs(run.columns.reward.at(row) - paid(row)) > ROUNDING;
  return run.rollouts.filter(differs).length;
}
