// How a report shows single rollouts and groups.
import type { UnscoredReason } from "../reward/component.js";
import type { Excerpts } from "./findings/finding.js";

/** For each `--define`, its value, or its mean over the rollouts that have one. Null without a number. */
export type DefinedValues = Record<string, number | null>;

export interface TurnRow {
  readonly reward: number;
  readonly return_to_go: number;
  readonly advantage: number;
  readonly potential?: number | undefined;
  readonly components: Record<string, number>;
}

/** One rollout as `--out` writes it. */
export interface ScoredRow {
  readonly id: string;
  readonly task: string | null;
  readonly family: string | null;
  readonly success: boolean | null;
  /** Null if unscored. */
  readonly reward: number | null;
  readonly advantage: number | null;
  /** Name to contribution. Of more than 100 terms, only those that the rollout has. */
  readonly components: Record<string, number>;
  readonly group?: string | undefined;
  readonly step?: number | undefined;
  readonly file: string;
  readonly line: number;
  readonly unscored?: UnscoredReason | undefined;
  readonly turns?: TurnRow[] | undefined;
  readonly run?: string | undefined;
  /** Equal for the rollouts of one group, and for no others. */
  readonly group_key: string;
  /** The scenario checks that passed and ran. Absent without a valid report. */
  readonly passed?: number | undefined;
  readonly ran?: number | undefined;
  readonly logged_reward?: number | undefined;
  readonly logged_advantage?: number | undefined;
  readonly tokens?: number | undefined;
  readonly chars?: number | undefined;
  readonly truncated?: boolean | undefined;
  readonly error?: string | undefined;
  /** Under labels, `success` is the label, and this is the outcome in the log. */
  readonly logged_success?: boolean | null | undefined;
  /** Only under `--define`. */
  readonly defined?: DefinedValues | undefined;
}

export interface RolloutDetail extends ScoredRow, Excerpts {
  /** Only where the spec pays a logged total: each logged term times its logged weight. They need not sum to it. */
  readonly logged_parts?: Record<string, number> | undefined;
  /** Its place among the rollouts of its line, if it is not the first. */
  readonly nth?: number | undefined;
  /** The scenario checks that passed and ran, and the divisor if the spec uses one. Absent without a valid report. */
  readonly checks?:
    | { readonly passed: number; readonly ran: number; readonly divisor?: number | undefined }
    | undefined;
}

export interface GroupDetail {
  /** The task or group key. */
  readonly name: string;
  /** Only where the input has several runs. */
  readonly run?: string | undefined;
  readonly step?: number | undefined;
  readonly size: number;
  /** These five count the whole group's scored rollouts, and its (success, failure) pairs. */
  readonly successes: number;
  readonly failures: number;
  readonly pairs: number;
  readonly inversions: number;
  readonly ties: number;
  /** Ascending. Of more than 256, that many even quantiles, the least and the greatest among them. */
  readonly success_rewards: number[];
  readonly failure_rewards: number[];
  /** The worst success's reward less the best failure's. */
  readonly margin: number | null;
  /** Best first. Of a large group, only those nearest to the margin. */
  readonly rollouts: RolloutDetail[];
}
