import type { Selection } from "../rollout/selection.js";
import { parseJson } from "./json/parse.js";
import { JsonProblem } from "./json/problem.js";

/** Tables often hold an object or array as JSON text. Any other value comes back as it is. */
export function parseEmbeddedJson(value: unknown, selection: Selection = true): unknown {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value;
  try {
    return parseJson(Buffer.from(value), selection);
  } catch (error) {
    if (error instanceof JsonProblem) return value;
    throw error;
  }
}
