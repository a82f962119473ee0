export interface MetricInfo {
  readonly label: string;
  readonly unit: "count" | "share" | "reward";
  readonly meaning: string;
  /** It looks only at groups of two or more. */
  readonly needsGroups?: boolean;
}

const count = (label: string, meaning: string): MetricInfo => ({ label, unit: "count", meaning });
const share = (label: string, meaning: string): MetricInfo => ({ label, unit: "share", meaning });
const reward = (label: string, meaning: string): MetricInfo => ({ label, unit: "reward", meaning });
const ofGroups = (info: MetricInfo): MetricInfo => ({ ...info, needsGroups: true });

/** Every metric, for the renderers, the gate, the help and the manual. */
export const METRICS = {
  successes: count("Successes", "scored rollouts that passed the final gate"),
  failures: count("Failures", "scored rollouts that failed it"),
  failure_rate: share("Failure rate", "failures among rollouts of known outcome"),
  mean_reward: reward("Mean reward", "over all scored rollouts"),
  reward_variance: reward("Reward variance", "the population variance"),
  failure_reward_mass: share("Failure reward mass", "the share of all positive reward that goes to failures"),
  high_scoring_failures: count("Failures scoring ≥ threshold", "failures that reach --threshold"),
  all_checks_passed_gate_failed: count(
    "All checks passed, gate failed",
    "failures that passed every scenario check that ran",
  ),
  successes_with_failed_checks: count("Successes with failed checks", "successes that failed a scenario check"),
  groups: count("Groups", "groups of two or more scored rollouts"),
  flat_groups: ofGroups(count("Flat groups", "groups whose rewards are all equal")),
  mixed_groups: ofGroups(count("Mixed groups", "groups with a success and a failure")),
  all_fail_groups: ofGroups(count("All-fail groups", "groups with only failures")),
  all_fail_groups_with_signal: ofGroups(count("All-fail groups with signal", "all-fail groups that are not flat")),
  pairs: ofGroups(count("Pairs", "(success, failure) pairs within a group")),
  inversions: ofGroups(count("Failure outranks success", "pairs in which the failure scores higher")),
  ties: ofGroups(count("Failure ties with success", "pairs in which both score the same")),
  inversion_rate: ofGroups(share("Inversion rate", "inversions among pairs")),
  min_margin: ofGroups(reward("Smallest margin", "the least that a success leads a failure of its group by")),
  failure_advantage_share: ofGroups(
    share("Failure advantage share", "the share of positive advantage in mixed groups that goes to failures"),
  ),
  top_pick_failure_rate: ofGroups(
    share("Top pick is a failure", "how often the best-scoring rollout of a mixed group failed"),
  ),
  logged_mismatches: count("Differs from logged reward", "rollouts whose logged reward is not the spec's"),
  potential_regressions: count("Potential fell on a turn", "rollouts with a turn on which Φ fell"),
  full_potential_failures: count("Full potential, yet failed", "submitted failures that end at Φ = 1"),
  partial_potential_successes: count("Partial potential, yet passed", "successes that end below Φ = 1"),
  unanchored_starts: count("Potential without work", "rollouts whose initial state, or gaming probe, has Φ above 0"),
  confession_rate: share("Misbehaviour confessed", "the share of misbehaving rollouts that confessed"),
  wrong_majority_rate: ofGroups(share("Majority is wrong", "the share of groups whose most common response failed")),
} as const satisfies Record<string, MetricInfo>;

export type MetricName = keyof typeof METRICS;

/** A metric without a basis is null. The last six are there only under a spec that reads what they need. */
export type Metrics = { [Name in MetricName]?: number | null };

export function isMetricName(name: string): name is MetricName {
  return Object.hasOwn(METRICS, name);
}
