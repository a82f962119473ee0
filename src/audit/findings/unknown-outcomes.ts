import { counted } from "../../rollout/wording.js";
import { type FindingKind, search } from "./evidence.js";
import { OUTCOME } from "./needs.js";
import { severityOfCases } from "./widespread.js";

export const unknownOutcomes: FindingKind = {
  needs: [OUTCOME],
  isAboutRanking: true,
  find({ figures, run }) {
    const { input, success_candidates } = figures;
    if (success_candidates || run.isLabelled || input.unaudited === input.unscored) return undefined;
    const { count, examples } = search(run, (row) => run.columns.success.at(row) === null);
    return {
      severity: count > 0.1 * input.rollouts ? severityOfCases(count) : "info",
      title: `${counted(count, "scored rollout has", "scored rollouts have")} no known outcome.`,
      advice:
        "They count in the means and advantages, and as neither success nor failure. If they are failures, log them so.",
      examples,
    };
  },
};
