import { AuditError, located } from "../rollout/errors.js";
import type { JsonObject } from "../rollout/values.js";
import type { Container } from "./containers/container.js";
import { withContents } from "./containers/open.js";
import { refuseOutputAsInput } from "./files.js";
import { ctrf } from "./formats/ctrf.js";
import type { Format } from "./formats/format.js";
import { harbor } from "./formats/harbor.js";
import { inSequence } from "./formats/sequence.js";
import { surveyed } from "./formats/survey.js";
import { sweBench } from "./formats/swe-bench.js";
import { unreportedInstance } from "./formats/swe-bench-folders.js";
import { columnHints, identify } from "./identify.js";
import { JsonProblem } from "./json/problem.js";
import { Joins } from "./labels/joins.js";
import { countFiles, emptyNotes, noteLeftOut, type ReadNotes } from "./notes.js";
import { Intake, type RolloutSink, unreadable } from "./records/intake.js";
import { RecipeMaker } from "./records/recipe.js";
import type { ReadSettings } from "./settings.js";
import { markBesideLogs } from "./sources/beside-logs.js";
import { markPackedCopies } from "./sources/copies.js";
import { markConvertedCopies } from "./sources/fingerprints.js";
import { expandFolder, trialIn, walk } from "./sources/folders.js";
import { childSource, type Source } from "./sources/source.js";

/** Reads sources into rollouts, one source at a time, and takes notes of everything else. */
export class LogReader {
  readonly notes: ReadNotes = emptyNotes();
  private readonly settings: ReadSettings;
  private readonly sink: RolloutSink;
  private readonly stdin: AsyncIterable<Uint8Array> | undefined;
  private readonly recipes: RecipeMaker;
  private readonly joins: Joins | undefined;
  private trials: Intake | undefined;
  /** The ranges of one file share an intake, or its absence. */
  private ranged: { path: string; intake: Intake | undefined } | undefined;
  private unit = 0;

  constructor(settings: ReadSettings, sink: RolloutSink, stdin?: AsyncIterable<Uint8Array>) {
    this.settings = settings;
    this.sink = sink;
    this.stdin = stdin;
    this.recipes = new RecipeMaker(settings, this.notes);
    const remark = (words: string): void => void this.notes.remarks.add(words);
    this.joins = settings.labels || settings.families ? new Joins(settings, remark) : undefined;
  }

  /** Returns the number of lines read. Lines count from the start of the source's range. */
  async read(source: Source, unit: number): Promise<number> {
    this.unit = unit;
    try {
      if (source.skipped) return this.skip(source, source.skipped);
      if (source.kind === "folder") return await this.readFolder(source);
      return await (source.range
        ? this.readRange(source)
        : this.open(source, (intake, records) => this.readAll(source, intake, records)));
    } catch (error) {
      throw error instanceof JsonProblem
        ? unreadable(error, source.name, "Repair it, or write it again.")
        : located(error, { file: source.name });
    }
  }

  private skip({ name, path }: Source, kind: "copy" | "unfinished"): number {
    refuseOutputAsInput(path, this.settings.outputs);
    const reason = kind === "copy" ? "a copy of another file" : "still being written";
    noteLeftOut(this.notes, { kind, reason, file: name, line: 1, unit: this.unit });
    return 0;
  }

  private async readEach(sources: Source[]): Promise<number> {
    for (const source of sources) await this.read(source, this.unit);
    return 0;
  }

  private async readFolder(folder: Source): Promise<number> {
    const unreported = unreportedInstance(folder);
    if (unreported) {
      countFiles(this.notes, sweBench.name, 1);
      this.intakeFor(childSource(folder, "report.json", "file"), sweBench, [unreported]).record(unreported, 1);
      return 0;
    }
    const result = childSource(folder, "result.json", "file");
    this.trials ??= this.intakeFor(result, harbor, []);
    const trial = trialIn(folder, this.trials.recipe.selection, this.settings.outputs);
    if (trial === undefined) return this.readEach(walk(folder).map((source) => ({ ...source, isBesideLogs: true })));
    countFiles(this.notes, harbor.name, 1);
    if (trial instanceof JsonProblem) this.trials.from(result, this.unit).malformed(trial, false);
    else {
      if (folder.inJob === "surveyed") this.recipes.recipeFor(result, harbor, [trialIn(folder, true) as JsonObject]);
      this.trials.from(result, this.unit).record(trial, 1);
    }
    await this.sink.drain?.();
    return 0;
  }

  private async readRange(source: Source): Promise<number> {
    if (this.ranged?.path !== source.path || source.range?.[0] === 0) {
      const ranged: { path: string; intake: Intake | undefined } = { path: source.path, intake: undefined };
      this.ranged = ranged;
      const files = source.range?.[0] === 0 ? 1 : 0;
      const whole = { ...source, range: undefined };
      const keepIntake = async (intake: Intake, records: Container, isWhole: boolean): Promise<number> => {
        // A file that cannot be shared after all falls to whoever has its first range.
        if (!isWhole && !intake.recipe.needsLines) ranged.intake = intake;
        else if (files > 0) await this.readAll(whole, intake, records);
        return 0;
      };
      await this.open(whole, keepIntake, files);
    }
    const { intake } = this.ranged;
    if (!intake) return 0;
    return withContents(source, { hints: columnHints(this.settings) }, async (contents) => {
      if (contents.kind !== "records") throw new AuditError("it changed while it was being read. Run again.");
      return this.readAll(source, intake, contents.container);
    });
  }

  /** Calls `use` if the source is a log; otherwise accounts for what it is, as that many `files`. */
  private open(
    source: Source,
    use: (intake: Intake, records: Container, isWhole: boolean) => Promise<number>,
    files = 1,
  ): Promise<number> {
    const { settings, notes } = this;
    return withContents(
      source,
      { hints: columnHints(settings), skipMalformed: settings.skipMalformed, stdin: this.stdin },
      async (contents) => {
        const identity = await identify(source, contents, settings);
        const isOthersFile = identity.kind === "side file" && !identity.mayBeOurOutput;
        if (!source.isFound || isOthersFile || identity.kind === "log" || identity.kind === "archive")
          refuseOutputAsInput(source.path, settings.outputs);
        if (identity.kind === "archive") {
          const unpacked = await markConvertedCopies(
            await markPackedCopies(expandFolder(identity.folder, new Set())),
            settings,
          );
          return this.readEach(await surveyed(await markBesideLogs(unpacked, settings)));
        }
        if (identity.kind === "log") {
          countFiles(notes, identity.format.name, files);
          const { format, sample, container, isTable, isWhole } = identity;
          const intake = this.intakeFor(source, format, sample, isTable);
          const sequence = format.sequence?.(source, sample);
          if (!sequence) return use(intake, container, isWhole);
          return use(intake, inSequence(container, sequence, intake.recipe.context.remark), true);
        }
        if (identity.kind === "cut report") {
          countFiles(notes, ctrf.name, 1);
          this.intakeFor(source, ctrf, []).record({}, 1);
        } else if (identity.kind === "side file") notes.sideFiles += files;
        else if (files > 0) noteLeftOut(notes, { ...identity, file: source.name, line: 1, unit: this.unit });
        return 0;
      },
    );
  }

  private intakeFor(source: Source, format: Format, sample: JsonObject[], isTable = false): Intake {
    const recipe = this.recipes.recipeFor(source, format, sample, isTable);
    return new Intake(recipe, source, this.sink, this.notes, this.joins);
  }

  private readAll(source: Source, intake: Intake, records: Container): Promise<number> {
    return records.each(intake.recipe.selection, intake.from(source, this.unit));
  }
}
