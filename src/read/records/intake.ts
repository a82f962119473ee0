import { AuditError, located } from "../../rollout/errors.js";
import { NEWEST_CONVERTED_VERSION, type Provenance, type Rollout } from "../../rollout/rollout.js";
import { LINE } from "../../rollout/selection.js";
import { asNumber, digest, isObject, type JsonObject } from "../../rollout/values.js";
import { NOT_UTF8 } from "../files.js";
import { JsonProblem } from "../json/problem.js";
import type { RecordSink } from "../json/reader.js";
import type { Joins } from "../labels/joins.js";
import { noteLeftOut, type ReadNotes } from "../notes.js";
import type { Source } from "../sources/source.js";
import { loggedTotalOf } from "./ending.js";
import { Normaliser } from "./normaliser.js";
import { tallyFields } from "./outcome-candidates.js";
import type { Recipe } from "./recipe.js";

export interface RolloutSink {
  take(rollout: Rollout): void;
  /** Lets a sink that writes catch up. */
  drain?(): Promise<void> | undefined;
}

/** Takes the records of the files that share a recipe, and accounts for each: a rollout, or a line left out. */
export class Intake implements RecordSink {
  readonly recipe: Recipe;
  private readonly sink: RolloutSink;
  private readonly notes: ReadNotes;
  private readonly normaliser: Normaliser;
  private source: Source;
  private unit = 0;
  private seeksOutcome: boolean;

  constructor(recipe: Recipe, source: Source, sink: RolloutSink, notes: ReadNotes, joins: Joins | undefined) {
    this.recipe = recipe;
    this.source = source;
    this.sink = sink;
    this.notes = notes;
    this.seeksOutcome = recipe.seeksOutcome;
    this.normaliser = new Normaliser(source, recipe, notes, joins);
  }

  /** Says where the next records come from. */
  from(source: Source, unit: number): this {
    this.source = source;
    this.unit = unit;
    this.normaliser.start(source);
    return this;
  }

  record(record: unknown, line: number): void {
    const { format, aliases, listRows } = this.recipe;
    if (!isObject(record)) this.malformed(new JsonProblem("syntax", "a record must be a JSON object", line), false);
    else if (format.nesting) {
      for (const entry of format.nesting.entries(record, this.source))
        this.take(entry, (entry as { [LINE]?: number })[LINE] ?? line);
    } else if (listRows?.count(aliases!.respell(record))) {
      for (const entry of this.split(record, line)) this.take(entry, line);
    } else this.take(record, line);
  }

  malformed(problem: JsonProblem, isTorn: boolean): void {
    const { source, unit } = this;
    if (!isTorn && !this.recipe.settings.skipMalformed) {
      throw unreadable(problem, source.name, "Repair it, or count it and go on with --skip-malformed.");
    }
    const kind = isTorn ? "torn" : "malformed";
    noteLeftOut(this.notes, { kind, reason: problem.message, file: source.name, line: problem.line, unit });
  }

  summary(label: string, line: number): void {
    noteLeftOut(this.notes, { kind: "summary", reason: label, file: this.source.name, line, unit: this.unit });
  }

  unended(line: number): void {
    noteLeftOut(this.notes, { kind: "unended", reason: "", file: this.source.name, line, unit: this.unit });
  }

  async drain(): Promise<void> {
    await this.sink.drain?.();
  }

  private split(record: JsonObject, line: number): JsonObject[] {
    try {
      return this.recipe.listRows!.split(record, this.rowName(record, line));
    } catch (error) {
      throw located(error, { file: this.source.name, line });
    }
  }

  /** The group that a row of lists is. The shards of a pipeline are all called stdin, so there its values count too. */
  private rowName(record: JsonObject, line: number): string {
    const { name, home, range } = this.source;
    const identity = name === "stdin" ? this.recipe.listRows!.identityOf(record) : [home, range?.[0] ?? 0];
    return `row-${line}-${digest(identity).slice(0, 8)}`;
  }

  private take(entry: JsonObject, line: number): void {
    try {
      if (entry._audit !== undefined && !this.carriesRollout(entry._audit)) return;
      const rollout = this.normaliser.rolloutOf(entry, line);
      if (rollout === undefined) return;
      if (this.seeksOutcome) this.watchFields(entry, rollout);
      this.sink.take(rollout);
    } catch (error) {
      throw located(error, { file: this.source.name, line });
    }
  }

  private watchFields(entry: JsonObject, rollout: Rollout): void {
    this.seeksOutcome = rollout.success === null;
    const reward = loggedTotalOf(rollout) ?? Number.NaN;
    const { fieldTallies } = this.notes;
    tallyFields(fieldTallies, entry, reward);
    if (entry.rewards === undefined) tallyFields(fieldTallies, { rewards: rollout.record.rewards }, reward);
  }

  /** Takes over what a converted log says of its source. */
  private carriesRollout(audit: unknown): boolean {
    const { version = 1, malformed, no_rollout, label, source = "" }: Provenance = isObject(audit) ? audit : {};
    if (version > NEWEST_CONVERTED_VERSION)
      throw new AuditError("a newer reward-audit converted this log. Upgrade to read it.");
    if (this.source.originals?.has(source)) {
      if (typeof label === "boolean" && !this.recipe.settings.labels)
        throw new AuditError(
          "this converted log holds labels, and the log that it came from is read too. Name only one of the two.",
        );
      if (no_rollout !== true) this.notes.copiedRecords++;
      return false;
    }
    this.notes.malformed += Math.max(0, asNumber(malformed) || 0);
    return no_rollout !== true;
  }
}

export function unreadable({ kind, message, line }: JsonProblem, file: string, remedy: string): AuditError {
  return new AuditError(kind === "encoding" ? NOT_UTF8 : `cannot be read: ${message}. ${remedy}`, { file, line });
}
