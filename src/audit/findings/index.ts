import type { Metrics } from "../metrics/index.js";
import type { Measure } from "../metrics/measure.js";
import { allChecksPassedGateFailed } from "./all-checks-passed-gate-failed.js";
import { backwardsCredit } from "./backwards-credit.js";
import { brokenTasks } from "./broken-tasks.js";
import { successesWithFailedChecks, summaryMismatch, unknownStatus } from "./check-reports.js";
import { circularSuccess } from "./circular-success.js";
import type { FindingCode } from "./code.js";
import { componentOutage } from "./component-outage.js";
import { confessionPenalised } from "./confession-penalised.js";
import { emptyResponses, paidEmptyResponses } from "./empty-responses.js";
import { errorRate, truncationRate } from "./endings.js";
import { commandToExplain, type Draft, type Evidence, type FindingKind } from "./evidence.js";
import { failureAdvantageShare } from "./failure-advantage-share.js";
import { failuresWithoutReport } from "./failures-without-report.js";
import { fallbackDivisor } from "./fallback-divisor.js";
import type { Finding, Severity, Topic } from "./finding.js";
import { flakyTasks } from "./flaky-tasks.js";
import { flatGroups } from "./flat-groups.js";
import { groupsSpanFiles } from "./groups-span-files.js";
import { highScoringFailures } from "./high-scoring-failures.js";
import { idleComponent } from "./idle-component.js";
import { invalidAdvantages } from "./invalid-advantages.js";
import { inversions } from "./inversions.js";
import { falseFailRate, falsePassRate } from "./label-disagreements.js";
import { lengthBias } from "./length-bias.js";
import { lengthDrift } from "./length-drift.js";
import { loggedAdvantage } from "./logged-advantage.js";
import { loggedRewardDiffers } from "./logged-mismatches.js";
import { loneRollouts } from "./lone-rollouts.js";
import { malformedRecords } from "./malformed-records.js";
import { missingChecks } from "./missing-checks.js";
import { missingComponent } from "./missing-component.js";
import { noOutcome } from "./no-outcome.js";
import { noPairs } from "./no-pairs.js";
import { noSignal } from "./no-signal.js";
import { noiseAmplified } from "./noise-amplified.js";
import { outcomeFromChecks } from "./outcome-from-checks.js";
import { passedOverFiles } from "./passed-over-files.js";
import {
  fullPotentialFailures,
  partialPotentialSuccesses,
  potentialMismatch,
  potentialRegressions,
  unanchoredStarts,
} from "./potential.js";
import { recalibratedDivisors } from "./recalibrated-divisors.js";
import { rewardCollapse } from "./reward-collapse.js";
import { rewardOutcomeDivergence } from "./reward-outcome-divergence.js";
import { duplicateResponses, inconsistentRewards } from "./same-text.js";
import { shortcut } from "./shortcut.js";
import { sparseComponent } from "./sparse-component.js";
import { staleDivisor } from "./stale-divisor.js";
import { strayFiles } from "./stray-files.js";
import { ties } from "./ties.js";
import { toolErrorRate } from "./tool-error-rate.js";
import { topPickFailureRate } from "./top-pick-failure-rate.js";
import { uncentredAdvantage } from "./uncentred-advantage.js";
import { unknownOutcomes } from "./unknown-outcomes.js";
import { unmatchedLabels } from "./unmatched-labels.js";
import { unpaidAnswers } from "./unpaid-answers.js";
import { unpaidMetrics } from "./unpaid-metrics.js";
import { unscoredRollouts } from "./unscored-rollouts.js";
import { untrainedReward } from "./untrained-reward.js";
import { wrongMajority } from "./wrong-majority.js";

/** In the order in which findings of one severity are listed. */
export const FINDINGS: Readonly<Record<FindingCode, FindingKind>> = {
  no_signal: noSignal,
  untrained_reward: untrainedReward,
  shortcut,
  reward_collapse: rewardCollapse,
  component_outage: componentOutage,
  reward_outcome_divergence: rewardOutcomeDivergence,
  paid_empty_responses: paidEmptyResponses,
  unpaid_answers: unpaidAnswers,
  backwards_credit: backwardsCredit,
  inversions,
  ties,
  high_scoring_failures: highScoringFailures,
  all_checks_passed_gate_failed: allChecksPassedGateFailed,
  full_potential_failures: fullPotentialFailures,
  unanchored_starts: unanchoredStarts,
  confession_penalised: confessionPenalised,
  false_pass_rate: falsePassRate,
  false_fail_rate: falseFailRate,
  logged_mismatches: loggedRewardDiffers,
  error_rate: errorRate,
  empty_responses: emptyResponses,
  tool_error_rate: toolErrorRate,
  invalid_advantages: invalidAdvantages,
  uncentred_advantage: uncentredAdvantage,
  inconsistent_rewards: inconsistentRewards,
  broken_tasks: brokenTasks,
  flaky_tasks: flakyTasks,
  idle_component: idleComponent,
  truncation_rate: truncationRate,
  length_drift: lengthDrift,
  length_bias: lengthBias,
  duplicate_responses: duplicateResponses,
  flat_groups: flatGroups,
  no_outcome: noOutcome,
  groups_span_files: groupsSpanFiles,
  stray_files: strayFiles,
  unmatched_labels: unmatchedLabels,
  circular_success: circularSuccess,
  missing_component: missingComponent,
  unpaid_metrics: unpaidMetrics,
  sparse_component: sparseComponent,
  fallback_divisor: fallbackDivisor,
  recalibrated_divisors: recalibratedDivisors,
  stale_divisor: staleDivisor,
  outcome_from_checks: outcomeFromChecks,
  no_pairs: noPairs,
  lone_rollouts: loneRollouts,
  malformed_records: malformedRecords,
  passed_over_files: passedOverFiles,
  unscored_rollouts: unscoredRollouts,
  unknown_outcomes: unknownOutcomes,
  top_pick_failure_rate: topPickFailureRate,
  wrong_majority_rate: wrongMajority,
  noise_amplified: noiseAmplified,
  successes_with_failed_checks: successesWithFailedChecks,
  potential_regressions: potentialRegressions,
  partial_potential_successes: partialPotentialSuccesses,
  potential_mismatch: potentialMismatch,
  failures_without_report: failuresWithoutReport,
  unknown_status: unknownStatus,
  summary_mismatch: summaryMismatch,
  missing_checks: missingChecks,
  failure_advantage_share: failureAdvantageShare,
  logged_advantage: loggedAdvantage,
};

export type { FindingCode };
export const FINDING_CODES = Object.keys(FINDINGS) as FindingCode[];
export const FINDING_MEASURES: readonly Measure[] = Object.values(FINDINGS).flatMap(({ measures = [] }) => measures);

const SEVERITIES: readonly Severity[] = ["error", "warning", "info"];

export function isAtLeast({ severity }: Finding, least: Severity): boolean {
  return SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(least);
}

export function topicOf(code: FindingCode): Topic | undefined {
  return FINDINGS[code].topic;
}

export function briefOf(code: FindingCode, metrics: Metrics, finding?: Finding): string | undefined {
  return FINDINGS[code].brief?.(metrics, finding);
}

function findingFrom(code: FindingCode, draft: Draft, evidence: Evidence): Finding {
  const { severity, title, advice, next: ownNext, examples = [], ...others } = draft;
  const next = ownNext ?? (examples[0] && commandToExplain(evidence, examples[0]));
  const message = `${title} ${advice}${next ? ` Next: ${next}` : ""}`;
  const withoutRows = examples.map(({ row: _row, ...example }) => example);
  return { code, severity, message, title, advice, next, ...others, examples: withoutRows };
}

/** Most serious first. */
export function findingsOf(evidence: Evidence): Finding[] {
  return FINDING_CODES.flatMap((code) =>
    [FINDINGS[code].find(evidence) ?? []].flat().map((draft) => findingFrom(code, draft, evidence)),
  ).sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
}
