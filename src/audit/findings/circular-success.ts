import { specUses } from "../../reward/spec.js";
import { TOLERANCE } from "../../rollout/values.js";
import { listed, plain } from "../../rollout/wording.js";
import { offOutcome } from "../metrics/signs.js";
import type { Evidence, FindingKind } from "./evidence.js";
import { OUTCOME } from "./needs.js";
import { cutsPassedShare } from "./outcome-from-checks.js";

/** A title, if the reward is only the outcome in other units, such as +1 and -1. */
function twoConstants({ run, figures: { metrics } }: Evidence): string | undefined {
  // Any one pair has two values, and counted credit that happens to be equal is still a measurement.
  if (metrics.successes! + metrics.failures! < 3 || specUses(run.spec, "checks") || specUses(run.spec, "potentials"))
    return undefined;
  const paid = [Number.NaN, Number.NaN];
  for (const row of run.rollouts) {
    const [outcome, reward] = [run.columns.success.at(row), run.columns.reward.at(row)];
    if (outcome === null || !run.isScored(row)) continue;
    if (Number.isNaN(paid[Number(outcome)])) paid[Number(outcome)] = reward;
    if (Math.abs(reward - paid[Number(outcome)]!) > TOLERANCE) return undefined;
  }
  const [failure, success] = paid as [number, number];
  return success - failure > TOLERANCE
    ? `The reward only restates the outcome: ${plain(success)} for every success, ${plain(failure)} for every failure.`
    : undefined;
}

/** A formula that only shifts or scales the number that an outcome is cut from, and so ranks by it, as `reward + 1` does. */
function reshapes({ run, figures: { metrics, spec } }: Evidence, source: string): boolean {
  if (spec.formula === undefined || metrics.inversions || metrics.ties) return false;
  const names = run.spec.components.flatMap(({ formulaNames }) => formulaNames.map(({ path }) => path));
  const cutFrom = /^(\S+?)\s*[<>]/.exec(source)?.[1];
  return names.length > 0 && names.every((name) => name === cutFrom);
}

function circularity(evidence: Evidence): string | undefined {
  const sources = [...evidence.outcomeSources];
  if (sources.length === 0) return undefined;
  const cutFromReward = sources
    .filter(([name, { isCutFromReward }]) => isCutFromReward || reshapes(evidence, name))
    .map(([name]) => name);
  if (cutFromReward.length > 0)
    return `The outcome (${listed(cutFromReward.sort())}) is read from the very number being audited.`;
  if (evidence.totals.of(offOutcome) === 0 || sources.every(([, { isEchoed }]) => isEchoed))
    return "The reward is just the outcome on every rollout.";
  if (cutsPassedShare(evidence))
    return "The outcome (all checks passed) comes from the same share of passed checks that the reward pays.";
  return twoConstants(evidence);
}

export const circularSuccess: FindingKind = {
  topic: "truth",
  brief: () => "untested: the reward repeats the outcome",
  needs: [OUTCOME],
  isAboutRanking: true,
  measures: [offOutcome],
  gate: { from: "info", verdict: "inconclusive" },
  caveat: "The reward only repeats the outcome, so a clean result proves nothing.",
  weakensTuning: true,
  find(evidence) {
    const title = circularity(evidence);
    if (title === undefined) return undefined;
    const { run, figures, commands } = evidence;
    const isShare = cutsPassedShare(evidence);
    const canUseChecks = figures.reports.valid > 0 && run.spec.name !== "spr" && !isShare;
    return {
      severity: "info",
      title,
      advice: `A failure cannot outrank a success then, so a clean result proves nothing. Name an independent outcome with --success or --labels${isShare ? "" : ", or audit a reward with partial credit"}.`,
      next: canUseChecks ? commands.withoutSpec("score", "--spec", "spr") : undefined,
    };
  },
};
