import { AuditError, located } from "../rollout/errors.js";
import { CONVERTED_VERSION, type Provenance, type Rollout } from "../rollout/rollout.js";
import { LINE } from "../rollout/selection.js";
import { asNumber, isObject, type JsonObject } from "../rollout/values.js";
import { fileBytes } from "./containers/bytes.js";
import type { Container } from "./containers/container.js";
import { withContents } from "./containers/open.js";
import { markBesideLogs } from "./discover.js";
import { NOT_UTF8, refuseOutputAsInput } from "./files.js";
import { expandFolder, trialIn, walk } from "./folders.js";
import { ctrf } from "./formats/ctrf.js";
import { harbor } from "./formats/harbor.js";
import { tallyFields } from "./gate-candidates.js";
import { columnHints, identify } from "./identify.js";
import { JsonProblem } from "./json/problem.js";
import { JsonReader } from "./json/reader.js";
import { Normaliser } from "./normaliser.js";
import { countFiles, emptyNotes, noteLeftOut, type ReadNotes } from "./notes.js";
import { type Plan, Planner } from "./plan.js";
import type { ReadSettings } from "./settings.js";
import { childSource, type Source } from "./source.js";

export interface RolloutSink {
  take(rollout: Rollout): void;
  /** Lets a sink that writes catch up. */
  drain?(): Promise<void>;
}

/** Reads sources into rollouts, one source at a time, and takes notes of everything else. */
export class LogReader {
  readonly notes: ReadNotes = emptyNotes();
  private readonly settings: ReadSettings;
  private readonly sink: RolloutSink;
  private readonly stdin: AsyncIterable<Uint8Array> | undefined;
  private readonly planner: Planner;
  private trialPlan: Plan | undefined;
  /** The ranges of one file share a plan, or its absence. */
  private ranged: { path: string; plan: Plan | undefined } | undefined;
  private hasOutcome = false;
  private unit = 0;

  constructor(settings: ReadSettings, sink: RolloutSink, stdin?: AsyncIterable<Uint8Array>) {
    this.settings = settings;
    this.sink = sink;
    this.stdin = stdin;
    this.planner = new Planner(settings, this.notes.foundPaths);
  }

  /** Returns the number of lines read. Lines count from the start of the source's range. */
  async read(source: Source, unit: number): Promise<number> {
    this.unit = unit;
    try {
      if (source.kind === "folder") return await this.readFolder(source);
      return await (source.range
        ? this.readRange(source)
        : this.open(source, (plan, records) => this.readAll(source, plan, records)));
    } catch (error) {
      throw error instanceof JsonProblem
        ? unreadable(error, source, "Repair it, or write it again.")
        : located(error, { file: source.name });
    }
  }

  private async readEach(sources: Source[]): Promise<number> {
    for (const source of sources) await this.read(source, this.unit);
    return 0;
  }

  private async readFolder(folder: Source): Promise<number> {
    const result = childSource(folder, "result.json", "file");
    this.trialPlan ??= this.planner.plan(result, harbor, []);
    const trial = trialIn(folder, this.trialPlan.selection, this.settings.outputs);
    if (trial === undefined) return this.readEach(walk(folder).map((source) => ({ ...source, isBesideLogs: true })));
    countFiles(this.notes, harbor.name, 1);
    if (trial instanceof JsonProblem) this.malformed(result, trial, false);
    else {
      if (folder.inJob === "surveyed") this.planner.plan(result, harbor, [trialIn(folder, true) as JsonObject]);
      this.recordTaker(result, this.trialPlan)(trial, 1);
    }
    await this.sink.drain?.();
    return 0;
  }

  private async readRange(source: Source): Promise<number> {
    if (this.ranged?.path !== source.path || source.range?.[0] === 0) {
      const ranged: { path: string; plan: Plan | undefined } = { path: source.path, plan: undefined };
      this.ranged = ranged;
      await this.open(source, async (plan) => {
        ranged.plan = plan;
        return 0;
      });
    }
    if (!this.ranged.plan) return 0;
    const bytes = fileBytes(source.path, source.range);
    const lines = new JsonReader(bytes, { layout: "lines" });
    try {
      return await this.readAll(source, this.ranged.plan, lines);
    } finally {
      lines.close();
      bytes.close();
    }
  }

  /** Calls `use` if the source is a log; otherwise accounts for what it is. */
  private open(source: Source, use: (plan: Plan, records: Container) => Promise<number>): Promise<number> {
    const { settings, notes } = this;
    const files = (source.range?.[0] ?? 0) === 0 ? 1 : 0;
    return withContents(source, { hints: columnHints(settings), stdin: this.stdin }, async (contents) => {
      const identity = await identify(source, contents, settings);
      if (!source.isFound || identity.kind === "log" || identity.kind === "archive")
        refuseOutputAsInput(source.path, settings.outputs);
      if (identity.kind === "archive")
        return this.readEach(await markBesideLogs(expandFolder(identity.folder, new Set()), settings));
      if (identity.kind === "log") {
        countFiles(notes, identity.format.name, files);
        return use(this.planner.plan(source, identity.format, identity.sample), identity.container);
      }
      if (identity.kind === "cut report") {
        countFiles(notes, ctrf.name, 1);
        this.recordTaker(source, this.planner.plan(source, ctrf, []))({}, 1);
      } else if (identity.kind === "side file") notes.sideFiles += files;
      else if (files > 0) noteLeftOut(notes, { ...identity, file: source.name, line: 1, unit: this.unit });
      return 0;
    });
  }

  private readAll(source: Source, plan: Plan, records: Container): Promise<number> {
    return records.each(plan.selection, {
      record: this.recordTaker(source, plan),
      malformed: (problem, isTorn) => this.malformed(source, problem, isTorn),
      drain: this.sink.drain?.bind(this.sink),
    });
  }

  private recordTaker(
    source: Source,
    { format, settings, context, seeksGate }: Plan,
  ): (record: unknown, line: number) => void {
    const normaliser = new Normaliser(source, format, settings, context, this.notes.seenPaths);
    const take = (entry: JsonObject, line: number): void => {
      try {
        if (entry._audit !== undefined && !this.carriesRollout(entry._audit)) return;
        const rollout = normaliser.rolloutOf(entry, line);
        if (rollout.success !== null) this.hasOutcome = true;
        else if (seeksGate && !this.hasOutcome) this.watchFields(entry, rollout.record);
        this.sink.take(rollout);
      } catch (error) {
        throw located(error, { file: source.name, line });
      }
    };
    return (record, line) => {
      if (!isObject(record))
        this.malformed(source, new JsonProblem("syntax", "a record must be a JSON object", line), false);
      else if (!format.nesting) take(record, line);
      else
        for (const entry of format.nesting.entries(record)) take(entry, (entry as { [LINE]?: number })[LINE] ?? line);
    };
  }

  private watchFields(entry: JsonObject, record: JsonObject): void {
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

  private malformed(source: Source, problem: JsonProblem, isTorn: boolean): void {
    if (!isTorn && !this.settings.skipMalformed) {
      throw unreadable(problem, source, "Repair it, or count it and go on with --skip-malformed.");
    }
    const kind = isTorn ? "torn" : "malformed";
    noteLeftOut(this.notes, { kind, reason: problem.message, file: source.name, line: problem.line, unit: this.unit });
  }
}

function unreadable({ kind, message, line }: JsonProblem, source: Source, remedy: string): AuditError {
  return new AuditError(kind === "encoding" ? NOT_UTF8 : `cannot be read: ${message}. ${remedy}`, {
    file: source.name,
    line,
  });
}
