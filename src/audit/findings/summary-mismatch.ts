import { Fact } from "../../ledger/marks.js";
import { counted } from "../../rollout/wording.js";
import { type Finder, searchWithFact, withExamples } from "./evidence.js";

export const summaryMismatch: Finder = (evidence) => {
  const found = searchWithFact(evidence, Fact.SummaryDisagrees);
  if (!found) return undefined;
  return {
    code: "summary_mismatch",
    severity: "warning",
    title: `In ${counted(found.count, "report")}, the summary disagrees with the tests listed.`,
    advice:
      "The tests were counted here. A trainer that reads the summary pays something else: make it count the tests.",
    ...withExamples(evidence, found.examples),
  };
};
