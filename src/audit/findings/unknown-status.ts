import { Fact } from "../../ledger/marks.js";
import { counted } from "../../rollout/wording.js";
import { type Finder, searchWithFact, withExamples } from "./evidence.js";

export const unknownStatus: Finder = (evidence) => {
  const found = searchWithFact(evidence, Fact.UnknownStatus);
  if (!found) return undefined;
  return {
    code: "unknown_status",
    severity: "warning",
    title: `${counted(found.count, "report has", "reports have")} a check whose status is none that CTRF knows.`,
    advice: "It was counted as run and not passed. Make the reporter write passed, failed, skipped, pending or other.",
    ...withExamples(evidence, found.examples),
  };
};
