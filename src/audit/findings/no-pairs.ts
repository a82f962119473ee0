import type { FindingKind } from "./evidence.js";
import { OUTCOME } from "./needs.js";

export const noPairs: FindingKind = {
  topic: "truth",
  needs: [OUTCOME],
  isAboutRanking: true,
  weakensTuning: true,
  find({ figures: { metrics, success_candidates, input } }) {
    if (metrics.pairs || success_candidates || input.rollouts < 2) return undefined;
    return {
      severity: "warning",
      title: metrics.groups ? "No group has both a success and a failure." : "Every rollout is alone in its group.",
      advice: metrics.groups
        ? "Nothing shows how the reward ranks one against the other. Add tasks that the policy sometimes solves."
        : "Training compares rollouts of one task. Sample several for each, or say what groups them with --field task=PATH.",
    };
  },
};
