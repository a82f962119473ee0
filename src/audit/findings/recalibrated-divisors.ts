import type { Finder } from "./evidence.js";

export const recalibratedDivisors: Finder = ({ scores: { spec } }) => {
  if (!spec.divisors?.isRecalibrated || !spec.components.some(({ params }) => params.formula === "linear"))
    return undefined;
  return {
    code: "recalibrated_divisors",
    severity: "warning",
    title: `${spec.divisors.source} was recalibrated, so it is meant for SPR.`,
    advice:
      "Under FDR a quartered divisor pays four times as much, with no cap. Use the lookup that `calibrate` wrote.",
  };
};
