import { Fact } from "../../ledger/marks.js";
import { counted } from "../../rollout/wording.js";
import { type Finder, search, withExamples } from "./evidence.js";

export const unknownStatus: Finder = (evidence) => {
  if (!(evidence.facts & Fact.UnknownStatus)) return undefined;
  const { count, examples } = search(evidence, (row) => evidence.ledger.rows.has(row, Fact.UnknownStatus));
  if (count === 0) return undefined;
  return {
    code: "unknown_status",
    severity: "warning",
    title: `${counted(count, "report has", "reports have")} a check whose status is none that CTRF knows.`,
    advice: "It was counted as run and not passed. Make the reporter write passed, failed, skipped, pending or other.",
    ...withExamples(evidence, examples),
  };
};
