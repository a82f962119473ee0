import { highestBy } from "../../rollout/collections.js";
import { TOLERANCE } from "../../rollout/values.js";
import { counted, decimal, integer, percent } from "../../rollout/wording.js";
import { METRICS } from "../metrics/index.js";
import { paidEmpties } from "../metrics/replies.js";
import { quarterLost } from "./each-run.js";
import { exampleAt, type FindingKind, searchAll } from "./evidence.js";
import { REPLIES } from "./needs.js";
import { IS_WIDESPREAD, severityOfCases } from "./widespread.js";

const MANY_PAID = 0.1;

export const emptyResponses: FindingKind = {
  topic: "grading",
  brief: (m) => counted(m.empty_responses!, "empty reply", "empty replies"),
  needs: [REPLIES],
  gate: { from: "error", verdict: "fail" },
  find(evidence) {
    const { metrics, input } = evidence.figures;
    const share = (metrics.empty_responses ?? 0) / input.rollouts;
    const isLost = (row: number): boolean => evidence.run.columns.isBlank.at(row);
    const lost = share > 0 ? quarterLost(evidence.run, isLost) : undefined;
    if (lost === undefined && !IS_WIDESPREAD.empty_responses(metrics, input.rollouts)) return undefined;
    const { count, pay, examples } = searchAll(evidence, isLost, () => "empty");
    return {
      severity: lost === undefined ? severityOfCases(count) : "error",
      title: `${counted(count, "reply is", "replies are")} empty (${percent(share)} of the rollouts${lost ?? ""}); ${pay}.`,
      advice:
        "Read a few: the policy may have stopped answering, the inference server may have failed, or a stop string or token limit may have cut them off. If the policy is not the cause, retry them or leave them out of their groups.",
      examples,
    };
  },
};

export const paidEmptyResponses: FindingKind = {
  dependsOnLevel: true,
  topic: "grading",
  brief: (m) => `${counted(m.paid_empty_responses!, "empty reply", "empty replies")} paid`,
  needs: [REPLIES],
  gate: { from: "error", verdict: "fail" },
  find({ run, worstGroups, figures }) {
    const { reward, isBlank, success } = run.columns;
    const count = figures.metrics.paid_empty_responses;
    if (!count) return undefined;
    const examples = worstGroups(METRICS.paid_empty_responses).map((group) => {
      const best = highestBy(paidEmpties(group), (row) => reward.at(row));
      return exampleAt(run, best, `empty, group mean ${decimal(group.mean)}`);
    });
    const most = reward.at(examples[0]!.row);
    const { low, high } = figures.distribution;
    // What the worst replies get is no pay, wherever the scale starts.
    const isFloor =
      most - low <= TOLERANCE &&
      high > most &&
      run.rollouts.some((row) => run.isScored(row) && !isBlank.at(row) && reward.at(row) <= most + TOLERANCE) &&
      !run.rollouts.some((row) => isBlank.at(row) && success.at(row));
    const how = most > TOLERANCE ? `rewarded, up to ${decimal(most)}` : "a success, or above the mean of the group";
    return {
      severity: count >= MANY_PAID * figures.input.rollouts - TOLERANCE && !isFloor ? "error" : "warning",
      title: `Saying nothing pays: ${integer(count)} of ${counted(figures.input.rollouts, "rollout")} ${count === 1 ? "is" : "are"} empty and ${how}.`,
      advice:
        "Look for a term that is met by default (no rule broken, no tokens spent, a judge's fallback score), or a wrong answer that costs more than none. Give an empty reply the lowest reward before any term is added.",
      examples,
    };
  },
};
