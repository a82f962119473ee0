import type { RolloutSink } from "../read/records/intake.js";
import type { Registry } from "../reward/registry.js";
import type { Spec } from "../reward/spec.js";
import { CHECK_STATUSES, checkName, REPORT_STATES, statusOf } from "../rollout/checks.js";
import { HygieneFilter } from "../rollout/hygiene.js";
import type { Rollout } from "../rollout/rollout.js";
import { asNumber, isObject } from "../rollout/values.js";
import { type Detail, Fact, HYGIENE_BIT, REPORT_STATE_SHIFT } from "./marks.js";
import { ScoreWriter } from "./score-writer.js";
import { type Column, Table } from "./table.js";
import { LabelWriter, NumberWriter } from "./writers.js";

/** Scores each rollout as it is read, and keeps one row of numbers for it. */
export class Collector implements RolloutSink {
  readonly table = new Table();
  readonly scores: ScoreWriter[];
  private readonly detail: Detail;
  private readonly hygiene: HygieneFilter;
  private readonly facts = this.table.column("facts", Uint16Array);
  private readonly line = this.table.column("line", Int32Array);
  private readonly ids = this.table.texts("id");
  private id: Column<Int32Array> | undefined;
  private readonly file = new LabelWriter(this.table, "file");
  private readonly task = new LabelWriter(this.table, "task");
  private readonly group = new LabelWriter(this.table, "group", "task");
  private readonly family = new LabelWriter(this.table, "family");
  private readonly run = new LabelWriter(this.table, "run");
  private readonly step = new NumberWriter(this.table, "step");
  private readonly loggedReward = new NumberWriter(this.table, "logged reward");
  private readonly loggedAdvantage = new NumberWriter(this.table, "logged advantage");
  private readonly checksRan = new NumberWriter(this.table, "checks ran");
  private readonly length = new NumberWriter(this.table, "length");
  private readonly checkNames = new LabelWriter(this.table.child("checks"), "name");

  constructor(specs: readonly Spec[], registry: Registry, detail: Detail) {
    this.scores = specs.map((spec, index) => new ScoreWriter(this.table, `${index}/`, spec, registry, detail));
    this.detail = detail;
    this.hygiene = new HygieneFilter(specs[0]!.hygiene);
  }

  take(rollout: Rollout): void {
    const row = this.table.addRow();
    const { success, step, loggedReward, loggedAdvantage, report, record } = rollout;
    let facts = success === null ? 0 : success ? Fact.Success : Fact.Failure;
    this.line.values[row] = rollout.line;
    this.file.write(row, rollout.file);
    this.task.write(row, rollout.task);
    this.group.write(row, rollout.group);
    this.family.write(row, rollout.family);
    this.run.write(row, rollout.run);
    if (rollout.id.length > 0) {
      this.id ??= this.table.column("id", Int32Array, { texts: "id" });
      this.id.values[row] = this.ids.append(rollout.id);
    }
    if (rollout.isNamed) facts |= Fact.Named;
    if (!rollout.submitted) facts |= Fact.NotSubmitted;
    if (isObject(record.rewards)) facts |= Fact.HasLoggedParts;
    facts |= noted(this.step, row, step, Fact.HasStep);
    facts |= noted(this.loggedReward, row, loggedReward, Fact.HasLoggedReward);
    facts |= noted(this.loggedAdvantage, row, loggedAdvantage, Fact.HasLoggedAdvantage);
    if (this.detail.length) facts |= noted(this.length, row, asNumber(record.length), Fact.HasLength);
    if (report.state !== "missing") {
      facts |= REPORT_STATES.indexOf(report.state) << REPORT_STATE_SHIFT;
      facts |= (report.summaryDisagrees ? Fact.SummaryDisagrees : 0) | (report.hasMergedCases ? Fact.MergedCases : 0);
      if (report.hasUnknownStatus) facts |= Fact.UnknownStatus;
      this.checksRan.write(row, report.ran);
      if (this.detail.checks) this.writeChecks(row, rollout);
    }
    this.facts.values[row] = facts;
    if (this.detail.loggedParts) this.writeLoggedParts(row, rollout);
    for (let index = 0; index < this.scores.length; index++) this.scores[index]!.write(row, rollout);
  }

  private writeChecks(row: number, { report, task }: Rollout): void {
    const checks = this.table.child("checks");
    const status = checks.column("status", Uint8Array);
    this.table.column("first check", Int32Array, { rowsOf: "checks" }).values[row] = checks.rows;
    this.table.column("check count", Int32Array).values[row] = report.tests.length;
    for (const test of report.tests) {
      const checkRow = checks.addRow();
      this.checkNames.write(checkRow, checkName(test));
      status.values[checkRow] =
        CHECK_STATUSES.indexOf(statusOf(test)) | (this.hygiene.covers(test, task) ? HYGIENE_BIT : 0);
    }
  }

  private writeLoggedParts(row: number, { record }: Rollout): void {
    for (const field of ["rewards", "metrics"]) {
      const parts = record[field];
      for (const [name, part] of Object.entries(isObject(parts) ? parts : {})) {
        const value = asNumber(part);
        if (Number.isFinite(value)) this.table.column(`part/${field}.${name}`, Float64Array).values[row] = value!;
      }
    }
  }
}

function noted(writer: NumberWriter, row: number, value: number | undefined, fact: Fact): number {
  if (value === undefined || Number.isNaN(value)) return 0;
  writer.write(row, value);
  return fact;
}
