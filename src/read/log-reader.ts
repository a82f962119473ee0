import { ensured } from "../rollout/collections.js";
import { AuditError, located } from "../rollout/errors.js";
import { isObject } from "../rollout/values.js";
import { type OpenOptions, type Records, withContents } from "./containers/open.js";
import { refuseOutputAsInput } from "./files.js";
import { formatNamed } from "./formats/index.js";
import { inSequence } from "./formats/sequence.js";
import { JsonProblem } from "./json/problem.js";
import { Joins } from "./labels/joins.js";
import { countFiles, emptyNotes, noteSkipped, type ReadNotes } from "./notes.js";
import { identify } from "./plan/identify.js";
import { type Log, logOf, openOptions } from "./plan/log.js";
import { filesOfZip, planOf } from "./plan/plan.js";
import { Intake, type RolloutSink, unreadable } from "./records/intake.js";
import { RecipeMaker } from "./records/recipe.js";
import { type Scratch, withScratch } from "./scratch.js";
import type { ReadSettings } from "./settings.js";
import { childrenOf, listed } from "./sources/folders.js";
import { childSource, isRereadable, type Source, singly } from "./sources/source.js";

/** Follows the read plan, one entry at a time: it hands over the rollouts, and takes notes of everything else. */
export class LogReader {
  readonly notes: ReadNotes = emptyNotes();
  private readonly settings: ReadSettings;
  private readonly sink: RolloutSink;
  private readonly options: OpenOptions;
  private readonly recipes: RecipeMaker;
  private readonly joins: Joins | undefined;
  /** The folders of one format share an intake, and so do the ranges of one file. */
  private readonly ofFolders = new Map<string, Intake>();
  private ofRanges: { path: string; intake: Intake } | undefined;
  private unit = 0;

  constructor(settings: ReadSettings, sink: RolloutSink, stdin?: AsyncIterable<Uint8Array>) {
    this.settings = settings;
    this.sink = sink;
    this.options = { ...openOptions(settings), stdin };
    this.recipes = new RecipeMaker(settings, this.notes);
    const remark = (words: string): void => void this.notes.remarks.add(words);
    this.joins = settings.labels || settings.families ? new Joins(settings, remark) : undefined;
  }

  /** Returns the number of lines read, which matters only for a range. */
  async read(entry: Source, unit: number): Promise<number> {
    this.unit = unit;
    try {
      if (!(entry.isFound && entry.skipped?.isReplaceable) && (entry.format || entry.skipped))
        refuseOutputAsInput(entry.path, this.settings.outputs);
      for (const remark of entry.survey?.remarks ?? []) this.notes.remarks.add(remark);
      if (entry.skipped) noteSkipped(this.notes, entry, unit);
      else if (entry.format === undefined) await this.readUndecided(entry);
      else if (entry.kind === "folder") await this.readFolders(entry);
      else if (entry.range) return await this.readRange(entry);
      else if (entry.isCutReport) this.readCutReport(entry);
      else await this.open(entry, async (records) => this.readLog(entry, await logOf(entry, records)));
      return 0;
    } catch (error) {
      throw error instanceof JsonProblem
        ? unreadable(error, entry.name, "Repair it, or write it again.")
        : located(error, { file: entry.name });
    }
  }

  private open<Result>(entry: Source, use: (records: Records) => Promise<Result>): Promise<Result> {
    return withContents(entry, this.options, (contents) => {
      if (contents.kind !== "records") throw new AuditError("it changed while it was being read. Run again.");
      return use(contents);
    });
  }

  private intakeFor(entry: Source, { sample, isTable }: Pick<Log, "sample" | "isTable">): Intake {
    const recipe = this.recipes.recipeFor(entry, formatNamed(entry.format!), sample, isTable);
    return new Intake(recipe, entry, this.sink, this.notes, this.joins);
  }

  private async readLog(entry: Source, log: Log): Promise<void> {
    countFiles(this.notes, entry.format!, 1);
    const intake = this.intakeFor(entry, log);
    const { format, context, selection } = intake.recipe;
    const sequence = format.sequence?.(entry, log.sample);
    const records = sequence ? inSequence(log.container, sequence, context.remark) : log.container;
    await records.each(selection, intake.from(entry, this.unit));
  }

  private async readRange(entry: Source): Promise<number> {
    if (entry.range![0] === 0) countFiles(this.notes, entry.format!, 1);
    if (this.ofRanges?.path !== entry.path) {
      const whole = { ...entry, range: undefined };
      this.ofRanges = {
        path: entry.path,
        intake: this.intakeFor(whole, await this.open(whole, (records) => logOf(whole, records))),
      };
    }
    const { intake } = this.ofRanges;
    return this.open(entry, ({ container }) => container.each(intake.recipe.selection, intake.from(entry, this.unit)));
  }

  private readCutReport(entry: Source): void {
    countFiles(this.notes, entry.format!, 1);
    this.intakeFor(entry, { sample: [], isTable: false }).record({}, 1);
  }

  private async readFolders(entry: Source): Promise<void> {
    const format = formatNamed(entry.format!);
    const { files, recordIn } = format.folders!;
    for (const folder of singly(entry)) {
      const file = childSource(folder, files[0], "file", format.name);
      const intake = ensured(this.ofFolders, format.name, () => this.intakeFor(file, { sample: [], isTable: false }));
      const record = recordIn(folder, intake.recipe.selection, this.settings);
      if (record === undefined) {
        // Only its name was a rollout's. It stays in the plan of its files, so that they count as lying beside a log.
        await this.planAndRead(async () => [folder, ...listed(childrenOf(folder))], folder);
        continue;
      }
      countFiles(this.notes, format.name, 1);
      if (record instanceof JsonProblem) intake.from(file, this.unit).malformed(record, false);
      else {
        if (folder.isSampled)
          this.recipes.recipeFor(file, format, [recordIn(folder, true, this.settings)].filter(isObject));
        intake.from(file, this.unit).record(record, 1);
      }
    }
    await this.sink.drain?.();
  }

  /** A stream, or a file whose fault shows again now. */
  private readUndecided(source: Source): Promise<void> {
    return withContents(source, this.options, async (contents) => {
      const { entry, log } = await identify(source, contents, this.settings);
      if (contents.kind === "archive") await this.planAndRead((scratch) => filesOfZip(source, contents, scratch));
      // Deciding may have used up a file, though never a stream.
      else if (log && !isRereadable(source)) await this.readLog(entry, log);
      else await this.read(entry, this.unit);
    });
  }

  private planAndRead(find: (scratch: Scratch) => Promise<Source[]>, except?: Source): Promise<void> {
    return withScratch(async (scratch) => {
      for (const entry of await planOf(await find(scratch), { settings: this.settings, scratch }))
        if (entry !== except) await this.read(entry, this.unit);
    });
  }
}
