import { counted } from "../../rollout/wording.js";
import { METRICS } from "../metrics/index.js";
import { countingFinding } from "./counting-finding.js";
import type { FindingKind } from "./evidence.js";
import { OUTCOME, REPORTS } from "./needs.js";

export const successesWithFailedChecks: FindingKind = {
  needs: [REPORTS, OUTCOME],
  isAboutRanking: true,
  ...countingFinding(
    METRICS.successes_with_failed_checks,
    "warning",
    (count) => `${counted(count, "success", "successes")} failed a check.`,
    "Either the outcome is too lenient or the check does not matter. Tighten the outcome, or mark the check as hygiene.",
  ),
};

export const unknownStatus: FindingKind = {
  needs: [REPORTS],
  ...countingFinding(
    (columns) => columns.hasUnknownStatus,
    "warning",
    (count) => `${counted(count, "report has", "reports have")} a check whose status is none that CTRF knows.`,
    "It was counted as run and not passed. Make the reporter write passed, failed, skipped, pending or other.",
  ),
};

export const summaryMismatch: FindingKind = {
  needs: [REPORTS],
  ...countingFinding(
    (columns) => columns.summaryDisagrees,
    "warning",
    (count) => `In ${counted(count, "report")}, the summary disagrees with the tests listed.`,
    "The tests were counted here. A trainer that reads the summary pays something else: make it count the tests.",
  ),
};
