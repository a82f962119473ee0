// CI runners obey `::` at the start of a line, and `##[` or `##vso[` anywhere in one. Each output disarms these in a
// way that its reader does not see, where it has one.
import { isObject } from "../rollout/values.js";

// Control characters, line separators, and the marks that reorder text on screen.
const INVISIBLE = /[\p{Cc}\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu;
// What JSON and YAML leave unescaped of those, and the start of `##[`.
const LEFT_BY_JSON = /[\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]|#(?=#(?:vso)?\[)/g;
const COMMAND_IN_LINE = /##(?=(?:vso)?\[)/gi;

function escaped(character: string): string {
  return character === "\n" ? "\\n" : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** On one line, with an escape for each character that cannot be seen. */
export function visibleText(text: string): string {
  return /[^ -~]/.test(text) ? text.replace(INVISIBLE, escaped) : text;
}

/** As `visibleText`, but line breaks and tabs stay. */
export function visibleLines(text: string): string {
  return text.replace(/[^\n\t]+/g, (line, at: number) =>
    visibleText(text[at + line.length] === "\n" ? line.replace(/\r$/, "") : line),
  );
}

/** For plain text, which has no hidden way to write `##[`. It must not start a line: `screen` sees to that. */
export function inertText(text: string): string {
  return visibleText(text).replace(COMMAND_IN_LINE, "#\\#");
}

/** A shell command that still means the same: its `##[` stands in single quotes. */
export function inertCommand(command: string): string {
  return visibleText(command).replace(COMMAND_IN_LINE, "#''#");
}

/** A copy with every string and key inert, so that a renderer cannot forget one. */
export function inert<Value>(value: Value): Value {
  if (typeof value === "string") return inertText(value) as Value;
  if (Array.isArray(value)) return value.map(inert) as Value;
  return isObject(value)
    ? (Object.fromEntries(Object.entries(value).map(([key, part]) => [inertText(key), inert(part)])) as Value)
    : value;
}

/** The same JSON value, in text that is safe to print. */
export function inertJson(json: string): string {
  return json.replace(LEFT_BY_JSON, escaped);
}

/** The same HTML, XML or Markdown document, in text that is safe to print. */
export function inertMarkup(source: string): string {
  return source.replace(/^([^\S\n]*):(?=:)/gm, "$1&#58;").replace(COMMAND_IN_LINE, "#&#35;");
}

export function escapeXml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
