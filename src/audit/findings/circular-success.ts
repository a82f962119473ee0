import { Fact, HAS_OUTCOME } from "../../ledger/marks.js";
import { specUses } from "../../reward/spec.js";
import { TOLERANCE } from "../../rollout/values.js";
import { listed, plain } from "../../rollout/wording.js";
import { Sum } from "../measure/tally.js";
import type { Evidence, Finder } from "./evidence.js";
import { cutsPassedShare } from "./outcome-from-checks.js";

/** The outcome in other units, such as +1 and -1. */
function twoConstants({ ledger: { rows, groups }, scores, measurement: { total } }: Evidence): string | undefined {
  // Any one pair has two values, and counted credit that happens to be equal is still a measurement.
  if (total.of(Sum.Successes) + total.of(Sum.Failures) < 3) return undefined;
  if (specUses(scores.spec, "checks") || specUses(scores.spec, "potentials")) return undefined;
  const paid = [Number.NaN, Number.NaN];
  for (const row of groups.order) {
    if (!rows.has(row, HAS_OUTCOME) || !scores.isScored(row)) continue;
    const outcome = Number(rows.has(row, Fact.Success));
    if (Number.isNaN(paid[outcome])) paid[outcome] = scores.reward[row]!;
    if (Math.abs(scores.reward[row]! - paid[outcome]!) > TOLERANCE) return undefined;
  }
  const [failure, success] = paid as [number, number];
  return success - failure > TOLERANCE
    ? `The reward only restates the outcome: ${plain(success)} for every success, ${plain(failure)} for every failure.`
    : undefined;
}

function circularity(evidence: Evidence): string | undefined {
  const origins = [...evidence.scores.origins];
  if (origins.length === 0) return undefined;
  const cutFromReward = origins.filter(([, { isNumeric, isEchoed }]) => isNumeric && isEchoed).map(([name]) => name);
  if (cutFromReward.length > 0)
    return `The outcome (${listed(cutFromReward.sort())}) is read from the very number being audited.`;
  if (evidence.measurement.total.of(Sum.OffOutcome) === 0 || origins.every(([, { isEchoed }]) => isEchoed))
    return "The reward is just the outcome on every rollout.";
  if (cutsPassedShare(evidence))
    return "The outcome (all checks passed) comes from the same share of passed checks that the reward pays.";
  return twoConstants(evidence);
}

export const circularSuccess: Finder = (evidence) => {
  const title = circularity(evidence);
  if (title === undefined) return undefined;
  const { scores, figures, commands } = evidence;
  const isShare = cutsPassedShare(evidence);
  const canUseChecks = figures.reports.valid > 0 && scores.spec.name !== "spr" && !isShare;
  return {
    code: "circular_success",
    severity: "warning",
    title,
    advice: `A failure cannot outrank a success then, so a clean result proves nothing. Name an independent gate with --success${isShare ? "" : ", or audit a reward with partial credit"}.`,
    next: canUseChecks ? commands.withoutSpec("score", "--spec", "spr") : undefined,
  };
};
