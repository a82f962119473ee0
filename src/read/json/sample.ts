// A sample has its records whole, but for the text under a few keys, which is decoded only if it is wanted.
import { type Fields, fields } from "../../rollout/selection.js";
import { isObject } from "../../rollout/values.js";
import { LazyText } from "./lazy-text.js";

const LAZY: Fields = { ...fields({}, true), strings: "measured" };
/** The scanner compiles each selection object once. */
const selections = new WeakMap<readonly string[], Fields>();

export function selectSample(keys: readonly string[]): Fields {
  if (!selections.has(keys)) selections.set(keys, fields(Object.fromEntries(keys.map((key) => [key, LAZY])), true));
  return selections.get(keys)!;
}

/** The record with strings in place of its lazy texts. */
export function settled(record: unknown, keys: readonly string[], wantsText: boolean): unknown {
  const plain = (value: unknown): unknown =>
    value instanceof LazyText ? (wantsText ? value.toString() : "") : Array.isArray(value) ? value.map(plain) : value;
  if (Array.isArray(record)) return record.map((element) => settled(element, keys, wantsText));
  if (isObject(record)) for (const key of keys) if (record[key] !== undefined) record[key] = plain(record[key]);
  return record;
}
