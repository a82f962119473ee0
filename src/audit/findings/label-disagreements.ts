import { counted, percent } from "../../rollout/wording.js";
import { METRICS } from "../metrics/index.js";
import { type FindingKind, searchAll } from "./evidence.js";
import { LABELS } from "./needs.js";

function disagreements(
  metric: "false_pass_rate" | "false_fail_rate",
  [truth, logged]: [string, string],
  advice: string,
): Pick<FindingKind, "find"> {
  return {
    find(evidence) {
      const rate = evidence.figures.metrics[metric];
      if (!rate) return undefined;
      const { count, examples } = searchAll(
        evidence,
        (row) => METRICS[metric].holds(evidence.run, row),
        () => `labelled a ${truth}`,
      );
      const title = `${counted(count, "rollout")} that the labels call a ${truth} ${count === 1 ? "was" : "were"} logged as a ${logged} (${percent(rate)} of them).`;
      return { severity: "warning", title, advice, examples };
    },
  };
}

export const falsePassRate: FindingKind = {
  topic: "truth",
  brief: (m) => `${percent(m.false_pass_rate!)} false passes`,
  needs: [LABELS],
  weakensTuning: true,
  ...disagreements(
    "false_pass_rate",
    ["failure", "success"],
    "If the labels are right, the verifier can be satisfied without solving the task, and training pays for that. Read these rollouts, and add the check that would catch them.",
  ),
};

export const falseFailRate: FindingKind = {
  topic: "truth",
  brief: (m) => `${percent(m.false_fail_rate!)} false fails`,
  needs: [LABELS],
  ...disagreements(
    "false_fail_rate",
    ["success", "failure"],
    "If the labels are right, the verifier rejects good work, and training pushes away from it. Read these rollouts, and loosen or repair the check that failed.",
  ),
};
