import type { Run } from "../../run/run.js";
import type { FindingKind } from "./evidence.js";
import { OUTCOME } from "./needs.js";

/** Some task has both outcomes at one step, but only in different runs: as with repeats kept in sibling folders. */
function hasPairsAcrossRuns({ rollouts, columns: { run, task, step, group, success } }: Run): boolean {
  if (run.texts.count <= 2) return false;
  const firsts = new Map<string, boolean>();
  return rollouts.some((row) => {
    const outcome = success.at(row);
    if (outcome === null || (group.numberAt(row) === 0 && task.numberAt(row) === 0)) return false;
    const key = `${step.at(row)} ${group.numberAt(row) || -task.numberAt(row)}`;
    if (!firsts.has(key)) firsts.set(key, outcome);
    return firsts.get(key) !== outcome;
  });
}

export const noPairs: FindingKind = {
  topic: "truth",
  needs: [OUTCOME],
  isAboutRanking: true,
  caveat: "No group has both a success and a failure, so the ranking is untested.",
  weakensTuning: true,
  find({ run, figures: { metrics, success_candidates, input }, commands }) {
    if (metrics.pairs || success_candidates || input.rollouts < 2) return undefined;
    const title = metrics.groups
      ? "No group has both a success and a failure."
      : "Every rollout is alone in its group.";
    if (hasPairsAcrossRuns(run))
      return {
        severity: "info",
        title,
        advice: `Groups stay within a run, and there are ${input.runs} runs. If they are repeats of one policy, join them with --runs one.`,
        next: commands.withSpec("score", "--runs", "one"),
      };
    return {
      severity: "info",
      title,
      advice: metrics.groups
        ? "Nothing shows how the reward ranks one against the other. Add tasks that the policy sometimes solves."
        : "Training compares rollouts of one task. Sample several for each, or say what groups them with --field task=PATH.",
    };
  },
};
