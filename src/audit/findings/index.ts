import { allChecksPassedGateFailed } from "./all-checks-passed-gate-failed.js";
import { circularSuccess } from "./circular-success.js";
import { confessionPenalised } from "./confession-penalised.js";
import type { Evidence, Finder } from "./evidence.js";
import { failureAdvantageShare } from "./failure-advantage-share.js";
import { failuresWithoutReport } from "./failures-without-report.js";
import { fallbackDivisor } from "./fallback-divisor.js";
import { FINDING_CODES, type Finding, type Severity } from "./finding.js";
import { flatGroups } from "./flat-groups.js";
import { highScoringFailures } from "./high-scoring-failures.js";
import { idleComponent } from "./idle-component.js";
import { inversions } from "./inversions.js";
import { loggedAdvantage } from "./logged-advantage.js";
import { loggedMismatches } from "./logged-mismatches.js";
import { loneRollouts } from "./lone-rollouts.js";
import { malformedRecords } from "./malformed-records.js";
import { missingChecks } from "./missing-checks.js";
import { missingComponent } from "./missing-component.js";
import { noOutcome } from "./no-outcome.js";
import { noPairs } from "./no-pairs.js";
import { noiseAmplified } from "./noise-amplified.js";
import { outcomeFromChecks } from "./outcome-from-checks.js";
import { passedOverFiles } from "./passed-over-files.js";
import { POTENTIAL_FINDERS } from "./potential.js";
import { recalibratedDivisors } from "./recalibrated-divisors.js";
import { rewardOutcomeDivergence } from "./reward-outcome-divergence.js";
import { sparseComponent } from "./sparse-component.js";
import { staleDivisor } from "./stale-divisor.js";
import { strayFiles } from "./stray-files.js";
import { successesWithFailedChecks } from "./successes-with-failed-checks.js";
import { summaryMismatch } from "./summary-mismatch.js";
import { ties } from "./ties.js";
import { topPickFailureRate } from "./top-pick-failure-rate.js";
import { unknownOutcomes } from "./unknown-outcomes.js";
import { unknownStatus } from "./unknown-status.js";
import { unpaidMetrics } from "./unpaid-metrics.js";
import { unscoredRollouts } from "./unscored-rollouts.js";
import { untrainedReward } from "./untrained-reward.js";
import { wrongMajority } from "./wrong-majority.js";

const FINDERS: readonly Finder[] = [
  failuresWithoutReport,
  missingChecks,
  summaryMismatch,
  allChecksPassedGateFailed,
  successesWithFailedChecks,
  circularSuccess,
  outcomeFromChecks,
  confessionPenalised,
  malformedRecords,
  missingComponent,
  noOutcome,
  noPairs,
  passedOverFiles,
  strayFiles,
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
  untrainedReward,
  loggedMismatches,
  rewardOutcomeDivergence,
  wrongMajority,
  idleComponent,
  sparseComponent,
  loneRollouts,
  unpaidMetrics,
  unknownStatus,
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
