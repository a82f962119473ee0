import { AuditError } from "../../rollout/errors.js";
import type { KeyFilter } from "../../rollout/key-filter.js";
import { type Needs, wants } from "../../rollout/rollout.js";
import { fields, withLine } from "../../rollout/selection.js";
import { asNumber, isAbsent, isObject, type JsonObject, TOLERANCE } from "../../rollout/values.js";
import type { Format } from "./format.js";

/** What a format takes as success if its tool logs no outcome. */
export const NO_OUTCOME = "none (name one with --success)";

export function hasKeys(record: JsonObject, ...keys: string[]): boolean {
  return keys.every((key) => record[key] !== undefined);
}

/** For formats that work these two out: a record that states either is an export, and the user's word stands. */
export function statesResult(record: JsonObject): boolean {
  return hasKeys(record, "reward") || hasKeys(record, "success");
}

/** Dropping an entry that is no object would lose a rollout unseen. */
export function entryList(value: unknown, key: string): JsonObject[] {
  if (isAbsent(value)) return [];
  if (Array.isArray(value) && value.every(isObject)) return value;
  throw new AuditError(`${key} is not a list of objects. Check that the file is whole, or name its --input-format.`);
}

/** The nesting of a document whose rollouts are the elements of one array. */
export function entriesUnder(key: string): Required<NonNullable<Format["nesting"]>> {
  return { select: (entry) => fields({ [key]: withLine(entry) }), entries: (record) => entryList(record[key], key) };
}

/** Prompts are skipped unread in a file whose first row has a task number, so every row must then have one. */
export function unreadPrompt(key: string): never {
  throw new AuditError(`this row has no ${key}, though the first has. Put the two kinds of row in separate files.`);
}

/** The outcome fields of a record that succeeds at a score of 1. */
export function outcomeFrom(score: number | undefined, tolerance = TOLERANCE): JsonObject {
  const isKnown = score !== undefined && !Number.isNaN(score);
  return { success: isKnown ? score >= 1 - tolerance : null, _audit: { success_value: score } };
}

/** The numbers among a row's other columns: what reward functions returned. */
export function numericColumns(row: JsonObject, unreserved?: KeyFilter): Record<string, number> {
  const columns: Record<string, number> = {};
  for (const key of unreserved?.keysOf(row) ?? Object.keys(row)) {
    const value = isObject(row[key]) ? undefined : asNumber(row[key]);
    if (value !== undefined) columns[key] = value;
  }
  return columns;
}

/** Measuring a reply includes holding it against the reference answer. */
export function wantsAnswer(needs: Needs): boolean {
  return wants(needs, "answer") || wants(needs, "chars");
}

/** A run that crashed, or kept its transcript elsewhere, logs no turns. That is not an empty reply. */
export function unlessEmpty(turns: unknown): unknown {
  return Array.isArray(turns) && turns.length === 0 ? undefined : turns;
}

/** A trainer's column for each reward function, beside `extras` that it only logs. NaN is a function that returned None. */
export function paidAndExtraColumns(
  row: JsonObject,
  reserved: ReadonlySet<string>,
  extras: ReadonlySet<string>,
): Record<"rewards" | "metrics", JsonObject> {
  const [rewards, metrics]: [JsonObject, JsonObject] = [{}, {}];
  for (const key in row) {
    const value = row[key];
    if (typeof value === "number" && !Number.isNaN(value) && !reserved.has(key))
      (extras.has(key) ? metrics : rewards)[key] = value;
  }
  return { rewards, metrics };
}
