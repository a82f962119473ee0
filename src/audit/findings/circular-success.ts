import { listed } from "../../rollout/wording.js";
import { Sum } from "../measure/tally.js";
import type { Finder } from "./evidence.js";

export const circularSuccess: Finder = ({ scores, measurement, figures, commands }) => {
  const origins = [...scores.origins];
  if (origins.length === 0) return undefined;
  const cutFromReward = origins.filter(([, { isNumeric, isEchoed }]) => isNumeric && isEchoed).map(([name]) => name);
  const isOutcome = measurement.total.of(Sum.OffOutcome) === 0 || origins.every(([, { isEchoed }]) => isEchoed);
  if (cutFromReward.length === 0 && !isOutcome) return undefined;
  const canUseChecks = figures.reports.valid > 0 && scores.spec.name !== "spr";
  return {
    code: "circular_success",
    severity: "warning",
    title:
      cutFromReward.length > 0
        ? `The outcome (${listed(cutFromReward.sort())}) is read from the very number being audited.`
        : "The reward is just the outcome on every rollout.",
    advice:
      "A failure cannot outrank a success then, so a clean result proves nothing. Name an independent gate with --success, or audit a reward with partial credit.",
    next: canUseChecks ? commands.withoutSpec("score", "--spec", "spr") : undefined,
  };
};
