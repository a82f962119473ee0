import { percent } from "../../rollout/wording.js";
import { METRICS } from "../metrics/index.js";
import { bestFailures, type FindingKind } from "./evidence.js";
import { PAIRS } from "./needs.js";

export const failureAdvantageShare: FindingKind = {
  needs: [PAIRS],
  isAboutRanking: true,
  find(evidence) {
    const share = evidence.figures.metrics.failure_advantage_share;
    if (!share) return undefined;
    return {
      severity: share > 0.5 ? "warning" : "info",
      title: `In mixed groups, ${percent(share)} of the positive advantage goes to failures.`,
      advice:
        "A failure above its group's mean is reinforced, even below every success. That misleads where a near miss is useless: then lower the partial credit.",
      examples: bestFailures(evidence, METRICS.failure_advantage_share),
    };
  },
};
