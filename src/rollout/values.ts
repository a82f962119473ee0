import { hash } from "node:crypto";
import { AuditError } from "./errors.js";
import { quoted } from "./wording.js";

export type JsonObject = Record<string, unknown>;

export type Mutable<Shape> = { -readonly [Key in keyof Shape]: Shape[Key] };

/** Rewards closer than this are equal. */
export const TOLERANCE = 1e-9;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isAbsent(value: unknown): value is null | undefined {
  return value === undefined || value === null;
}

export function objectsIn(value: unknown): JsonObject[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

export function isChat(value: unknown): value is JsonObject[] {
  return Array.isArray(value) && value.some((item) => isObject(item) && item.role !== undefined);
}

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const NUMBER_WORDS = new Map([
  ["true", 1],
  ["false", 0],
  ["nan", Number.NaN],
  ["inf", Infinity],
  ["infinity", Infinity],
  ["-inf", -Infinity],
  ["-infinity", -Infinity],
]);

const LONGEST_WORD = 16;

/** Whatever its case. The text may be a whole reply, which is not worth lower-casing. */
function meaningOf<Meaning>(word: string, words: ReadonlyMap<string, Meaning>): Meaning | undefined {
  return word.length > LONGEST_WORD ? undefined : words.get(word.toLowerCase());
}

/** A number, a boolean, either of them as text, or a logged `{score}`. Anything else gives undefined. */
export function asNumber(value: unknown): number | undefined {
  if (typeof value === "number") return value;
  if (typeof value === "boolean") return value ? 1 : 0;
  if (typeof value !== "string") return isObject(value) ? asNumber(value.score) : undefined;
  const text = value.trim();
  return DECIMAL.test(text) ? Number(text) : meaningOf(text, NUMBER_WORDS);
}

/** As `asNumber`, but a value that is there and is no number is an error, so that it never counts as 0. */
export function numberIn(value: unknown, field: string): number | undefined {
  if (typeof value === "number") return value;
  if (isAbsent(value) || value === "" || (isObject(value) && value.score === null)) return undefined;
  const number = asNumber(value);
  if (number !== undefined) return number;
  throw new AuditError(`${field} is ${quoted(value)}, not a number. Write it like 0.25, or read another field.`);
}

const YES = ["true", "yes", "pass", "passed", "1", "1.0"];
const NO = ["false", "no", "fail", "failed", "0", "0.0"];
const TRUTH_WORDS = new Map<string, boolean | null>([
  ...YES.map((word) => [word, true] as const),
  ...NO.map((word) => [word, false] as const),
  ["", null],
]);

/** True, false, null for unknown, or undefined for a value that is none of these. */
export function asTruth(value: unknown): boolean | null | undefined {
  if (typeof value === "boolean") return value;
  if (isAbsent(value) || Number.isNaN(value)) return null;
  if (typeof value === "string") return meaningOf(value.trim(), TRUTH_WORDS);
  if (isObject(value)) return value.score === undefined ? undefined : asTruth(value.score);
  return value === 1 || value === 0 ? value === 1 : undefined;
}

export function truthIn(value: unknown, field: string): boolean | null {
  const truth = asTruth(value);
  if (truth !== undefined) return truth;
  throw new AuditError(`${field} is ${quoted(value)}. Write true or false.`);
}

const LONGEST_LABEL = 256;
const LOOKALIKE = /[\u0300-\uffff\u00a0]/;

/** An id as text; "" when absent. A whole prompt shrinks to its hash. */
export function asId(value: unknown): string {
  if (typeof value === "string") return value.length > LONGEST_LABEL ? hashedName(value) : value;
  if (isAbsent(value) || Number.isNaN(value)) return "";
  return typeof value === "object" ? asId(canonicalJson(value)) : String(value);
}

/** Editors write an accent or a space in several ways that nobody can tell apart. */
export function inOneSpelling(text: string): string {
  return LOOKALIKE.test(text) ? text.normalize().replaceAll("\u00a0", " ") : text;
}

/** A task, group, run or family. */
export function asLabel(value: unknown): string {
  return inOneSpelling(asId(value));
}

const HASH_DIGITS = 12;
const HASHED_NAME = /^prompt-[0-9a-f]{12}$/;
/** Logs and specs that are stored may name a prompt by its first words and the same hash, at greater length. */
const EXCERPT_AND_HASH = /^.{0,40}#([0-9a-f]{12})[0-9a-f]{4}$/;
/** Several lines, six words, the punctuation of a sentence, a run of a script without spaces, or a chat. */
const SENTENCE = /\n|(?:\s+\S+){5}|\s.*[.?!:]\s*$|[?？。，！]|[\u0e00-\u0e7f\u3040-\u9fff]{16}|^\[\{.*"role":/;

const PLAIN_NAME = /^[\w./:-]{0,256}$/;

function hashedName(text: string): string {
  return `prompt-${digest(text).slice(0, HASH_DIGITS)}`;
}

export function isPromptName(name: string): boolean {
  return HASHED_NAME.test(name);
}

/** The name of the task that a prompt stands for: equal for equal prompts, and free of their text. */
export function promptName(prompt: unknown): string {
  const label = asLabel(prompt);
  if (label === "" || isPromptName(label)) return label;
  const stored = EXCERPT_AND_HASH.exec(label);
  return stored ? `prompt-${stored[1]}` : hashedName(label);
}

/** A logged task or group as reports name it: itself, unless it reads like a prompt. */
export function taskName(value: unknown): string {
  if (typeof value === "string" && PLAIN_NAME.test(value)) return value;
  const label = asLabel(value);
  return label.length > 3 && (SENTENCE.test(label) || EXCERPT_AND_HASH.test(label)) ? promptName(label) : label;
}

/** The names that a task can have, given the name or the prompt that a user wrote for it. */
export function namesOfTask(written: unknown): string[] {
  return [...new Set([asLabel(written), promptName(written)])];
}

export function digest(value: unknown): string {
  const text = typeof value === "string" ? value : canonicalJson(value);
  return hash("sha256", text).slice(0, 16);
}

/** The same text for equal values, whatever the order of their keys. */
function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (_key, part: unknown) => {
    const entries = part instanceof Map ? [...part] : isObject(part) ? Object.entries(part) : undefined;
    return entries ? Object.fromEntries(entries.sort(([a], [b]) => compareText(a, b))) : part;
  });
}

export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
