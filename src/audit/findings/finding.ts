/** In the order in which findings of one severity are listed. */
export const FINDING_CODES = [
  "no_outcome",
  "untrained_reward",
  "inversions",
  "ties",
  "high_scoring_failures",
  "all_checks_passed_gate_failed",
  "full_potential_failures",
  "unanchored_starts",
  "confession_penalised",
  "stray_files",
  "circular_success",
  "missing_component",
  "unpaid_metrics",
  "idle_component",
  "sparse_component",
  "fallback_divisor",
  "recalibrated_divisors",
  "stale_divisor",
  "outcome_from_checks",
  "no_pairs",
  "lone_rollouts",
  "flat_groups",
  "malformed_records",
  "passed_over_files",
  "unscored_rollouts",
  "unknown_outcomes",
  "reward_outcome_divergence",
  "top_pick_failure_rate",
  "wrong_majority_rate",
  "noise_amplified",
  "successes_with_failed_checks",
  "potential_regressions",
  "partial_potential_successes",
  "potential_mismatch",
  "failures_without_report",
  "unknown_status",
  "summary_mismatch",
  "missing_checks",
  "failure_advantage_share",
  "logged_mismatches",
  "logged_advantage",
] as const;

export type FindingCode = (typeof FINDING_CODES)[number];
export type Severity = "error" | "warning" | "info";

export interface Example {
  /** `explain --id` takes it. */
  readonly id: string;
  readonly file: string;
  readonly line: number;
  readonly task?: string | undefined;
  readonly step?: number | undefined;
  readonly detail: string;
}

export interface Finding {
  readonly code: FindingCode;
  readonly severity: Severity;
  /** `title`, `advice` and `next` together. */
  readonly message: string;
  /** What happened. */
  readonly title: string;
  /** Why it matters, and what to try. */
  readonly advice: string;
  /** A command to paste. */
  readonly next?: string | undefined;
  /** Worst first. */
  readonly examples: Example[];
}

/** Writes commands on the same input, for a shell. */
export interface Commands {
  /** With the same spec too. */
  withSpec(command: string, ...args: string[]): string;
  withoutSpec(command: string, ...args: string[]): string;
  calibrate(...args: string[]): string;
}
