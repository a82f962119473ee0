import type { Sampling } from "../behaviours/sample.js";
import { CHECK_STATUSES, REPORT_STATES } from "../rollout/checks.js";
import { COUNT, choiceOf, FLAG, ID, LABEL, listOf, NAME, NUMBER, SERIAL, truthOr } from "../store/columns.js";
import type { Readers } from "../store/table.js";

/** What to keep of each rollout beyond the few numbers that the report needs. */
export interface Detail {
  /** Each term's value before its weight. */
  readonly values?: boolean;
  readonly turns?: boolean;
  /** Each check's name and status. */
  readonly checks?: boolean;
  readonly length?: boolean;
  readonly defined?: boolean;
  /** The start of each prompt that is a task. It is log text. */
  readonly prompts?: boolean;
  /** A path whose value names each rollout, for a breakdown. */
  readonly field?: string | undefined;
  /** Leaves transcripts unread, for a command that has no use for the health of a run. */
  readonly skipsText?: boolean;
  /** Keeps the text of some groups, to look for behaviours in. */
  readonly behaviours?: Sampling | undefined;
}

/** Undefined where the record does not say. */
const YES_OR_NO = truthOr(undefined);
const NAMED_NUMBERS = listOf({ name: NAME, value: NUMBER, weight: NUMBER });

/** What is kept of a rollout that is the same under every spec. */
export const ROLLOUT_COLUMNS = {
  file: LABEL,
  line: SERIAL,
  /** How many rollouts stand before it on its line. */
  earlierOnLine: COUNT,
  id: ID,
  /** The id is the log's own, so that an equal one is a copy. */
  isNamed: FLAG,
  task: LABEL,
  taskText: LABEL,
  group: LABEL,
  family: LABEL,
  run: LABEL,
  step: NUMBER,
  field: LABEL,
  /** The outcome that the audit judges by: under labels, theirs. */
  success: truthOr(null),
  /** Only under labels. */
  loggedSuccess: choiceOf([undefined, null, false, true]),
  /** Where the outcome was read, if not from our own field. */
  successFrom: LABEL,
  loggedReward: NUMBER,
  hasInvalidAdvantage: FLAG,
  loggedAdvantage: NUMBER,
  relogsBatches: FLAG,
  hasLoggedTerms: FLAG,
  loggedTerms: NAMED_NUMBERS,
  loggedMetrics: NAMED_NUMBERS,
  /** The values of `--define` that are numbers. */
  defined: NAMED_NUMBERS,
  length: NUMBER,
  tokens: NUMBER,
  toolCalls: NUMBER,
  toolResults: NUMBER,
  toolErrors: NUMBER,
  truncated: YES_OR_NO,
  hasError: YES_OR_NO,
  error: LABEL,
  chars: NUMBER,
  textHash: NUMBER,
  isBlank: FLAG,
  isProse: FLAG,
  matchesAnswer: YES_OR_NO,
  report: choiceOf(REPORT_STATES),
  /** Hygiene checks included. */
  checksRan: COUNT,
  summaryDisagrees: FLAG,
  hasMergedCases: FLAG,
  hasUnknownStatus: FLAG,
  checks: listOf({ name: NAME, status: choiceOf(CHECK_STATUSES), isHygiene: FLAG }),
};

export type RolloutColumns = Readers<typeof ROLLOUT_COLUMNS>;

/** The paths of a record that these columns need, beyond those that every run reads. */
export function pathsKept({ prompts, field, length, skipsText }: Detail): string[] {
  return [
    ...(prompts ? ["prompt"] : []),
    ...(field ? [field] : []),
    "rewards",
    "metrics",
    ...(length ? ["length"] : []),
    ...(skipsText ? [] : ["tool_calls", "chars", "answer"]),
  ];
}
