import { TOLERANCE } from "../../rollout/values.js";
import { integer, plain } from "../../rollout/wording.js";
import type { Run } from "../../run/run.js";
import { countOf } from "../tasks/task-index.js";
import { FEWEST_FOR_ERROR, runsToJudge } from "./each-run.js";
import { type Draft, exampleAt, type FindingKind } from "./evidence.js";
import { atLeast } from "./needs.js";

function draftOf(run: Run, rows: Int32Array, ofRun: string): Draft | undefined {
  const { reward, loggedAdvantage } = run.columns;
  const first = rows.find((row) => run.isScored(row));
  if (first === undefined) return undefined;
  const found = { severity: "error", examples: [exampleAt(run, first)] } satisfies Partial<Draft>;
  const paid = reward.at(first);
  if (!rows.some((row) => run.isScored(row) && Math.abs(reward.at(row) - paid) > TOLERANCE)) {
    const scored = countOf(rows, (row) => run.isScored(row));
    if (paid > TOLERANCE || scored < FEWEST_FOR_ERROR) return undefined;
    return {
      ...found,
      title: `Nothing can be learnt: all ${integer(scored)} rollouts${ofRun} are paid ${plain(paid)}.`,
      advice:
        "Run the grader on a reply that you know to be right. If it pays that one, add easier tasks or partial credit.",
    };
  }
  if (!loggedAdvantage.exists || rows.some((row) => Math.abs(loggedAdvantage.at(row)) > TOLERANCE)) return undefined;
  const zeros = countOf(rows, (row) => loggedAdvantage.has(row));
  if (zeros < FEWEST_FOR_ERROR) return undefined;
  return {
    ...found,
    title: `Nothing can be learnt: all ${integer(zeros)} logged advantages${ofRun} are 0, although the rewards differ.`,
    advice:
      "Check that the trainer samples several rollouts of each prompt, that they differ, and that it groups them together.",
  };
}

export const noSignal: FindingKind = {
  dependsOnLevel: true,
  topic: "grading",
  brief: () => "nothing to learn from",
  needs: [atLeast(FEWEST_FOR_ERROR, "rollouts")],
  gate: { from: "error", verdict: "fail" },
  find({ run }) {
    for (const { rows, ofRun } of runsToJudge(run)) {
      const draft = draftOf(run, rows, ofRun);
      if (draft) return draft;
    }
    return undefined;
  },
};
