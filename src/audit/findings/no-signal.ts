import { TOLERANCE } from "../../rollout/values.js";
import { integer, plain } from "../../rollout/wording.js";
import type { Run } from "../../run/run.js";
import { exampleAt, type FindingKind } from "./evidence.js";
import { atLeast, isPaidAlike } from "./needs.js";
import { FEWEST_FOR_ERROR } from "./widespread.js";

/** How many rollouts log an advantage, if every one is 0. Otherwise 0. */
function zeroAdvantages({ rollouts, columns: { loggedAdvantage } }: Run): number {
  if (!loggedAdvantage.exists || rollouts.some((row) => Math.abs(loggedAdvantage.at(row)) > TOLERANCE)) return 0;
  return rollouts.filter((row) => loggedAdvantage.has(row)).length;
}

export const noSignal: FindingKind = {
  dependsOnLevel: true,
  topic: "grading",
  brief: () => "nothing to learn from",
  needs: [atLeast(FEWEST_FOR_ERROR, "rollouts")],
  gate: { from: "error", verdict: "fail" },
  find({ run, figures, scored }) {
    if (scored < FEWEST_FOR_ERROR) return undefined;
    const { high } = figures.distribution;
    const examples = [exampleAt(run, run.rollouts.find((row) => run.isScored(row))!)];
    if (isPaidAlike(figures)) {
      if (high > TOLERANCE) return undefined;
      return {
        severity: "error",
        title: `Nothing can be learnt: all ${integer(scored)} rollouts are paid ${plain(high)}.`,
        advice:
          "Run the grader on a reply that you know to be right. If it pays that one, add easier tasks or partial credit.",
        examples,
      };
    }
    const zeros = zeroAdvantages(run);
    if (zeros < FEWEST_FOR_ERROR) return undefined;
    return {
      severity: "error",
      title: `Nothing can be learnt: all ${integer(zeros)} logged advantages are 0, although the rewards differ.`,
      advice:
        "Check that the trainer samples several rollouts of each prompt, that they differ, and that it groups them together.",
      examples,
    };
  },
};
