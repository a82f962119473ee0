import { meanOf } from "../../rollout/collections.js";
import { counted, decimal, integer } from "../../rollout/wording.js";
import { METRICS } from "../metrics/index.js";
import { type FindingKind, search, searchCounted } from "./evidence.js";
import { measured } from "./needs.js";

const FEWEST_FOR_ERROR = 3;
const SHARE_FOR_ERROR = 0.25;

export const unpaidAnswers: FindingKind = {
  topic: "grading",
  brief: (m) => `${counted(m.unpaid_answers!, "right answer")} unpaid`,
  needs: [measured("unpaid_answers", "final answers and references")],
  gate: { from: "error", verdict: "fail" },
  find(evidence) {
    const { reward, matchesAnswer } = evidence.run.columns;
    const found = searchCounted(
      evidence,
      METRICS.unpaid_answers,
      (row) => -reward.at(row),
      () => "its final answer is the reference",
    );
    if (!found) return undefined;
    const { count, rows, examples } = found;
    const matching = search(evidence.run, (row) => matchesAnswer.at(row) === true).count;
    const mean = meanOf(rows, (row) => reward.at(row));
    return {
      severity: count >= FEWEST_FOR_ERROR && count >= SHARE_FOR_ERROR * matching ? "error" : "warning",
      title: `Right answers are graded as wrong: ${integer(count)} of ${counted(matching, "reply", "replies")} that end in exactly the reference, paid ${decimal(mean)} on average.`,
      advice:
        "Usually the grader's parser expects another format than the prompt asks for, reads the wrong message, or timed out. Run the grader on one of these replies.",
      examples,
    };
  },
};
