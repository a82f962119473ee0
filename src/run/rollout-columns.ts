import type { Sampling } from "../behaviours/sample.js";
import { definedNumbers } from "../reward/questions.js";
import { CHECK_STATUSES, type CheckReport, checkName, REPORT_STATES, statusOf } from "../rollout/checks.js";
import { fieldNamer } from "../rollout/field-names.js";
import { type Hygiene, HygieneFilter } from "../rollout/hygiene.js";
import type { GeneratedText, Rollout } from "../rollout/rollout.js";
import { asNumber, isObject, isPromptName, type JsonObject } from "../rollout/values.js";
import { COUNT, choiceOf, FLAG, ID, LABEL, listOf, NAME, NUMBER } from "../store/columns.js";
import { type Readers, TableWriter, type Writers } from "../store/table.js";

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
const YES_OR_NO = choiceOf([undefined, false, true]);
const NAMED_NUMBERS = listOf({ name: NAME, value: NUMBER, weight: NUMBER });

/** What is kept of a rollout that is the same under every spec. */
export const ROLLOUT_COLUMNS = {
  file: LABEL,
  line: COUNT,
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
  success: choiceOf([null, false, true]),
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

export function rolloutColumns(detail: Detail, _hygiene: unknown): typeof ROLLOUT_COLUMNS {
  return { ...ROLLOUT_COLUMNS, file: { ...LABEL, reads: pathsKept(detail) } };
}

type NamedNumbers = Writers<typeof ROLLOUT_COLUMNS>["loggedTerms"];

/**
 * Writes a rollout as a row. Fields that many logs lack are tested before their columns are called, so a row costs
 * what it holds. A loop over the columns would call each through one site, which V8 cannot inline.
 */
export class RolloutWriter extends TableWriter<typeof ROLLOUT_COLUMNS> {
  private readonly hygiene: HygieneFilter;
  private readonly detail: Detail;
  private readonly keepsText: boolean;
  private readonly hasDetail: boolean;
  private readonly nameByField: ((rollout: Rollout) => string) | undefined;

  constructor(detail: Detail, hygiene: Hygiene) {
    super(ROLLOUT_COLUMNS);
    this.hygiene = new HygieneFilter(hygiene);
    this.detail = detail;
    this.keepsText = !detail.skipsText;
    this.hasDetail = Boolean(detail.prompts || detail.field || detail.defined || detail.length || detail.checks);
    this.nameByField = detail.field ? fieldNamer(detail.field) : undefined;
  }

  add(rollout: Rollout): void {
    const row = this.rows++;
    this.writeNames(row, rollout);
    this.writeResult(row, rollout);
    this.writeEnding(row, rollout);
    if (rollout.text !== undefined) this.writeText(row, rollout.text);
    if (rollout.report.state !== "missing") this.writeReport(row, rollout.report);
    if (this.hasDetail) this.writeDetail(row, rollout);
  }

  private writeNames(row: number, { file, line, nth, id, isNamed, task, group, family, run, step }: Rollout): void {
    const { columns } = this;
    columns.file.put(row, file);
    columns.line.put(row, line);
    columns.task.put(row, task);
    if (nth > 1) columns.earlierOnLine.put(row, nth - 1);
    if (id !== "") columns.id.put(row, id);
    if (isNamed) columns.isNamed.put(row, true);
    if (group !== "") columns.group.put(row, group);
    if (family !== "") columns.family.put(row, family);
    if (run !== "") columns.run.put(row, run);
    if (step !== undefined) columns.step.put(row, step);
  }

  private writeResult(row: number, rollout: Rollout): void {
    const { columns } = this;
    const { success, label, successFrom, loggedReward, loggedAdvantage, record } = rollout;
    columns.success.put(row, label === undefined ? success : label);
    if (label !== undefined) columns.loggedSuccess.put(row, success);
    if (successFrom !== "success") columns.successFrom.put(row, successFrom);
    columns.loggedReward.put(row, loggedReward);
    if (loggedAdvantage !== undefined) {
      columns.loggedAdvantage.put(row, loggedAdvantage);
      columns.hasInvalidAdvantage.put(row, !Number.isFinite(loggedAdvantage));
    }
    if (rollout.relogsBatches) columns.relogsBatches.put(row, true);
    if (isObject(record.rewards)) {
      columns.hasLoggedTerms.put(row, true);
      writeParts(columns.loggedTerms, row, record.rewards);
    }
    if (isObject(record.metrics)) writeParts(columns.loggedMetrics, row, record.metrics);
  }

  private writeEnding(row: number, { tokens, truncated, error, record }: Rollout): void {
    const { columns } = this;
    if (tokens !== undefined) columns.tokens.put(row, tokens);
    if (truncated !== undefined) columns.truncated.put(row, truncated);
    if (record.tool_calls !== undefined && this.keepsText) columns.toolCalls.put(row, asNumber(record.tool_calls));
    if (error !== undefined) {
      columns.hasError.put(row, error !== "");
      columns.error.put(row, error);
    }
  }

  private writeText(row: number, text: GeneratedText): void {
    const { columns } = this;
    columns.textHash.put(row, text.hash);
    columns.isBlank.put(row, text.isBlank);
    if (!this.keepsText) return;
    columns.chars.put(row, text.chars);
    columns.isProse.put(row, text.isProse);
    columns.matchesAnswer.put(row, text.matchesAnswer);
    columns.toolResults.put(row, text.toolResults);
    columns.toolErrors.put(row, text.toolErrors);
  }

  private writeReport(row: number, report: CheckReport): void {
    const { columns } = this;
    columns.report.put(row, report.state);
    columns.checksRan.put(row, report.ran);
    columns.summaryDisagrees.put(row, report.summaryDisagrees);
    columns.hasMergedCases.put(row, report.hasMergedCases);
    columns.hasUnknownStatus.put(row, report.hasUnknownStatus);
  }

  private writeDetail(row: number, rollout: Rollout): void {
    const { columns, detail } = this;
    const { task, taskText = "", record, report } = rollout;
    if (detail.prompts && isPromptName(task)) columns.taskText.put(row, taskText);
    if (this.nameByField) columns.field.put(row, this.nameByField(rollout));
    if (detail.length) columns.length.put(row, asNumber(record.length));
    if (detail.defined) writeParts(columns.defined, row, Object.fromEntries(definedNumbers(record)));
    if (!detail.checks) return;
    const { name, status, isHygiene } = columns.checks.items;
    for (const test of report.tests) {
      const item = columns.checks.add(row);
      name.put(item, checkName(test));
      status.put(item, statusOf(test));
      isHygiene.put(item, this.hygiene.covers(test, task));
    }
  }
}

/** Leaves out what is no finite number. */
function writeParts(list: NamedNumbers, row: number, parts: JsonObject): void {
  const { name, value, weight } = list.items;
  for (const key in parts) {
    const part = parts[key];
    const number = asNumber(part);
    if (!Number.isFinite(number)) continue;
    const item = list.add(row);
    name.put(item, key);
    value.put(item, number);
    if (isObject(part)) weight.put(item, asNumber(part.weight));
  }
}
