import { Fact } from "../../ledger/marks.js";
import { counted } from "../../rollout/wording.js";
import { type Finder, search, withExamples } from "./evidence.js";

export const summaryMismatch: Finder = (evidence) => {
  if (!(evidence.facts & Fact.SummaryDisagrees)) return undefined;
  const { count, examples } = search(evidence, (row) => evidence.ledger.rows.has(row, Fact.SummaryDisagrees));
  if (count === 0) return undefined;
  return {
    code: "summary_mismatch",
    severity: "warning",
    title: `In ${counted(count, "report")}, the summary disagrees with the tests listed.`,
    advice:
      "The tests were counted here. A trainer that reads the summary pays something else: make it count the tests.",
    ...withExamples(evidence, examples),
  };
};
