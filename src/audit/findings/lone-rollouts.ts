import { counted, integer } from "../../rollout/wording.js";
import { lone } from "../metrics/signs.js";
import type { FindingKind } from "./evidence.js";
import { PAIRS } from "./needs.js";

export const loneRollouts: FindingKind = {
  topic: "truth",
  brief: () => "most rollouts are alone in their group",
  needs: [PAIRS],
  isAboutRanking: true,
  doubt: "The audit is in doubt: most rollouts are alone in their group.",
  measures: [lone],
  find({ totals, figures: { metrics }, scored }) {
    const alone = totals.of(lone)!;
    if (!metrics.pairs || alone <= scored / 2) return undefined;
    return {
      severity: "warning",
      title: `${integer(alone)} of ${counted(scored, "rollout")} are alone in their group, so the ranking rests on ${counted(metrics.pairs, "pair")}.`,
      advice: "Check what groups them (--field task=PATH), or ask the gate for more evidence with --min pairs=N.",
    };
  },
};
