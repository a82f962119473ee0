import type { FindingKind } from "./evidence.js";
import { hasUncappedCredit } from "./high-scoring-failures.js";
import { DIVISOR } from "./needs.js";

export const recalibratedDivisors: FindingKind = {
  needs: [DIVISOR],
  find({ run }) {
    const { divisors } = run.spec;
    if (!divisors?.isRecalibrated || !hasUncappedCredit(run)) return undefined;
    return {
      severity: "warning",
      title: `${divisors.source} was recalibrated, so it is meant for SPR.`,
      advice:
        "Under FDR a quartered divisor pays four times as much, with no cap. Use the lookup that `calibrate` wrote.",
    };
  },
};
