import { listed } from "../../rollout/wording.js";
import type { FindingKind } from "./evidence.js";

/** In a log without weights, `--weight` on one part is not "the same reward, but for this weight". */
export const unpaidMetrics: FindingKind = {
  needs: [],
  doubt: "The audit is in doubt: only part of the logged reward was paid.",
  find({ run: { spec, terms, columns }, figures, commands }) {
    const isRubric = spec.components.some(({ reads }) => reads.includes("rewards") && !reads.includes("reward"));
    if (!isRubric || columns.hasLoggedTerms.exists || !figures.metrics.logged_mismatches) return undefined;
    const names = terms.map(({ name }) => name);
    return {
      severity: "warning",
      title: `This log saves no weights, so only ${listed(names, 4)} paid, and the result is not the logged reward.`,
      advice:
        "To change one weight and keep the others, save the spec that `spec fit` prints, and use --weight on that.",
      next: commands.withoutSpec("spec fit"),
    };
  },
};
