import { isDeepStrictEqual } from "node:util";
import { AuditError } from "../../rollout/errors.js";
import { positionOf } from "../../rollout/ids.js";
import { rootsOf, setField, valueAt } from "../../rollout/paths.js";
import { CORE_FIELDS, ROLLOUT_FIELDS } from "../../rollout/rollout.js";
import { asLabel, asNumber, inOneSpelling, isAbsent, isObject, type JsonObject } from "../../rollout/values.js";
import { quoted } from "../../rollout/wording.js";
import { parseEmbeddedJson } from "../json-text.js";
import { parseSuccessRule } from "../records/success-rule.js";
import type { ReadSettings } from "../settings.js";
import { type Keys, LabelIndex } from "./label-index.js";
import { type LabelRow, type LabelTable, noteFit } from "./label-table.js";

/** What `logged` pays follows from these, so no column of the labels reaches them unless `--field` says `labels.`. */
export const PAID_FIELDS = ["reward", "rewards", "advantage"];
/** A label replaces these, as a judge may know better. Any other field it fills in only where the log lacks it. */
const JUDGED_FIELDS = ROLLOUT_FIELDS.filter(
  (field) => field === "family" || ![...CORE_FIELDS, ...PAID_FIELDS, "metrics"].includes(field),
);

/** The parts of a rollout that labels and families change. */
interface Joined extends Keys {
  family: string;
  label?: boolean | null | undefined;
  record: JsonObject;
}

/** A positive number that is the same for the chunks of one rollout, and almost never for two rollouts. */
function markOf(keys: Keys): number {
  const { isNamed, id, run, step, group, task } = keys;
  const identity = isNamed ? `${id}\0${run}\0${step}\0${group || task}` : positionOf(keys);
  let hash = 0x811c9dc5;
  for (let index = 0; index < identity.length; index++) hash = Math.imul(hash ^ identity.charCodeAt(index), 0x01000193);
  return hash >>> 1 || 1;
}

/** `over` wins, key by key. */
function merged(under: unknown, over: unknown): unknown {
  if (!isObject(under) || !isObject(over)) return over ?? under;
  return { ...under, ...Object.fromEntries(Object.keys(over).map((key) => [key, merged(under[key], over[key])])) };
}

/** The columns of the labels that a formula or `--success` names by a bare word. */
function wordsAmongColumns({ labels, needs: { words = [] }, success, questions }: ReadSettings): string[] {
  const outcome = success === undefined ? undefined : parseSuccessRule(success).path;
  const isWord = (name: string): boolean => name === outcome || words.includes(name);
  const isDefined = (word: string): boolean => Boolean(questions?.definitions.some(({ name }) => name === word));
  return (labels?.columns ?? []).filter((name) => isWord(name) && !isDefined(name));
}

/** One thread's use of `--labels` and `--families`. */
export class Joins {
  private readonly labels: { table: LabelTable; index: LabelIndex } | undefined;
  private readonly settings: ReadSettings;
  private readonly words: readonly string[];
  /** The keys of a record that labels neither replace nor fill in. */
  private readonly paid: readonly string[];
  /** The `--field`s that may read the labels. */
  private readonly mappings: ReadSettings["fields"];
  private readonly remark: (words: string) => void;

  constructor(settings: ReadSettings, remark: (words: string) => void) {
    const { labels, fields } = settings;
    this.labels = labels && { table: labels, index: new LabelIndex(labels.rows) };
    this.settings = settings;
    this.words = wordsAmongColumns(settings);
    const isPaid = (name: string): boolean => [...PAID_FIELDS, "metrics"].includes(name.split(".")[0]!);
    this.mappings = fields.filter(([name, path]) => path.startsWith("labels.") || !isPaid(name));
    // A conversion keeps the column that the reward is read from, and may be audited under the same `--field`.
    const sources = fields.flatMap(([name, path]) =>
      isPaid(name) && !path.startsWith("labels.") ? rootsOf(path) : [],
    );
    this.paid = [...PAID_FIELDS, ...sources];
    this.remark = remark;
  }

  /** Gives a rollout its verdict, its family and the labels' other columns. Returns the entry with those columns. */
  apply(rollout: Joined, entry: JsonObject, seenPaths: Set<string>): JsonObject {
    const { fields, success = null } = this.rowFor(rollout) ?? {};
    for (const word of this.words) this.refuseClash(word, rollout.record, fields?.[word]);
    if (this.labels?.table.judges) rollout.label = success;
    if (fields) {
      rollout.record = this.withFields(rollout.record, fields);
      for (const [name, path] of this.mappings) {
        const value = valueAt(fields, path);
        if (value === undefined) continue;
        setField(rollout.record, name, value);
        seenPaths.add(path);
      }
      rollout.family = asLabel(rollout.record.family);
    }
    rollout.family = this.familyOf(rollout.task) ?? rollout.family;
    return fields ? this.withFields(entry, fields) : entry;
  }

  /** A word that meant a label in one rollout and a logged value in another would mix the two unseen. */
  private refuseClash(word: string, record: JsonObject, label: unknown): void {
    const { file, isSample } = this.labels!.table;
    const places = {
      rewards: parseEmbeddedJson(record.rewards),
      metrics: parseEmbeddedJson(record.metrics),
      record: ROLLOUT_FIELDS.includes(word) ? undefined : record,
    };
    for (const [place, holder] of Object.entries(places)) {
      const logged = valueAt(holder, word);
      // A sample repeats the log's own columns.
      if (isAbsent(logged) || (isSample && (label === undefined || asNumber(label) === asNumber(logged)))) continue;
      throw new AuditError(
        `${quoted(word)} is both logged and a column of ${file}. Write labels.${word} or ${place}.${word}.`,
      );
    }
  }

  /** All that the labels say of a rollout. */
  private rowFor(logged: Keys): LabelRow | undefined {
    if (!this.labels) return undefined;
    const { line, nth, isNamed, task, group, run, step } = logged;
    const [id, file] = [inOneSpelling(logged.id), inOneSpelling(logged.file)];
    const keys = { file, line, nth, id, isNamed, task, group, run, step };
    const { table, index } = this.labels;
    let joined: LabelRow | undefined;
    for (const position of index.rowsFor(keys)) {
      const row = table.rows[position]!;
      const isWhole = row.id === "" || row.id === keys.id || row.id === positionOf(keys);
      if (!noteFit(isWhole ? table.wholeFits : table.endFits, position, row.id === "" ? 1 : markOf(keys))) continue;
      joined = joined ? agreed(joined, row, table.file) : row;
    }
    return joined;
  }

  private familyOf(task: string): string | undefined {
    const { families } = this.settings;
    // A task's name may start with that of an organisation: `acme/sort-logs`.
    return families?.get(task) ?? families?.get(task.slice(task.lastIndexOf("/") + 1));
  }

  private withFields(record: JsonObject, fields: JsonObject): JsonObject {
    const joined = { ...record };
    for (const key in fields) {
      const [logged, isPaid] = [record[key], this.paid.includes(key)];
      const isKept = isPaid || (!JUDGED_FIELDS.includes(key) && !isAbsent(logged));
      if (isKept && typeof logged !== "object" && logged !== fields[key])
        this.remark(`the log's ${key}, not the labels' (read that as labels.${key})`);
      if (isPaid || this.settings.fields.some(([name]) => name === key)) continue;
      joined[key] = isKept && key !== "labels" ? merged(fields[key], logged) : merged(logged, fields[key]);
    }
    return joined;
  }
}

/** The first path at which two values are both given and differ. */
function disagreement(a: unknown, b: unknown, path: string): string | undefined {
  if (!isObject(a) || !isObject(b)) return isAbsent(a) || isAbsent(b) || isDeepStrictEqual(a, b) ? undefined : path;
  return Object.keys(a)
    .map((key) => disagreement(a[key], b[key], path ? `${path}.${key}` : key))
    .find(Boolean);
}

/** Two rows about one rollout as one. */
export function agreed(a: LabelRow, b: LabelRow, file: string): LabelRow {
  const column = disagreement(a.success, b.success, "success") ?? disagreement(a.fields, b.fields, "");
  if (column === undefined)
    return { ...a, success: a.success ?? b.success, fields: merged(a.fields, b.fields) as JsonObject | undefined };
  const [first, second] = a.line < b.line ? [a, b] : [b, a];
  throw new AuditError(
    `this label of ${quoted(second.id || second.task)} and the one on line ${first.line} disagree on ${column}. Keep one.`,
    { file, line: second.line },
  );
}
