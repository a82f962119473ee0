import { counted, percent } from "../../rollout/wording.js";
import { METRICS } from "../metrics/index.js";
import { type FindingKind, searchAll } from "./evidence.js";
import { measured } from "./needs.js";

function disagreements(
  metric: "false_pass_rate" | "false_fail_rate",
  [truth, logged]: [string, string],
  advice: string,
): Pick<FindingKind, "find"> {
  return {
    find(evidence) {
      if (!evidence.run.isLabelled) return undefined;
      const { count, examples } = searchAll(
        evidence,
        (row) => METRICS[metric].holds(evidence.run, row),
        () => `labelled a ${truth}`,
      );
      if (count === 0) return undefined;
      const { metrics, intervals } = evidence.figures;
      const range = intervals[metric] ? ` (95% interval ${intervals[metric].map(percent).join(" to ")})` : "";
      const estimate = metrics[metric]
        ? `: an estimated ${percent(metrics[metric])} of all true ${truth === "success" ? "successes" : "failures"}${range}`
        : "";
      const title = `${counted(count, "rollout")} that the labels call a ${truth} ${count === 1 ? "was" : "were"} logged as a ${logged}${estimate}.`;
      return { severity: "warning", title, advice, examples };
    },
  };
}

export const falsePassRate: FindingKind = {
  topic: "truth",
  brief: (m) => (m.false_pass_rate ? `${percent(m.false_pass_rate)} of failures pass` : "false passes"),
  needs: [measured("wrong_pass_share", "labels on logged successes")],
  weakensTuning: true,
  ...disagreements(
    "false_pass_rate",
    ["failure", "success"],
    "If the labels are right, the verifier can be satisfied without solving the task, and training pays for that. Read these rollouts, and add the check that would catch them.",
  ),
};

export const falseFailRate: FindingKind = {
  topic: "truth",
  brief: (m) => (m.false_fail_rate ? `${percent(m.false_fail_rate)} of successes fail` : "false fails"),
  needs: [measured("false_fail_rate", "labels on logged failures")],
  ...disagreements(
    "false_fail_rate",
    ["success", "failure"],
    "If the labels are right, the verifier rejects good work, and training pushes away from it. Read these rollouts, and loosen or repair the check that failed.",
  ),
};
