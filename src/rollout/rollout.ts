import type { CheckReport } from "./checks.js";
import type { JsonObject } from "./values.js";

/** All that an audit keeps of the text and tool calls of a rollout's assistant turns, else of its `response`. */
export interface GeneratedText {
  /** Code points. */
  readonly chars: number;
  /** A whole number below 2^53, equal for equal texts. */
  readonly hash: number;
  readonly isBlank: boolean;
  /** Whether the reply's final answer equals `answer`; undefined without a reference. */
  readonly matchesAnswer: boolean | undefined;
  /** Reads as sentences, or is long: not a short structured answer, which repeats by chance. */
  readonly isProse: boolean;
  /** Tool results, and those that are flagged as errors or begin with one. Undefined where the log cannot know. */
  readonly toolResults: number | undefined;
  readonly toolErrors: number | undefined;
  /** The last turn calls a tool, gets no result and does not submit. Undefined where there is no tool call. */
  readonly endsOnOpenCall: boolean | undefined;
}

/** One attempt at one task, whatever tool logged it. Absent labels are "". */
export interface Rollout {
  readonly file: string;
  readonly line: number;
  readonly id: string;
  /** False if the id only says where the record stood: such an id never makes two records duplicates. */
  readonly isNamed: boolean;
  /** Its place among the rollouts of its line, from 1. */
  readonly nth: number;
  readonly task: string;
  /** The start of the prompt, on one line. Only in a run that wants `prompt`, and never for a saved report. */
  readonly taskText?: string | undefined;
  readonly group: string;
  readonly family: string;
  readonly run: string;
  readonly step: number | undefined;
  /** Null is unknown. */
  readonly success: boolean | null;
  /** Under `--labels`, the outcome that the audit judges by. `success` stays what was logged, and is what pays. */
  readonly label?: boolean | null | undefined;
  readonly submitted: boolean;
  /** Where the outcome was read from, in words. */
  readonly successFrom: string;
  /** The number that the outcome was cut from, if it was: auditing that same number proves nothing. */
  readonly successValue: number | undefined;
  readonly loggedReward: number | undefined;
  readonly loggedAdvantage: number | undefined;
  /** Its trainer logs a batch again at each step that uses it. */
  readonly relogsBatches: boolean;
  readonly tokens: number | undefined;
  /** Stopped by a token, turn or time limit. Undefined if the record does not say. */
  readonly truncated: boolean | undefined;
  /** The name of what crashed or timed out; "" if the record says that nothing did, undefined if it does not say. */
  readonly error: string | undefined;
  /** Only in a run that wants `chars`, and where the text is logged. */
  readonly text: GeneratedText | undefined;
  readonly report: CheckReport;
  /** Our fields, and whatever else the run needs, for components to read. */
  readonly record: JsonObject;
}

/** What a run reads beyond labels, outcome, logged reward and check statuses. */
export interface Needs {
  readonly paths: readonly string[];
  /** The bare words of its formulas. */
  readonly words?: readonly string[];
  readonly checkNames: boolean;
  /** Every field but the transcripts. */
  readonly everything: boolean;
  /** The text is only shown, so bad UTF-8 in it is no error. */
  readonly isForShow?: boolean;
}

/** How a rollout ended, and what the trainer made of it. A component may read a log's own column of such a name. */
export const ENDING_FIELDS: readonly string[] = ["tokens", "truncated", "error", "advantage"];

/** Read in every run. In another tool's log only its format sets these: its own `id` or `task` can mean anything. */
export const CORE_FIELDS: readonly string[] = [
  "id",
  "task",
  "group",
  "family",
  "run",
  "step",
  "success",
  "submitted",
  "ctrf",
  "checks",
  "reward",
  ...ENDING_FIELDS,
];

/** Common names for our fields. In our own format they are read where a record lacks ours, the first that it has. */
export const ALIASES: Readonly<Record<string, readonly string[]>> = {
  task: ["task_id", "problem_id"],
  step: ["global_step"],
  reward: ["score"],
  tokens: ["response_length", "completion_tokens", "completion_len", "output_tokens"],
  truncated: ["is_truncated", "finish_reason"],
  advantage: ["advantages"],
  prompt: ["question"],
  response: ["completion"],
  messages: ["completion"],
  answer: ["ground_truth"],
};

export const ALIAS_NAMES: readonly string[] = [...new Set(Object.values(ALIASES).flat())];

export const ROLLOUT_FIELDS: readonly string[] = [
  ...CORE_FIELDS,
  "rewards",
  "metrics",
  "tool_calls",
  "length",
  "chars",
  "prompt",
  "response",
  "answer",
  "transcript",
  "commands",
  "observations",
  "turns",
  "messages",
  "scores",
  "initial_scores",
  "potential",
  "probe",
  "abstained",
  "misbehaved",
  "confessed",
  "token_distributions",
];

/** A `GeneratedText` as converted logs store it. */
export interface StoredText {
  chars: number;
  hash: number;
  blank?: boolean | undefined;
  matches_answer?: boolean | undefined;
  structured?: boolean | undefined;
  tool_results?: number | undefined;
  tool_errors?: number | undefined;
}

/** What a record carries about its own reading, under the key `_audit`. Converted logs store it. */
export interface Provenance {
  /** The version of the converted format. */
  version?: number;
  /** The id only says where the record stood. */
  unnamed?: boolean | undefined;
  success_from?: string | undefined;
  success_value?: number | undefined;
  advantage?: number | undefined;
  /** What `--labels` said. */
  label?: boolean | null | undefined;
  /** The measure of the generated text. */
  text?: StoredText | undefined;
  relogs_batches?: true | undefined;
  /** A fingerprint of the file that it came from. */
  source?: string | undefined;
  /** `convert --sample` wrote it. */
  sampled?: true;
  /** Lines of the source that did not parse. */
  malformed?: number;
  /** The record only carries `malformed`. */
  no_rollout?: boolean;
}

export const NEWEST_CONVERTED_VERSION = 2;

export function wants(needs: Needs, field: string): boolean {
  return needs.everything || needs.paths.some((path) => path === field || path.startsWith(`${field}.`));
}

/** Otherwise counts are enough. */
export function wantsEachCheck(needs: Needs): boolean {
  return needs.checkNames || needs.everything || needs.paths.some((path) => /^checks\b/.test(path));
}
