import { Fact, Mark } from "../../ledger/marks.js";
import { readsConfessions } from "../../reward/needs.js";
import { type Spec, specUses } from "../../reward/spec.js";
import type { Metrics } from "../metrics.js";

/** Positions in a tally: sums that add up from groups to families, steps and the whole run. */
export enum Sum {
  Scored,
  Successes,
  Failures,
  /** Of rewards less a common origin, which keeps the variance exact far from 0. */
  Reward,
  RewardSquared,
  FailureMass,
  SuccessMass,
  HighScoringFailures,
  Logged,
  LoggedMismatches,
  /** Rollouts of known outcome whose reward is not S. */
  OffOutcome,
  /** Scored rollouts that are alone in their group. */
  Alone,
  Groups,
  FlatGroups,
  MixedGroups,
  AllFailGroups,
  AllFailGroupsWithSignal,
  Pairs,
  Inversions,
  Ties,
  FailureAdvantage,
  SuccessAdvantage,
  TopPickFailures,
  NoisyGroups,
  /** From here on, sums that only rollouts with marks add to. */
  MajorityGroups,
  WrongMajorities,
  FirstMarked,
}

export interface MarkedCount {
  readonly mark: Mark;
  /** The outcome it asks for, if any. */
  readonly outcome?: Fact;
}

/** Counts of rollouts that carry a mark. The findings pick their examples by the same rules. */
export const MARKED = {
  with_report: { mark: Mark.HasReport },
  all_checks_passed_gate_failed: { mark: Mark.AllChecksPassed, outcome: Fact.Failure },
  successes_with_failed_checks: { mark: Mark.SomeCheckFailed, outcome: Fact.Success },
  with_potential: { mark: Mark.HasPotential },
  potential_regressions: { mark: Mark.Regressed },
  full_potential_failures: { mark: Mark.FullPotential, outcome: Fact.Failure },
  partial_potential_successes: { mark: Mark.PartialPotential, outcome: Fact.Success },
  unanchored_starts: { mark: Mark.Unanchored },
  potential_mismatch: { mark: Mark.PotentialDiffers },
  misbehaved: { mark: Mark.Misbehaved },
  confessed: { mark: Mark.Confessed },
} as const satisfies Record<string, MarkedCount>;

export type MarkedName = keyof typeof MARKED;

const MARKED_NAMES = Object.keys(MARKED);

export class Tally {
  readonly sums = new Float64Array(Sum.FirstMarked + MARKED_NAMES.length);
  minMargin = Infinity;
  /** Most logs have no marks, and then the later sums need no adding. */
  hasMarks = false;

  add(other: Tally): void {
    const { sums } = this;
    const added = other.sums;
    const end = other.hasMarks ? sums.length : Sum.MajorityGroups;
    for (let index = 0; index < end; index++) sums[index]! += added[index]!;
    if (other.minMargin < this.minMargin) this.minMargin = other.minMargin;
    this.hasMarks ||= other.hasMarks;
  }

  of(sum: Sum): number {
    return this.sums[sum]!;
  }

  marked(name: MarkedName): number {
    return this.sums[Sum.FirstMarked + MARKED_NAMES.indexOf(name)]!;
  }
}

export function ratio(part: number, whole: number): number | null {
  return whole > 0 ? part / whole : null;
}

export function metricsOf(tally: Tally, origin: number, spec: Spec): Metrics {
  const sum = (position: Sum): number => tally.of(position);
  const given = (basis: number, value: number): number | null => (basis > 0 ? value : null);
  const known = sum(Sum.Successes) + sum(Sum.Failures);
  const scored = sum(Sum.Scored);
  const pairs = sum(Sum.Pairs);
  const mean = sum(Sum.Reward) / scored;
  const withReports = known * tally.marked("with_report");
  const withPotential = tally.marked("with_potential");
  return {
    successes: sum(Sum.Successes),
    failures: sum(Sum.Failures),
    failure_rate: ratio(sum(Sum.Failures), known),
    mean_reward: given(scored, origin + mean),
    reward_variance: given(scored, Math.max(0, sum(Sum.RewardSquared) / scored - mean * mean)),
    failure_reward_mass: ratio(sum(Sum.FailureMass), sum(Sum.FailureMass) + sum(Sum.SuccessMass)),
    high_scoring_failures: given(known, sum(Sum.HighScoringFailures)),
    all_checks_passed_gate_failed: given(withReports, tally.marked("all_checks_passed_gate_failed")),
    successes_with_failed_checks: given(withReports, tally.marked("successes_with_failed_checks")),
    groups: sum(Sum.Groups),
    flat_groups: sum(Sum.FlatGroups),
    mixed_groups: sum(Sum.MixedGroups),
    all_fail_groups: sum(Sum.AllFailGroups),
    all_fail_groups_with_signal: sum(Sum.AllFailGroupsWithSignal),
    pairs,
    inversions: given(pairs, sum(Sum.Inversions)),
    ties: given(pairs, sum(Sum.Ties)),
    inversion_rate: ratio(sum(Sum.Inversions), pairs),
    min_margin: given(pairs, tally.minMargin),
    failure_advantage_share: ratio(sum(Sum.FailureAdvantage), sum(Sum.FailureAdvantage) + sum(Sum.SuccessAdvantage)),
    top_pick_failure_rate: ratio(sum(Sum.TopPickFailures), sum(Sum.MixedGroups)),
    logged_mismatches: given(sum(Sum.Logged), sum(Sum.LoggedMismatches)),
    ...(specUses(spec, "potentials") && {
      potential_regressions: given(withPotential, tally.marked("potential_regressions")),
      full_potential_failures: given(withPotential * known, tally.marked("full_potential_failures")),
      partial_potential_successes: given(withPotential * known, tally.marked("partial_potential_successes")),
      unanchored_starts: given(withPotential, tally.marked("unanchored_starts")),
    }),
    ...(readsConfessions(spec) && { confession_rate: ratio(tally.marked("confessed"), tally.marked("misbehaved")) }),
    ...(spec.components.some(({ type }) => type === "majority_vote") && {
      wrong_majority_rate: ratio(sum(Sum.WrongMajorities), sum(Sum.MajorityGroups)),
    }),
  };
}
