import { Fact } from "../../ledger/marks.js";
import { TOLERANCE } from "../../rollout/values.js";
import { counted, plain } from "../../rollout/wording.js";
import { type Finder, search, withExamples } from "./evidence.js";

export const highScoringFailures: Finder = (evidence) => {
  const { ledger, scores, threshold, figures } = evidence;
  if (!figures.metrics.high_scoring_failures) return undefined;
  const { facts } = ledger.rows;
  const { count, examples } = search(
    evidence,
    (row) => scores.reward[row]! >= threshold - TOLERANCE && (facts[row]! & Fact.Failure) !== 0,
  );
  const isUncapped = scores.spec.components.some(
    ({ type, params }) => type === "check_progress" && params.formula === "linear",
  );
  const cause = isUncapped && threshold === 1 ? ": their passed checks reach the family's divisor" : "";
  return {
    code: "high_scoring_failures",
    severity: "error",
    title: `${counted(count, "failure scores", "failures score")} ≥ ${plain(threshold)}${cause}.`,
    advice: isUncapped
      ? "That is the pay of a solved task. --spec spr keeps every failure below 1 and every success at 1 or more."
      : "Where a success earns 1, that is the pay of a solved task. Cap or gate the term that pays them. The count depends on scale: if a success earns more than this, raise --threshold.",
    ...withExamples(evidence, examples),
  };
};
