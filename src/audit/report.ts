import type { Behaviours } from "../behaviours/behaviour.js";
import type { PlanLine } from "../read/notes.js";
import type { OutcomeCandidate } from "../read/records/outcome-candidates.js";
import type { Cadence } from "../reward/component.js";
import type { ReportState } from "../rollout/checks.js";
import type { Estimator } from "../run/advantage.js";
import type { Finding } from "./findings/finding.js";
import type { SpecSummary } from "./findings/spec-summary.js";
import type { Intervals, Metrics } from "./metrics/index.js";
import type { DefinedValues, GroupDetail } from "./report-rows.js";
import type { TaskSummary } from "./tasks/task-report.js";
import type { BestOfN } from "./teaching/best-of-n.js";
import type { Selected } from "./teaching/selection.js";

export type * from "./report-rows.js";

/** The result of auditing one spec on one input. It is also the JSON output, key for key. */
export interface Report extends Partial<Behaviours> {
  readonly schema_version: 1;
  /** The result in a sentence. */
  readonly conclusion: string;
  readonly spec: SpecSummary;
  readonly settings: { readonly threshold: number; readonly advantage: Estimator };
  /** The logs, as they were given. */
  readonly inputs: readonly string[];
  readonly input: InputSummary;
  readonly reports: Record<ReportState, number>;
  /** Only under `--labels`: how many fitted a rollout, and how many none. */
  readonly labels?: { readonly matched: number; readonly unmatched: number } | undefined;
  readonly metrics: Metrics;
  readonly intervals: Intervals;
  /** Only under `--define`. */
  readonly defined?: DefinedValues | undefined;
  readonly components: ComponentSummary[];
  /** What the advantage goes with, within groups. */
  readonly selection: Selected[];
  readonly best_of_n: BestOfN[];
  readonly families: FamilySummary[];
  readonly steps: StepSummary[];
  /** One for each run that has steps. */
  readonly trends: Trend[];
  /** Only under `--by`: its key, and the metrics for each value of that key. */
  readonly by?: string | undefined;
  readonly breakdown?: NamedSlice[] | undefined;
  /** Only under `--by task`: the same list as `breakdown`. */
  readonly tasks?: NamedSlice[] | undefined;
  /** Only if the log names tasks. */
  readonly task_summary?: TaskSummary | undefined;
  /** Only under a contract, prerequisites first. */
  readonly nodes?: NodeSummary[] | undefined;
  /** Only if no outcome is known. */
  readonly success_candidates?: OutcomeCandidate[] | undefined;
  readonly distribution: Distribution;
  /** The successes that reach the threshold, as `high_scoring_failures` counts the failures. */
  readonly high_scoring_successes: number;
  /** The mixed groups in which a failure comes closest to a success, or passes it furthest. */
  readonly worst_groups: GroupDetail[];
  readonly findings: Finding[];
}

export interface InputSummary {
  /** Records that parsed: rollouts and duplicates. */
  readonly records: number;
  readonly rollouts: number;
  /** Chunks and copies of a rollout, and batches that were logged again. */
  readonly duplicates: number;
  /** Copies that were not read, since the log itself was. */
  readonly copied_files: number;
  readonly copied_records: number;
  readonly malformed: number;
  readonly unscored: number;
  readonly unknown_outcome: number;
  /** Rollouts that are unscored, of unknown outcome, or both. */
  readonly unaudited: number;
  /** Files found in a folder that are no known format. */
  readonly passed_over: number;
  /** Files that a tool keeps beside its logs. */
  readonly side_files: number;
  readonly formats: FormatSummary[];
  /** How the logs were taken, where a reader had to choose. */
  readonly remarks: string[];
  /** What is read of each file, or why it is skipped. Files that are read alike may share a line. */
  readonly plan: PlanLine[];
  /** The number of training runs that are named. */
  readonly runs: number;
}

/** What was read, and what was taken as success, group and reward. */
export interface FormatSummary {
  readonly name: string;
  readonly title: string;
  readonly files: number;
  readonly success: string;
  readonly group: string;
  readonly reward: string;
  /** The outcome usually comes from the same tests as the checks. */
  readonly gates_on_checks: boolean;
}

export interface ComponentSummary {
  readonly name: string;
  readonly cadence: Cadence;
  /** Null if the log gives different rollouts different weights. */
  readonly weight: number | null;
  /** The mean contribution; at weight 0, the mean value. */
  readonly mean: number | null;
  readonly missing: number;
  /** Its share of the variance within groups: how much of the ranking it does. */
  readonly variance_share: number | null;
}

export interface NamedSlice {
  readonly name: string;
  /** Scored ones. */
  readonly rollouts: number;
  readonly metrics: Metrics;
  readonly defined?: DefinedValues | undefined;
}

export interface FamilySummary extends NamedSlice {
  readonly divisor?: number | undefined;
  readonly is_fallback?: boolean | undefined;
  /** What `calibrate` would give on this input. */
  readonly own_quantile?: number | null | undefined;
}

export interface StepSummary {
  readonly step: number;
  readonly rollouts: number;
  readonly metrics: Metrics;
  readonly defined?: DefinedValues | undefined;
  readonly components: ComponentSummary[];
}

export interface Trend {
  /** Null if the log names no run. */
  readonly run: string | null;
  readonly points: TrendPoint[];
}

/** The scored rollouts of one step or, in a long run, of those from `step` to `last_step`. */
export interface TrendPoint {
  readonly step: number;
  readonly last_step: number;
  readonly rollouts: number;
  readonly reward: number;
  readonly success: number | null;
  /** In tokens, else characters. */
  readonly length: number | null;
  readonly pairs: number;
  readonly inversions: number;
  /** What each term added to the mean reward. */
  readonly terms: Record<string, number>;
  readonly defined?: DefinedValues | undefined;
}

export interface NodeSummary {
  readonly name: string;
  /** Those scored under a contract with this node. */
  readonly rollouts: number;
  /** Those that left it unfinished though its prerequisites were done. */
  readonly stalled: number;
  /** The mean share of Φ that it earned and its prerequisites held back. */
  readonly withheld: number;
}

/** Rollouts by reward, in equal bins from `low` to `high`. */
export interface Distribution {
  readonly low: number;
  readonly high: number;
  readonly successes: number[];
  readonly failures: number[];
  readonly unknown: number[];
}
