import { counted, plain } from "../../rollout/wording.js";
import type { Run } from "../../run/run.js";
import { paidLikeSuccess } from "../metrics/pay.js";
import { type FindingKind, search } from "./evidence.js";
import { OUTCOME } from "./needs.js";

/** As in FDR: passed checks over a divisor, with no ceiling. */
export function hasUncappedCredit({ spec, bounds: { failure } }: Run): boolean {
  return spec.components.some(
    ({ name, uses }) => uses.includes("divisor") && failure.ungated.get(name)!.high === Infinity,
  );
}

export const highScoringFailures: FindingKind = {
  topic: "truth",
  brief: (m) => counted(m.high_scoring_failures!, "high-scoring failure"),
  needs: [OUTCOME],
  isAboutRanking: true,
  find({ run, figures }) {
    if (!figures.metrics.high_scoring_failures) return undefined;
    const { threshold } = run.settings;
    const { count, examples } = search(run, paidLikeSuccess(run));
    if (count === 0) {
      const title = `${counted(figures.metrics.high_scoring_failures, "failure scores", "failures score")} ≥ ${plain(threshold)}, but every success earns more.`;
      return {
        severity: "info",
        title,
        advice: "The reward has another scale. To set a level that no failure may reach, give --threshold.",
      };
    }
    const beyond = count < figures.metrics.high_scoring_failures ? " and reach the lowest-paid success" : "";
    const isUncapped = hasUncappedCredit(run);
    const cause = isUncapped && threshold === 1 ? ": their passed checks reach the family's divisor" : "";
    return {
      severity: "error",
      title: `${counted(count, "failure scores", "failures score")} ≥ ${plain(threshold)}${beyond}${cause}.`,
      advice: isUncapped
        ? "That is the pay of a solved task. --spec spr keeps every failure below 1 and every success at 1 or more."
        : "That is the pay of a solved task. Cap the term that pays them, or pay it only on successes. If tasks have scales of their own, raise --threshold.",
      examples,
    };
  },
};
