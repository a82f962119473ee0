import { listed, percent } from "../../rollout/wording.js";
import type { FindingKind } from "./evidence.js";

export const noOutcome: FindingKind = {
  topic: "truth",
  needs: [],
  isAboutRanking: true,
  caveat: "No outcome is known, so nothing shows whether this reward pays for failure.",
  weakensTuning: true,
  find({ figures: { success_candidates: candidates }, commands }) {
    if (!candidates) return undefined;
    const shown = candidates.map(({ path, pass_rate }) => `${path} (${percent(pass_rate)} pass)`);
    return {
      severity: "info",
      title: `No rollout says whether it succeeded. ${shown.length > 0 ? `0/1 fields that could be the outcome: ${listed(shown)}.` : "No 0/1 field apart from the reward could tell."}`,
      advice: "Name the outcome with --success PATH, or cut a score with --success 'PATH>=1'.",
      next: candidates[0] && commands.withSpec("score", "--success", candidates[0].path),
    };
  },
};
