import { isObject } from "../rollout/values.js";

// Control characters, line separators, and the marks that reorder text on screen.
const INVISIBLE = /[\p{Cc}\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu;
// What JSON and YAML leave unescaped of those, and the start of `##[…]`, which CI runners obey anywhere in a line.
const LEFT_BY_JSON = /[\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]|#(?=#(?:vso)?\[)/g;

function escaped(character: string): string {
  return character === "\n" ? "\\n" : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Text from a log, made unable to steer a terminal or a CI runner, on whatever line it lands. */
export function inertText(text: string): string {
  if (!/[^ -~]|::|##/.test(text)) return text;
  return text
    .replace(INVISIBLE, escaped)
    .replace(/(^|\s)::/g, "$1:\\:")
    .replace(/##(?=(?:vso)?\[)/g, "#\\#");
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

export function escapeXml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
