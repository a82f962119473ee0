import { percent } from "../../rollout/wording.js";
import { METRICS } from "../metrics/index.js";
import { bestFailures, type FindingKind } from "./evidence.js";
import { PAIRS } from "./needs.js";

export const topPickFailureRate: FindingKind = {
  topic: "truth",
  brief: (m) => `top pick fails ${percent(m.top_pick_failure_rate!)}`,
  needs: [PAIRS],
  isAboutRanking: true,
  find(evidence) {
    const rate = evidence.figures.metrics.top_pick_failure_rate;
    if (!rate) return undefined;
    return {
      // It follows from the inversions and ties, which are errors already.
      severity: "info",
      title: `Picking the best-scoring rollout of a mixed group gives a failure ${percent(rate)} of the time.`,
      advice:
        "Best-of-n and rejection sampling would keep those failures. Removing the inversions and ties removes this too.",
      examples: bestFailures(evidence, METRICS.top_pick_failure_rate),
    };
  },
};
