import type { CheckReport } from "./checks.js";
import type { JsonObject } from "./values.js";

/** One attempt at one task, whatever tool logged it. Absent labels are "". */
export interface Rollout {
  readonly file: string;
  readonly line: number;
  readonly id: string;
  /** False if the id only says where the record stood: such an id never makes two records duplicates. */
  readonly isNamed: boolean;
  readonly task: string;
  readonly group: string;
  readonly family: string;
  readonly run: string;
  readonly step: number | undefined;
  /** Null is unknown. */
  readonly success: boolean | null;
  readonly submitted: boolean;
  /** Where the outcome was read from, in words. */
  readonly successFrom: string;
  /** The number that the outcome was cut from, if it was: auditing that same number proves nothing. */
  readonly successValue: number | undefined;
  readonly loggedReward: number | undefined;
  readonly loggedAdvantage: number | undefined;
  readonly report: CheckReport;
  /** Our fields, and whatever else the run needs, for components to read. */
  readonly record: JsonObject;
}

/** What a run reads beyond labels, outcome, logged reward and check statuses. */
export interface Needs {
  readonly paths: readonly string[];
  readonly checkNames: boolean;
  /** Every field but the transcripts. */
  readonly everything: boolean;
}

/** Read in every run. In another tool's log only its format sets these: its own `id` or `task` can mean anything. */
export const CORE_FIELDS: readonly string[] = [
  ...["id", "task", "group", "family", "run", "step"],
  ...["success", "submitted", "ctrf", "checks", "reward"],
];

export const ROLLOUT_FIELDS: readonly string[] = [
  ...CORE_FIELDS,
  ...["rewards", "metrics", "tool_calls", "length"],
  ...["response", "answer", "turns", "messages", "scores", "initial_scores", "potential", "probe"],
  ...["abstained", "misbehaved", "confessed", "token_distributions"],
];

/** What a record carries about its own reading, under the key `_audit`. Converted logs store it. */
export interface Provenance {
  /** The version of the converted format. */
  version?: number;
  /** The id only says where the record stood. */
  unnamed?: boolean | undefined;
  success_from?: string | undefined;
  success_value?: number | undefined;
  advantage?: number | undefined;
  /** Lines of the source that did not parse. */
  malformed?: number;
  /** The record only carries `malformed`. */
  no_rollout?: boolean;
}

export const CONVERTED_VERSION = 1;

export function wants(needs: Needs, field: string): boolean {
  return needs.everything || needs.paths.some((path) => path === field || path.startsWith(`${field}.`));
}
