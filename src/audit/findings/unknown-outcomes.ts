import { HAS_OUTCOME } from "../../ledger/marks.js";
import { counted } from "../../rollout/wording.js";
import { type Finder, search, withExamples } from "./evidence.js";

export const unknownOutcomes: Finder = (evidence) => {
  const { input, success_candidates } = evidence.figures;
  if (success_candidates || input.unaudited === input.unscored) return undefined;
  const { count, examples } = search(evidence, (row) => !evidence.ledger.rows.has(row, HAS_OUTCOME));
  return {
    code: "unknown_outcomes",
    severity: count > 0.1 * input.rollouts ? "warning" : "info",
    title: `${counted(count, "scored rollout has", "scored rollouts have")} no known outcome.`,
    advice:
      "They count in the means and advantages, and as neither success nor failure. If they are failures, log them so.",
    ...withExamples(evidence, examples),
  };
};
