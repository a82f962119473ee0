import { KeyFilter } from "../../rollout/key-filter.js";
import { rootsOf, setField, valueAt } from "../../rollout/paths.js";
import { CORE_FIELDS, ENDING_FIELDS } from "../../rollout/rollout.js";
import { withPlace } from "../../rollout/runs.js";
import { isAbsent, isObject, type JsonObject } from "../../rollout/values.js";
import { folderOfRun, partitionFields } from "../sources/partitions.js";
import type { Source } from "../sources/source.js";
import type { Recipe } from "./recipe.js";

/** Puts an entry under our names: by its format, its folders, aliases, `--runs` and `--field`. */
export class RecordMaker {
  private readonly recipe: Recipe;
  private readonly seenPaths: Set<string>;
  private readonly otherFields: KeyFilter;
  /** An id that serves as another field is shared by many rollouts. */
  private readonly isIdTaken: boolean;
  private map!: (entry: JsonObject) => JsonObject;
  private partitions: [field: string, value: unknown][] = [];
  /** Under `--runs`. */
  private run: string | undefined;

  constructor(file: Source, recipe: Recipe, seenPaths: Set<string>) {
    const { needs, fields } = recipe.settings;
    this.recipe = recipe;
    this.seenPaths = seenPaths;
    const wanted = new Set(needs.paths.flatMap(rootsOf));
    this.otherFields = new KeyFilter((key) =>
      wanted.has(key)
        ? canPassThrough(key) || ENDING_FIELDS.includes(key)
        : needs.everything && canPassThrough(key) && !recipe.format.withheld?.includes(key),
    );
    this.isIdTaken = fields.some(([, path]) => path === "id");
    this.start(file);
  }

  start(file: Source): void {
    const { format, context, settings } = this.recipe;
    this.map = format.mapper(file, context);
    this.partitions = partitionFields(file);
    this.run = settings.runs && { file: file.home, folder: folderOfRun(file), one: "all" }[settings.runs];
  }

  /** The record before `--field`. In our own format it is the entry itself. */
  loggedRecord(entry: JsonObject): JsonObject {
    const { aliases } = this.recipe;
    const record = aliases ? entry : this.withOtherFields(this.map(entry), entry);
    for (let index = 0; index < this.partitions.length; index++) {
      const [field, value] = this.partitions[index]!;
      record[field] ??= value;
    }
    aliases?.fill(record);
    if (this.run !== undefined) {
      // Another tool's run is only a guess from the file's place.
      if (!aliases) record.run = withPlace(record.run, this.run);
      else if (isAbsent(record.run) || record.run === "") record.run = this.run;
    }
    return record;
  }

  withOverrides(record: JsonObject, entry: JsonObject): JsonObject {
    const changed = { ...record };
    if (this.isIdTaken && record.id === entry.id) changed.id = undefined;
    for (const [name, path] of this.recipe.settings.fields) {
      setField(changed, name, this.lookUp(path, entry, record));
      if (name === "id" && isObject(changed._audit)) changed._audit = { ...changed._audit, unnamed: false };
    }
    return changed;
  }

  /** A path addresses the record as its tool wrote it, and failing that our fields. */
  lookUp(path: string, entry: JsonObject, record: JsonObject): unknown {
    const written = valueAt(entry, path);
    const value = written === undefined ? valueAt(record, path) : written;
    if (value !== undefined) this.seenPaths.add(path);
    return value;
  }

  /** Fields that the format does not know stay readable under their own names. */
  private withOtherFields(mapped: JsonObject, entry: JsonObject): JsonObject {
    for (const key of this.otherFields.keysOf(entry))
      if (entry[key] !== undefined && (mapped[key] === undefined || !Object.hasOwn(mapped, key)))
        mapped[key] = entry[key];
    return mapped;
  }
}

function canPassThrough(key: string): boolean {
  return !CORE_FIELDS.includes(key) && key !== "__proto__";
}
