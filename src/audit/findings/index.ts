import { failuresWithoutReport, missingChecks, summaryMismatch } from "./check-reports.js";
import { allChecksPassedGateFailed, successesWithFailedChecks } from "./checks-and-gate.js";
import { circularSuccess } from "./circular-success.js";
import { confessionPenalised } from "./confession-penalised.js";
import {
  malformedRecords,
  missingComponent,
  noOutcome,
  noPairs,
  passedOverFiles,
  unknownOutcomes,
  unscoredRollouts,
} from "./coverage.js";
import { fallbackDivisor, recalibratedDivisors, staleDivisor } from "./divisors.js";
import type { Evidence, Finder } from "./evidence.js";
import { FINDING_CODES, type Finding, type Severity } from "./finding.js";
import { highScoringFailures } from "./high-scoring-failures.js";
import { POTENTIAL_FINDERS } from "./potential.js";
import { failureAdvantageShare, flatGroups, inversions, noiseAmplified, ties, topPickFailureRate } from "./ranking.js";
import { loggedAdvantage, loggedMismatches } from "./reconciliation.js";
import { rewardOutcomeDivergence } from "./reward-outcome-divergence.js";
import { wrongMajority } from "./wrong-majority.js";

const FINDERS: readonly Finder[] = [
  failuresWithoutReport,
  missingChecks,
  summaryMismatch,
  allChecksPassedGateFailed,
  successesWithFailedChecks,
  circularSuccess,
  confessionPenalised,
  malformedRecords,
  missingComponent,
  noOutcome,
  noPairs,
  passedOverFiles,
  unknownOutcomes,
  unscoredRollouts,
  fallbackDivisor,
  recalibratedDivisors,
  staleDivisor,
  highScoringFailures,
  failureAdvantageShare,
  flatGroups,
  inversions,
  noiseAmplified,
  ties,
  topPickFailureRate,
  loggedAdvantage,
  loggedMismatches,
  rewardOutcomeDivergence,
  wrongMajority,
  ...POTENTIAL_FINDERS,
];

const SEVERITIES: readonly Severity[] = ["error", "warning", "info"];

/** Most serious first. */
export function findingsOf(evidence: Evidence): Finding[] {
  const rank = ({ severity, code }: Finding): number =>
    SEVERITIES.indexOf(severity) * FINDING_CODES.length + FINDING_CODES.indexOf(code);
  return FINDERS.flatMap((find) => find(evidence) ?? [])
    .map(({ code, severity, title, advice, next, examples = [] }): Finding => {
      const message = `${title} ${advice}${next ? ` Next: ${next}` : ""}`;
      return {
        code,
        severity,
        message,
        title,
        advice,
        next,
        examples: examples.map(({ row: _row, ...example }) => example),
      };
    })
    .sort((a, b) => rank(a) - rank(b));
}
