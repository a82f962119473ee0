import { definedNumbers } from "../reward/questions.js";
import { type CheckReport, checkName, statusOf } from "../rollout/checks.js";
import { fieldNamer } from "../rollout/field-names.js";
import { type Hygiene, HygieneFilter } from "../rollout/hygiene.js";
import type { GeneratedText, Rollout } from "../rollout/rollout.js";
import { asNumber, isObject, isPromptName, type JsonObject } from "../rollout/values.js";
import { TableWriter, type Writers } from "../store/table.js";
import { type Detail, ROLLOUT_COLUMNS } from "./rollout-columns.js";

type NamedNumbers = Writers<typeof ROLLOUT_COLUMNS>["loggedTerms"];

/**
 * Writes a batch of rollouts, a few columns at a time. The columns of a field that a row lacks are not called, so a
 * row costs what it holds. A generic loop over the columns would call them all from one place, where V8 can inline none.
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

  add(batch: readonly Rollout[]): void {
    const first = this.rows;
    this.rows += batch.length;
    for (let at = 0; at < batch.length; at++) this.writeId(first + at, batch[at]!);
    for (let at = 0; at < batch.length; at++) this.writeNames(first + at, batch[at]!);
    for (let at = 0; at < batch.length; at++) this.writeResult(first + at, batch[at]!);
    for (let at = 0; at < batch.length; at++) this.writeRest(first + at, batch[at]!);
  }

  private writeId(row: number, { id, isNamed }: Rollout): void {
    this.columns.id.put(row, id);
    this.columns.isNamed.put(row, isNamed);
  }

  private writeNames(row: number, { file, line, nth, task, group, family, run, step }: Rollout): void {
    const { columns } = this;
    columns.file.put(row, file);
    columns.line.put(row, line);
    columns.task.put(row, task);
    if (nth > 1) columns.earlierOnLine.put(row, nth - 1);
    if (group !== "") columns.group.put(row, group);
    if (family !== "") columns.family.put(row, family);
    if (run !== "") columns.run.put(row, run);
    if (step !== undefined) columns.step.put(row, step);
  }

  private writeRest(row: number, rollout: Rollout): void {
    this.writeEnding(row, rollout);
    if (rollout.text !== undefined) this.writeText(row, rollout.text);
    if (rollout.report.state !== "missing") this.writeReport(row, rollout.report);
    if (this.hasDetail) this.writeDetail(row, rollout);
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
