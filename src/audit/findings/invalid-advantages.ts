import { counted } from "../../rollout/wording.js";
import { countingFinding } from "./counting-finding.js";
import type { FindingKind } from "./evidence.js";
import { ADVANTAGES } from "./needs.js";

export const invalidAdvantages: FindingKind = {
  needs: [ADVANTAGES],
  ...countingFinding(
    (columns) => columns.hasInvalidAdvantage,
    "warning",
    (count) => `The logged advantage of ${counted(count, "scored rollout")} is NaN or infinite.`,
    "One such value spoils a whole gradient step. If a flat group is divided by a deviation of 0, add an epsilon. If NaN only marks rollouts that were not trained on, write null.",
  ),
};
