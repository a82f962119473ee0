import { AuditError } from "../../rollout/errors.js";
import type { Rollout } from "../../rollout/rollout.js";
import { asNumber, asTruth, isObject, type JsonObject, numberIn, truthIn } from "../../rollout/values.js";

/** A list of token ids or a table of counts is not the number that was generated, and is left to components. */
export function tokensIn(value: unknown): number | undefined {
  if (typeof value === "object") return undefined;
  const tokens = numberIn(value, "tokens");
  if (tokens === undefined || Number.isNaN(tokens)) return undefined;
  if (tokens >= 0 && tokens < Infinity) return tokens;
  throw new AuditError(`tokens is ${tokens}. Write the number of tokens generated, or null if it is not known.`);
}

/** The logged reward, else the weighted sum of its logged terms. */
export function loggedTotalOf({ loggedReward, record: { rewards } }: Rollout): number | undefined {
  if (loggedReward !== undefined || !isObject(rewards)) return loggedReward;
  let total: number | undefined;
  for (const term of Object.values(rewards)) {
    const value = asNumber(term);
    if (value !== undefined) total = (total ?? 0) + value * ((isObject(term) ? asNumber(term.weight) : undefined) ?? 1);
  }
  return total;
}

/** Where the log does not say, an agent was cut off if it earned nothing and its last call got no result. */
export function truncationOf(rollout: Rollout): boolean | undefined {
  const { record, text, success } = rollout;
  const logged = truthIn(record.truncated, "truncated");
  if (logged !== null || !text?.endsOnOpenCall) return logged ?? text?.endsOnOpenCall;
  return success !== true && !(loggedTotalOf(rollout)! > 0);
}

/** Some trainers log the advantage once for each token. That is the rollout's only if all are equal. */
export function advantageIn(value: unknown): number | undefined {
  if (Array.isArray(value)) return value.every((item) => item === value[0]) ? asNumber(value[0]) : undefined;
  return isObject(value) ? asNumber(value) : numberIn(value, "advantage");
}

/** A converted log of version 1 may hold anything under these names, as its source did, and must still open. */
export function forgetUnreadable(record: JsonObject): void {
  const { tokens, truncated, advantage } = record;
  if (tokens !== undefined && typeof tokens !== "object" && !(asNumber(tokens)! >= 0)) record.tokens = undefined;
  if (truncated !== undefined && asTruth(truncated) === undefined) record.truncated = undefined;
  if (typeof advantage === "string" && asNumber(advantage) === undefined) record.advantage = undefined;
}

const UNNAMED_ERROR = "error";
const NO_ERROR = /^(|none|null|nil|nan|false|no|ok|n\/a|-|0|\[\]|\{\})$/i;
const NAMING_KEYS = ["exception_type", "type", "name", "error_type", "class", "code", "error", "message"];
const EXCEPTION = /\b[A-Z][A-Za-z]{0,50}(?:Error|Exception|Timeout|Exceeded|Interrupt)\b/g;
// Keys and tokens mix cases, digits and dashes in ways that none of these allows.
const WORDS = /^(?!sk-)[A-Za-z]{1,14}(?:[ _-][a-z]{1,14}| [A-Z][a-z]{0,13}| [A-Z]{2,4}){0,3}(?:[ _]\d{3})?$/;
const IDENTIFIER = /^(?:(?:[A-Z]{1,4}[a-z]{2,14}){1,6}|[A-Z]{2,14}(?:_[A-Z]{2,14}){0,4})$/;

function errorNamedIn(message: string): string {
  const text = message.trim();
  if (NO_ERROR.test(text)) return "";
  // In a traceback, the last exception is the one that ended the program.
  const exception = text.startsWith("Traceback") ? text.match(EXCEPTION)?.at(-1) : text.match(EXCEPTION)?.[0];
  if (exception) return exception;
  const [start = ""] = text.split(/[:(\n]|\.$/, 1).map((part) => part.trim());
  if (!/^(true|traceback)$/i.test(start) && (WORDS.test(start) || IDENTIFIER.test(start))) return start;
  return /timed? ?out/i.test(text) ? "timeout" : UNNAMED_ERROR;
}

/** The name of an error without its message, which can quote prompts and keys. "" is none, and undefined not said. */
export function errorIn(value: unknown): string | undefined {
  if (value === undefined) return undefined;
  if (typeof value === "string") return errorNamedIn(value);
  if (!value) return "";
  if (typeof value === "number") {
    // A fraction is some distance from the right answer.
    if (!Number.isInteger(value)) return undefined;
    return value >= 400 && value < 600 ? `status ${value}` : UNNAMED_ERROR;
  }
  if (!isObject(value)) return Array.isArray(value) ? (value.map(errorIn).find(Boolean) ?? "") : UNNAMED_ERROR;
  const named = NAMING_KEYS.map((key) => errorIn(value[key])).find((name) => name && name !== UNNAMED_ERROR);
  return named ?? (Object.values(value).some(Boolean) ? UNNAMED_ERROR : "");
}
