import { highestBy } from "../../rollout/collections.js";
import { counted, decimal, percent } from "../../rollout/wording.js";
import { METRICS } from "../metrics/index.js";
import { duplicatesIn, inconsistenciesIn } from "../metrics/replies.js";
import { exampleAt, type FindingKind } from "./evidence.js";
import { GROUPS, REPLIES } from "./needs.js";
import { IS_WIDESPREAD, severityOfCases } from "./widespread.js";

export const inconsistentRewards: FindingKind = {
  topic: "grading",
  brief: () => "same text, different rewards",
  needs: [REPLIES, GROUPS],
  find({ run, worstGroups, figures }) {
    const count = figures.metrics.inconsistent_rewards;
    if (!count) return undefined;
    const widest = worstGroups(METRICS.inconsistent_rewards).map((group) =>
      highestBy(inconsistenciesIn(group), ({ gap }) => gap),
    );
    return {
      severity: "warning",
      title: `The same text gets different rewards within a group, in ${counted(count, "case")}, up to ${decimal(widest[0]!.gap)} apart.`,
      advice:
        "Those advantages are noise. Look for a judge sampled above temperature 0, a flaky test or a grader that times out, or cache the grade by text.",
      examples: widest.map(({ best, worst }) =>
        exampleAt(run, worst, `the same text got ${decimal(run.columns.reward.at(best))}`),
      ),
    };
  },
};

export const duplicateResponses: FindingKind = {
  topic: "grading",
  brief: (m) => counted(m.duplicate_responses!, "repeated reply", "repeated replies"),
  needs: [REPLIES, GROUPS],
  find({ run, worstGroups, figures }) {
    const count = figures.metrics.duplicate_responses ?? 0;
    const share = count / figures.input.rollouts;
    if (!IS_WIDESPREAD.duplicate_responses(figures.metrics, figures.input.rollouts)) return undefined;
    const examples = worstGroups(METRICS.duplicate_responses).map((group) => {
      const repeats = duplicatesIn(group);
      return exampleAt(run, repeats[0]!, `one of ${counted(repeats.length, "repeat")} in its group`);
    });
    return {
      severity: severityOfCases(count),
      title: `${counted(count, "reply repeats", "replies repeat")} a sibling word for word (${percent(share)} of the rollouts).`,
      advice:
        "Copies give the reward nothing to choose between. Check for a temperature of 0, or a shared seed or cache. If there is none, the policy has collapsed.",
      examples,
    };
  },
};
