import { counted, plain } from "../../rollout/wording.js";
import type { Run } from "../../run/run.js";
import { METRICS } from "../metrics/index.js";
import { paidLikeSuccess } from "../metrics/pay.js";
import { type FindingKind, searchAmong } from "./evidence.js";
import { fooledVerifierAdvice } from "./fooled-verifier.js";
import { type Figures, OUTCOME } from "./needs.js";
import { hasFixedScale } from "./spec-summary.js";

/** As in FDR: passed checks over a divisor, with no ceiling. */
export function hasUncappedCredit({ spec, bounds: { failure } }: Run): boolean {
  return spec.components.some(
    ({ name, uses }) => uses.includes("divisor") && failure.ungated.get(name)!.high === Infinity,
  );
}

/** Adding a constant to a reward changes nothing in training, so a level counts only if it was meant, or no pair can speak. */
export function isThresholdLimit({ spec, settings }: Run, { metrics }: Figures): boolean {
  return hasFixedScale(spec) || settings.isThresholdGiven || !metrics.pairs;
}

export const highScoringFailures: FindingKind = {
  dependsOnLevel: true,
  topic: "truth",
  brief: (m) => counted(m.high_scoring_failures!, "high-scoring failure"),
  needs: [OUTCOME],
  isAboutRanking: true,
  find(evidence) {
    const { run, figures, totals } = evidence;
    if (!figures.metrics.high_scoring_failures) return undefined;
    const { threshold } = run.settings;
    const found = searchAmong(run, totals.rowsOf(METRICS.high_scoring_failures).filter(paidLikeSuccess(run)));
    if (!found) {
      const title = `${counted(figures.metrics.high_scoring_failures, "failure scores", "failures score")} ≥ ${plain(threshold)}, but every success earns more.`;
      return {
        severity: "info",
        title,
        advice: "The reward has another scale. To set a level that no failure may reach, give --threshold.",
      };
    }
    const { count, examples } = found;
    if (!isThresholdLimit(run, figures))
      return {
        severity: "info",
        title: `${counted(figures.metrics.high_scoring_failures, "failure scores", "failures score")} ≥ ${plain(threshold)}.`,
        advice:
          "Training sees only differences within a group, and this reward has no fixed scale. To set a level that no failure may reach, give --threshold.",
        examples,
      };
    const beyond = count < figures.metrics.high_scoring_failures ? " and reach the lowest-paid success" : "";
    const isUncapped = hasUncappedCredit(run);
    const cause = isUncapped && threshold === 1 ? ": their passed checks reach the family's divisor" : "";
    return {
      severity: "error",
      title: `${counted(count, "failure scores", "failures score")} ≥ ${plain(threshold)}${beyond}${cause}.`,
      advice:
        fooledVerifierAdvice(evidence, examples) ??
        (isUncapped
          ? "That is the pay of a solved task. --spec spr keeps every failure below 1 and every success at 1 or more."
          : "That is the pay of a solved task. Cap the term that pays them, or pay it only on successes. If tasks have scales of their own, raise --threshold."),
      examples,
    };
  },
};
