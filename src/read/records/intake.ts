import { AuditError, located } from "../../rollout/errors.js";
import { CONVERTED_VERSION, type Provenance, type Rollout } from "../../rollout/rollout.js";
import { LINE } from "../../rollout/selection.js";
import { asNumber, isObject, type JsonObject } from "../../rollout/values.js";
import { NOT_UTF8 } from "../files.js";
import { JsonProblem } from "../json/problem.js";
import type { RecordSink } from "../json/reader.js";
import { noteLeftOut, type ReadNotes } from "../notes.js";
import type { Source } from "../sources/source.js";
import { tallyFields } from "./gate-candidates.js";
import { Normaliser } from "./normaliser.js";
import type { Plan } from "./plan.js";

export interface RolloutSink {
  take(rollout: Rollout): void;
  /** Lets a sink that writes catch up. */
  drain?(): Promise<void> | undefined;
}

/** Takes the records of the files that share a plan, and accounts for each: a rollout, or a malformed line. */
export class Intake implements RecordSink {
  readonly plan: Plan;
  private readonly sink: RolloutSink;
  private readonly notes: ReadNotes;
  private readonly normaliser: Normaliser;
  private source: Source;
  private unit = 0;
  private seeksGate: boolean;

  constructor(plan: Plan, source: Source, sink: RolloutSink, notes: ReadNotes) {
    this.plan = plan;
    this.source = source;
    this.sink = sink;
    this.notes = notes;
    this.seeksGate = plan.seeksGate;
    this.normaliser = new Normaliser(source, plan, notes.seenPaths);
  }

  /** Says where the next records come from. */
  from(source: Source, unit: number): this {
    this.source = source;
    this.unit = unit;
    this.normaliser.start(source);
    return this;
  }

  record(record: unknown, line: number): void {
    const { nesting } = this.plan.format;
    if (!isObject(record)) this.malformed(new JsonProblem("syntax", "a record must be a JSON object", line), false);
    else if (!nesting) this.take(record, line);
    else for (const entry of nesting.entries(record)) this.take(entry, (entry as { [LINE]?: number })[LINE] ?? line);
  }

  malformed(problem: JsonProblem, isTorn: boolean): void {
    const { source, unit } = this;
    if (!isTorn && !this.plan.settings.skipMalformed) {
      throw unreadable(problem, source, "Repair it, or count it and go on with --skip-malformed.");
    }
    const kind = isTorn ? "torn" : "malformed";
    noteLeftOut(this.notes, { kind, reason: problem.message, file: source.name, line: problem.line, unit });
  }

  summary(label: string, line: number): void {
    noteLeftOut(this.notes, { kind: "summary", reason: label, file: this.source.name, line, unit: this.unit });
  }

  async drain(): Promise<void> {
    await this.sink.drain?.();
  }

  private take(entry: JsonObject, line: number): void {
    try {
      if (entry._audit !== undefined && !this.carriesRollout(entry._audit)) return;
      const rollout = this.normaliser.rolloutOf(entry, line);
      if (this.seeksGate) this.watchFields(entry, rollout);
      this.sink.take(rollout);
    } catch (error) {
      throw located(error, { file: this.source.name, line });
    }
  }

  private watchFields(entry: JsonObject, { success, record }: Rollout): void {
    this.seeksGate = success === null;
    tallyFields(this.notes.fieldTallies, entry);
    if (entry.rewards === undefined) tallyFields(this.notes.fieldTallies, { rewards: record.rewards });
  }

  /** Takes over what a converted log says of its source. */
  private carriesRollout(audit: unknown): boolean {
    const { version = CONVERTED_VERSION, malformed, no_rollout }: Provenance = isObject(audit) ? audit : {};
    if (version > CONVERTED_VERSION)
      throw new AuditError("a newer reward-audit converted this log. Upgrade to read it.");
    this.notes.malformed += Math.max(0, asNumber(malformed) || 0);
    return no_rollout !== true;
  }
}

export function unreadable({ kind, message, line }: JsonProblem, source: Source, remedy: string): AuditError {
  return new AuditError(kind === "encoding" ? NOT_UTF8 : `cannot be read: ${message}. ${remedy}`, {
    file: source.name,
    line,
  });
}
