import { Fact } from "../../ledger/marks.js";
import { listed } from "../../rollout/wording.js";
import type { Finder } from "./evidence.js";

/** In a log without weights, `--weight` on one part is not "the same reward, but for this weight". */
export const unpaidMetrics: Finder = ({ scores: { spec, terms }, facts, figures, commands }) => {
  const isRubric = spec.components.some(({ type }) => type === "rewards");
  if (!isRubric || facts & Fact.HasLoggedParts || !figures.metrics.logged_mismatches) return undefined;
  return {
    code: "unpaid_metrics",
    severity: "warning",
    title: `This log saves no weights, so only ${listed(
      terms.map(({ name }) => name),
      4,
    )} paid, and the result is not the logged reward.`,
    advice: "To change one weight and keep the others, save the spec that `spec fit` prints, and use --weight on that.",
    next: commands.withoutSpec("spec fit"),
  };
};
