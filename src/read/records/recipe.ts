import { selectReport } from "../../rollout/checks.js";
import { AuditError } from "../../rollout/errors.js";
import { leavesOf, selectPaths } from "../../rollout/paths.js";
import { wantsEachCheck } from "../../rollout/rollout.js";
import { fields, type Selection, union } from "../../rollout/selection.js";
import { isAbsent, type JsonObject } from "../../rollout/values.js";
import type { Format, FormatContext } from "../formats/format.js";
import { native } from "../formats/native.js";
import type { ReadNotes } from "../notes.js";
import type { ReadSettings } from "../settings.js";
import type { Source } from "../sources/source.js";
import { Aliases } from "./aliases.js";
import { ListRows } from "./list-rows.js";
import { numericPaths } from "./outcome-candidates.js";
import { SelectionPool } from "./selection-pool.js";

/** How to read one file, worked out from a sample of it. */
export interface Recipe {
  readonly format: Format;
  readonly settings: ReadSettings;
  readonly context: FormatContext;
  readonly selection: Selection;
  /** These two are only for our own format. */
  readonly aliases: Aliases | undefined;
  readonly listRows: ListRows | undefined;
  /** The sample has no outcome, so fields that could be one are read too. */
  readonly seeksOutcome: boolean;
  /** Line numbers name its groups, and a thread that starts mid-file does not know them. */
  readonly needsLines: boolean;
}

const MOST_FOUND_PATHS = 2000;

export class RecipeMaker {
  private readonly settings: ReadSettings;
  private readonly notes: ReadNotes;
  private readonly reportSelection: Selection;
  private readonly selections = new SelectionPool();
  private readonly ofPaths: Selection;

  constructor(settings: ReadSettings, notes: ReadNotes) {
    this.settings = settings;
    this.notes = notes;
    this.reportSelection = selectReport(wantsEachCheck(settings.needs));
    this.ofPaths = selectPaths([...settings.needs.paths, ...settings.fields.map(([, path]) => path)]);
    // A path that `--field` names in vain must not be offered back as a guess.
    const isMapped = (path: string): boolean => settings.fields.some(([, mapped]) => mapped === path);
    for (const path of settings.labels?.paths ?? []) notes.foundPaths.add(isMapped(path) ? `labels.${path}` : path);
  }

  recipeFor(file: Source, format: Format, logged: JsonObject[], isTable = false): Recipe {
    const { settings, reportSelection } = this;
    const { needs, outputs } = settings;
    const remark = (words: string): void => void this.notes.remarks.add(words);
    const aliases = format === native ? new Aliases(logged, settings, isTable, remark) : undefined;
    const sample = aliases ? logged.map((record) => aliases.respell({ ...record })) : logged;
    const context = { needs, outputs, remark, reportSelection, first: sample[0] ?? {}, sample };
    const listRows = aliases && new ListRows(settings, remark);
    const hasListRows = listRows !== undefined && sample.some((record) => listRows.count(record) > 0);
    const entriesOf = (record: JsonObject): JsonObject[] =>
      listRows?.count(record) ? listRows.split(record, "") : (format.nesting?.entries(record, file) ?? [record]);
    const entries = leniently(() => sample.flatMap(entriesOf)) ?? [];
    const map = format.mapper(file, context);
    const statesOutcome = (entry: JsonObject): boolean => !isAbsent(leniently(() => map(entry))?.success);
    const seeksOutcome = (settings.success ?? format.successRule) === undefined && !entries.some(statesOutcome);
    const withheld = new Set(format.withheld);
    const isListed = (path: string): boolean => !withheld.has(path.split(".")[0]!) && !path.startsWith("_audit");
    this.noteFoundPaths(entries, isListed);
    const skipped = Object.fromEntries([...withheld, "ctrf", "checks"].map((key) => [key, false]));
    const ours = union(
      format.select(context),
      hasListRows && fields({ tokens: true, prompt: true, rewards: true, completions: true }),
      this.ofPaths,
      seeksOutcome && selectPaths(new Set(entries.flatMap(numericPaths).filter(isListed))),
      needs.everything && fields(skipped, true),
    );
    const entry = aliases?.select(ours) ?? ours;
    const wanted = format.nesting?.select?.(entry) ?? entry;
    const isLenient = needs.isForShow && typeof wanted === "object";
    const selection = this.selections.shared(isLenient ? { ...wanted, strings: "lenient" } : wanted);
    return { format, settings, context, selection, aliases, listRows, seeksOutcome, needsLines: hasListRows };
  }

  private noteFoundPaths(entries: JsonObject[], isListed: (path: string) => boolean): void {
    const { foundPaths } = this.notes;
    for (const entry of entries.slice(0, 8)) {
      const turn: unknown = Array.isArray(entry.turns) ? entry.turns[0] : undefined;
      for (const [path] of [...leavesOf(entry), ...leavesOf(turn, "turns.", 1)]) {
        if (foundPaths.size < MOST_FOUND_PATHS && isListed(path)) foundPaths.add(path);
      }
    }
  }
}

/** A bad record is reported when it is read, with its line. */
function leniently<Result>(attempt: () => Result): Result | undefined {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof AuditError) return undefined;
    throw error;
  }
}
