// Tool calls and their results, as text.
import { isObject, type JsonObject } from "../../rollout/values.js";
import { MAX_DEPTH } from "../json/limits.js";
import { Byte, LOWER_CASE_BIT } from "../json/protocol.js";
import { asText, headOf, isText, type Text, textOf } from "./text.js";

const HEAD_LENGTH = 48;
/** As in `Error: 402`, `<tool_use_error>`, `requests.HTTPError: …`, `{"error": "…"}` and Python's traceback. */
const ERROR_START =
  /^\W{0,8}(?:(?:[Tt]ool(?:[ _](?:use|call))?[ _])?(?:error|ERROR|exception|[\w.]*(?:Error|Exception))\b(?!\.\w|["']?\s*[:=]\s*(?:null|None|false|0\b|""|''|\[\]|\{\}))|Traceback \()/;
/** Of error, exception, traceback and tool. */
const [RR, XC, CK, OL] = ["rr", "xc", "ck", "ol"].map((pair) => Buffer.from(pair).readUInt16BE());
/** One of the words of its name. */
const SUBMITTING_TOOL =
  /submit|finish|\b(?:final|answer|complete|completion|done|terminate|stop|end|exit|respond|transfer)\b/;
const SUBMITTING_COMMAND = /^\S+ submit(?:\s|$)|_SUBMIT_|_FINAL_OUTPUT/;

/** Text that is not JSON is one value. */
function decodedInput(input: unknown): unknown {
  if (!isText(input)) return input;
  const text = input.toString();
  try {
    return /^\s*[[{]/.test(text) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

/** Adds the texts, numbers and truth values in a value to a line, in order. */
function withValues(line: string, value: unknown, depth = 0): string {
  const text = asText(value)?.toString();
  if (text !== undefined) return line === "" || text === "" ? line + text : `${line} ${text}`;
  if (typeof value !== "object" || value === null || depth > MAX_DEPTH) return line;
  let longer = line;
  for (const key in value) longer = withValues(longer, (value as JsonObject)[key], depth + 1);
  return longer;
}

/** The tool's name and the values of its arguments. Line breaks within a value stay. */
export function commandOf(name: Text, input: unknown): string {
  return withValues(name.toString(), decodedInput(input));
}

/** Agents also submit through their shell. */
export function submits(name: Text, input: unknown): boolean {
  const words = name
    .toString()
    .replace(/_|(?<=[a-z])(?=[A-Z])/g, " ")
    .toLowerCase();
  return SUBMITTING_TOOL.test(words) || SUBMITTING_COMMAND.test(commandOf(name, input));
}

/** Parts that are no text, such as images, are left out. Any other object gives its values. */
export function observationOf(content: unknown): Text {
  const isParts =
    Array.isArray(content) && content.every((part) => isObject(part) && (part.type ?? part.text) !== undefined);
  return asText(content) ?? (isParts ? textOf(content) : withValues("", content));
}

export function beginsWithError(content: unknown): boolean {
  if (isText(content)) return mayNameError(content) && ERROR_START.test(headOf(content, HEAD_LENGTH));
  if (!isObject(content)) return beginsWithError(observationOf(content));
  return isText(content.error) ? content.error.length > 0 : Boolean(content.error);
}

/** Spares most results the decoding. A first word that `ERROR_START` accepts has one of a few pairs of letters. */
function mayNameError(text: Text): boolean {
  if (typeof text === "string") return true;
  const { bytes, start, length } = text;
  let pair = 0;
  for (let at = start; at < start + Math.min(length, 3 * HEAD_LENGTH); at++) {
    const byte = bytes[at]!;
    if (byte === Byte.Space && pair !== 0) return false;
    if (byte === Byte.Backslash && bytes[++at] === Byte.LowerU) return true;
    const letter = byte | LOWER_CASE_BIT;
    if (letter < Byte.LowerA || letter > Byte.LowerZ) continue;
    pair = ((pair << 8) | letter) & 0xffff;
    if (pair === RR || pair === XC || pair === CK || pair === OL) return true;
  }
  return false;
}
