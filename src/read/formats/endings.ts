import { asNumber, isAbsent, type JsonObject } from "../../rollout/values.js";

const LIMIT = /^(length$|max_|context_|model_length|output_length|(agent_|rollout_)?timeout|prompt_too_long)/;
const TYPE_NAME = /^[A-Za-z_][\w.]{0,63}$/;
const EXCEPTION = /^[\w.]{0,56}(Error|Exception|Timeout|Exceeded|Interrupt)\b/;

/** Whether a tool's word for why generation stopped names a limit on tokens, turns or time. */
export function isLimit(reason: unknown): boolean | undefined {
  return typeof reason === "string" ? LIMIT.test(reason) : undefined;
}

/** True if any sign says so, and undefined if none can say. */
export function anyOf(signs: readonly (boolean | undefined)[]): boolean | undefined {
  return signs.includes(true) || (signs.includes(false) ? false : undefined);
}

/** From a field that holds a type. Anything longer could be log text or a secret, and reports show errors by name. */
export function errorNamed(type: unknown): string {
  return typeof type === "string" && TYPE_NAME.test(type) ? type : "error";
}

/** From a message, the exception that it starts with, as in `RuntimeError('sandbox died')`. */
export function exceptionIn(message: unknown): string {
  return (typeof message === "string" && EXCEPTION.exec(message)?.[0]) || "error";
}

/** Undefined if no part has the number. */
export function sumOver(parts: readonly JsonObject[], read: (part: JsonObject) => unknown): number | undefined {
  let sum: number | undefined;
  for (const part of parts) {
    const value = read(part);
    if (!isAbsent(value)) sum = (sum ?? 0) + (asNumber(value) ?? 0);
  }
  return sum;
}
