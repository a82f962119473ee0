import { sumOf } from "../../rollout/collections.js";
import { counted, decimal, integer } from "../../rollout/wording.js";
import { METRICS } from "../metrics/index.js";
import { rightAnswers } from "../metrics/signs.js";
import { type FindingKind, searchAmong } from "./evidence.js";
import { measured } from "./needs.js";

/** A few cases are an error if they are a quarter of the right answers, and many if they are a tenth. */
function isGrave(count: number, matching: number): boolean {
  return (count >= 3 && 4 * count >= matching) || (count >= 10 && 10 * count >= matching);
}

export const unpaidAnswers: FindingKind = {
  dependsOnLevel: true,
  topic: "grading",
  brief: (m) => `${counted(m.unpaid_answers!, "right answer")} unpaid`,
  needs: [measured("unpaid_answers", "final answers and references")],
  gate: { from: "error", verdict: "fail" },
  measures: [rightAnswers],
  find(evidence) {
    const { reward } = evidence.run.columns;
    const found = searchAmong(
      evidence.run,
      evidence.totals.rowsOf(METRICS.unpaid_answers),
      (row) => -reward.at(row),
      () => "its final answer is the reference",
    );
    if (!found) return undefined;
    const { count, rows, examples } = found;
    const matching = evidence.totals.of(rightAnswers)!;
    const mean = sumOf(rows, (row) => reward.at(row)) / count;
    return {
      severity: isGrave(count, matching) ? "error" : "warning",
      title: `Right answers are graded as wrong: ${integer(count)} of ${counted(matching, "reply", "replies")} whose final answer is the reference, paid ${decimal(mean)} on average.`,
      advice:
        "Run the grader on one of these replies. Its parser may expect another format than the prompt asks for, read the wrong message, or time out.",
      examples,
    };
  },
};
