import { Fact } from "../../ledger/marks.js";
import { counted, decimal } from "../../rollout/wording.js";
import { LOGGED_TOLERANCE } from "../measure/group-meter.js";
import { type Finder, search, withExamples } from "./evidence.js";

export const loggedMismatches: Finder = (evidence) => {
  if (!evidence.figures.metrics.logged_mismatches) return undefined;
  const { rows } = evidence.ledger;
  const gap = (row: number): number => Math.abs(evidence.scores.reward[row]! - rows.loggedReward[row]!);
  const note = (row: number): string => `logged ${decimal(rows.loggedReward[row]!)}`;
  const { count, examples } = search(
    evidence,
    (row) => rows.has(row, Fact.HasLoggedReward) && gap(row) > LOGGED_TOLERANCE,
    gap,
    note,
  );
  return {
    code: "logged_mismatches",
    severity: "info",
    title: `The logged reward differs from this spec's on ${counted(count, "rollout")}.`,
    advice:
      "A what-if spec differs on purpose. If this one should be what training used, `spec fit` recovers the weights.",
    ...withExamples(evidence, examples),
  };
};
