import { definedNumbers } from "../reward/questions.js";
import { CHECK_STATUSES, type CheckReport, checkName, REPORT_STATES, statusOf } from "../rollout/checks.js";
import { fieldNamer } from "../rollout/field-names.js";
import { type Hygiene, HygieneFilter } from "../rollout/hygiene.js";
import type { Rollout } from "../rollout/rollout.js";
import { asNumber, isObject, isPromptName } from "../rollout/values.js";
import { choiceColumn, countColumn, flagColumn, labelColumn, listColumn, numberColumn } from "../store/columns.js";
import { type Columns, type Readers, within } from "../store/table.js";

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
}

const LOGGED_PART = {
  name: labelColumn(([name]: [string, unknown]) => name, { recurrence: "few" }),
  value: numberColumn(([, part]: [string, unknown]) => asNumber(part)),
  weight: numberColumn(([, part]: [string, unknown]) => (isObject(part) ? asNumber(part.weight) : undefined)),
};

function finiteParts(parts: unknown): [string, unknown][] | undefined {
  return isObject(parts) ? Object.entries(parts).filter(([, part]) => Number.isFinite(asNumber(part))) : undefined;
}

/** What is kept of a rollout that is the same under every spec. */
export function rolloutColumns(detail: Detail, hygiene: Hygiene) {
  const filter = new HygieneFilter(hygiene);
  const keptChecks = ({ report, task }: Rollout) =>
    report.tests.map((test) => ({
      name: checkName(test),
      status: statusOf(test),
      isHygiene: filter.covers(test, task),
    }));
  return {
    file: labelColumn(({ file }) => file),
    line: countColumn(({ line }) => line),
    /** How many rollouts stand before it on its line. */
    earlierOnLine: countColumn(({ nth }) => nth - 1),
    id: labelColumn(({ id }) => id, { recurrence: "unique" }),
    /** The id is the log's own, so that an equal one is a copy. */
    isNamed: flagColumn(({ isNamed }) => isNamed),
    task: labelColumn(({ task }) => task),
    taskText: labelColumn(({ task, taskText }) => (isPromptName(task) ? (taskText ?? "") : ""), {
      reads: ["prompt"],
      isKept: Boolean(detail.prompts),
    }),
    group: labelColumn(({ group }) => group),
    family: labelColumn(({ family }) => family),
    run: labelColumn(({ run }) => run),
    step: numberColumn(({ step }) => step),
    field: labelColumn(fieldNamer(detail.field ?? ""), { reads: [detail.field ?? ""], isKept: Boolean(detail.field) }),
    /** The outcome that the audit judges by: under labels, theirs. */
    success: choiceColumn([null, false, true], ({ success, label }) => (label === undefined ? success : label)),
    /** Only under labels. */
    loggedSuccess: choiceColumn([undefined, null, false, true], ({ success, label }) =>
      label === undefined ? undefined : success,
    ),
    /** Where the outcome was read, if not from our own field. */
    successFrom: labelColumn(({ successFrom }) => (successFrom === "success" ? "" : successFrom)),
    loggedReward: numberColumn(({ loggedReward }) => loggedReward),
    hasInvalidAdvantage: flagColumn(({ loggedAdvantage = 0 }) => !Number.isFinite(loggedAdvantage)),
    loggedAdvantage: numberColumn(({ loggedAdvantage }) => loggedAdvantage),
    relogsBatches: flagColumn(({ relogsBatches }) => relogsBatches),
    hasLoggedTerms: flagColumn(({ record }) => isObject(record.rewards)),
    loggedTerms: listColumn(({ record }: Rollout) => finiteParts(record.rewards), LOGGED_PART, {
      reads: ["rewards"],
    }),
    loggedMetrics: listColumn(({ record }: Rollout) => finiteParts(record.metrics), LOGGED_PART, {
      reads: ["metrics"],
    }),
    /** The values of `--define` that are numbers. */
    defined: listColumn(({ record }: Rollout) => definedNumbers(record), LOGGED_PART, {
      isKept: Boolean(detail.defined),
    }),
    length: numberColumn(({ record }) => asNumber(record.length), {
      reads: ["length"],
      isKept: Boolean(detail.length),
    }),
    tokens: numberColumn(({ tokens }) => tokens),
    toolCalls: numberColumn(({ record }) => asNumber(record.tool_calls), {
      reads: ["tool_calls"],
      isKept: !detail.skipsText,
    }),
    /** Undefined, as for `hasError`, where the record does not say. */
    truncated: choiceColumn([undefined, false, true], ({ truncated }) => truncated),
    ...within(({ error }: Rollout) => error, {
      hasError: choiceColumn([undefined, false, true], (error: string) => error !== ""),
      error: labelColumn((error: string) => error),
    }),
    ...within(({ text }: Rollout) => text, {
      chars: numberColumn(({ chars }) => chars, { reads: ["chars"], isKept: !detail.skipsText }),
      textHash: numberColumn(({ hash }) => hash),
      isBlank: flagColumn(({ isBlank }) => isBlank),
      matchesAnswer: choiceColumn([undefined, false, true], ({ matchesAnswer }) => matchesAnswer, {
        reads: ["answer"],
        isKept: !detail.skipsText,
      }),
    }),
    ...within(({ report }: Rollout) => (report.state === "missing" ? undefined : report), {
      report: choiceColumn(REPORT_STATES, ({ state }: CheckReport) => state),
      /** Hygiene checks included. */
      checksRan: countColumn(({ ran }) => ran),
      summaryDisagrees: flagColumn(({ summaryDisagrees }) => summaryDisagrees),
      hasMergedCases: flagColumn(({ hasMergedCases }) => hasMergedCases),
      hasUnknownStatus: flagColumn(({ hasUnknownStatus }) => hasUnknownStatus),
    }),
    checks: listColumn(
      keptChecks,
      {
        name: labelColumn(({ name }) => name, { recurrence: "few" }),
        status: choiceColumn(CHECK_STATUSES, ({ status }) => status),
        isHygiene: flagColumn(({ isHygiene }) => isHygiene),
      },
      { isKept: Boolean(detail.checks) },
    ),
  } satisfies Columns<Rollout>;
}

export type RolloutColumns = Readers<ReturnType<typeof rolloutColumns>>;
