// Text from a log is a string, or a LazyText where the scanner has left it undecoded.
import { type Fields, fields } from "../../rollout/selection.js";
import { isObject } from "../../rollout/values.js";
import { LazyText, LazyValue } from "../json/lazy-text.js";
import { parseJson } from "../json/parse.js";
import { Byte } from "../json/protocol.js";

const WHOLE: Fields = { ...fields({}, true), strings: "lenient" };

/** For a value that is seldom needed, and costs no more than skipping it until `decoded` is called. */
export const DEFERRED: Fields = { ...WHOLE, deferred: true };

export type Text = string | LazyText;

export function isText(value: unknown): value is Text {
  return typeof value === "string" || value instanceof LazyText;
}

/** A table gives the reply 42 as a number. */
export function asText(value: unknown): Text | undefined {
  if (isText(value)) return value;
  const isWritten = typeof value === "boolean" || (typeof value === "number" && !Number.isNaN(value));
  return isWritten ? String(value) : undefined;
}

export function headOf(text: Text, length: number): string {
  return typeof text === "string" ? text.slice(0, length) : text.head(length);
}

export function isBlank(text: Text): boolean {
  if (typeof text === "string") return !/\S/.test(text);
  if (text.length === 0) return true;
  const first = text.bytes[text.start]!;
  const startsVisibly = first > Byte.Space && first < 0x7f && first !== Byte.Backslash;
  return !startsVisibly && isBlank(text.head(8)) && isBlank(text.toString());
}

/** A copy with plain strings, which may be kept after its record has been handed over. */
export function decoded(value: unknown): unknown {
  if (isText(value)) return value.toString();
  if (value instanceof LazyValue) return parseJson(value.json, WHOLE);
  if (Array.isArray(value)) return value.map(decoded);
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, decoded(part)]));
}

/** A message's content is text or a list of parts. One part stays undecoded. */
export function textOf(content: unknown): Text {
  if (!Array.isArray(content)) return asText(content) ?? "";
  const texts = content.map((part) => (isText(part) || !isObject(part) ? part : part.text)).filter(isText);
  return texts.length === 1 ? texts[0]! : texts.join("");
}
