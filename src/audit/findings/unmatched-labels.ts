import { counted, integer } from "../../rollout/wording.js";
import type { FindingKind } from "./evidence.js";
import { LABELS } from "./needs.js";

export const unmatchedLabels: FindingKind = {
  needs: [LABELS],
  gate: { from: "warning", verdict: "inconclusive", when: ({ labels }) => labels!.unmatched > labels!.matched },
  doubt: "The audit is in doubt: some labels fit no rollout.",
  find({ figures: { labels }, run }) {
    if (!labels?.unmatched) return undefined;
    const { isNarrowed } = run.notes;
    const cause = isNarrowed ? "They may be of the steps that were left out. If not, compare" : "Compare";
    return {
      severity: isNarrowed ? "info" : "warning",
      title: `${integer(labels.unmatched)} of ${counted(labels.matched + labels.unmatched, "label")} matched no rollout.`,
      advice: `The audit rests on the others alone. ${cause} their ids and tasks, letter case too, with those that \`score --out rows.csv\` lists.`,
    };
  },
};
