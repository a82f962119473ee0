import { TOLERANCE } from "../../rollout/values.js";
import { counted, integer } from "../../rollout/wording.js";
import type { Group } from "../../run/group.js";
import { METRICS } from "../metrics/index.js";
import { exampleAt, type FindingKind } from "./evidence.js";
import { fooledVerifierAdvice } from "./fooled-verifier.js";
import { PAIRS } from "./needs.js";

function tiedFailure(group: Group): number {
  const { failures } = group;
  const successes = group.successes.sortedRewards();
  let next = successes.length - 1;
  const highestTie = failures.sortedRewards().findLast((failure) => {
    while (successes[next]! - failure > TOLERANCE) next--;
    return Math.abs(successes[next]! - failure) <= TOLERANCE;
  });
  return failures.rows[failures.rewards.indexOf(highestTie!)]!;
}

export const ties: FindingKind = {
  topic: "truth",
  brief: (m) => `${counted(m.ties!, "pair")} tied`,
  needs: [PAIRS],
  isAboutRanking: true,
  find(evidence) {
    const { figures, worstGroups, run } = evidence;
    const { ties: count, pairs } = figures.metrics;
    if (!count) return undefined;
    const examples = worstGroups(METRICS.ties).map((group) => exampleAt(run, tiedFailure(group), "as a success"));
    return {
      severity: "error",
      title: `A failure scores the same as a success in ${integer(count)} of ${counted(pairs ?? 0, "pair")}.`,
      advice:
        fooledVerifierAdvice(evidence, examples) ??
        "Training cannot tell them apart. Add a `success` component, or lower the weight that closes the gap (see `tune`).",
      examples,
    };
  },
};
