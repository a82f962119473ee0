import { AuditError } from "../../rollout/errors.js";
import { asNumber, isObject } from "../../rollout/values.js";
import { includes, TEXT_OPERATIONS } from "./text-operations.js";

/** A list or map from a record has only a length, a truth and members. */
export type Value = number | string | object;

/** Gives NaN where Python raises an error or makes a complex number. */
type Apply = (a: Value, b: Value) => Value;

const FAILS = Number.NaN;

export function isTrue(value: Value): boolean {
  return typeof value === "object" ? lengthOf(value) > 0 : value !== 0 && value !== "";
}

function lengthOf(value: Value): number {
  if (typeof value === "number") return FAILS;
  return (typeof value === "string" ? [...value] : Object.keys(value)).length;
}

/** The result has the sign of `b`, where JavaScript's has that of `a`. */
function modulo(a: number, b: number): number {
  const rest = a % b;
  return rest !== 0 && rest < 0 !== b < 0 ? rest + b : rest;
}

/** Not `floor(a / b)`, whose division may round up: 1 // 0.1 is 9. */
export function floorDivide(a: number, b: number): number {
  const rest = a % b;
  return Math.round((a - rest) / b) - (rest !== 0 && rest < 0 !== b < 0 ? 1 : 0);
}

/** JavaScript makes NaN of 1 ** Infinity, and misses the last bit of powers such as 7 ** -2. */
export function power(base: number, exponent: number): number {
  const isWholeInverse = exponent < 0 && Number.isInteger(exponent) && Number.isSafeInteger(base ** -exponent);
  if (isWholeInverse) return 1 / base ** -exponent;
  return base === 1 ? 1 : base ** exponent;
}

function checkedPower(base: number, exponent: number): number {
  if (base < 0 && !Number.isInteger(exponent)) return FAILS;
  const result = power(base, exponent);
  return Number.isFinite(base) && Number.isFinite(exponent) ? finite(result) : result;
}

function finite(result: number): number {
  return Number.isFinite(result) ? result : FAILS;
}

/** Negative, 0 or positive; NaN for values that have no order. */
function order(a: Value, b: Value): number {
  if (typeof a === "number" && typeof b === "number") return a === b ? 0 : a - b;
  // UTF-8 bytes sort by code point, as Python's strings do.
  return typeof a === "string" && typeof b === "string" ? Buffer.compare(Buffer.from(a), Buffer.from(b)) : FAILS;
}

/** A table does not say whether 42 was a number or text, so the two are equal. */
function equality(a: Value, b: Value): number {
  if (typeof a === "object" || typeof b === "object") return FAILS;
  return Number(typeof a === typeof b ? a === b : asNumber(a) === asNumber(b));
}

function holds(whole: Value, part: Value): number {
  if (typeof whole !== "object") return includes(whole, part);
  if (typeof part === "object") return FAILS;
  const members: unknown[] = Array.isArray(whole) ? whole : Object.keys(whole);
  // Python would say False, which reads as a search that found nothing.
  if (members.length > 0 && members.every(isObject))
    throw new AuditError("`in` finds no text in a list of objects. Search transcript, commands or observations.");
  return Number(members.some((member) => equality(member as Value, part) === 1));
}

function halfToEven(value: number): number {
  return Math.abs(value % 1) === 0.5 ? 2 * Math.round(value / 2) : Math.round(value);
}

/** By the exact binary value, as in Python: 2.675 goes down, and only a true tie such as 0.125 goes to even. */
function round(value: number, digits: number): number {
  if (!Number.isInteger(digits)) return FAILS;
  if (digits <= 0) return finite(halfToEven(value / 10 ** -digits) * 10 ** -digits);
  const isTie = Math.abs((value * 2 ** digits) % 1) === 0.5;
  return isTie ? halfToEven(value * 10 ** digits) / 10 ** digits : Number(value.toFixed(Math.min(digits, 100)));
}

function byOrder(choose: (sign: number, a: Value, b: Value) => Value): Apply {
  return (a, b) => {
    const sign = order(a, b);
    return Number.isNaN(sign) ? FAILS : choose(sign, a, b);
  };
}

const ofNumber =
  (apply: (a: number) => number): Apply =>
  (a) =>
    typeof a === "number" ? apply(a) : FAILS;

const ofNumbers =
  (apply: (a: number, b: number) => number): Apply =>
  (a, b) =>
    typeof a === "number" && typeof b === "number" ? apply(a, b) : FAILS;

const add = ofNumbers((a, b) => a + b);

/** Each takes one operand or two. */
export const OPERATIONS = {
  "+": (a, b) => (typeof a === "string" && typeof b === "string" ? a + b : add(a, b)),
  "-": ofNumbers((a, b) => a - b),
  "*": ofNumbers((a, b) => a * b),
  "/": ofNumbers((a, b) => (b === 0 ? FAILS : a / b)),
  "//": ofNumbers(floorDivide),
  "%": ofNumbers(modulo),
  "**": ofNumbers(checkedPower),
  negative: ofNumber((a) => -a),
  positive: ofNumber((a) => a),
  not: (a) => Number(!isTrue(a)),
  min: byOrder((sign, a, b) => (sign > 0 ? b : a)),
  max: byOrder((sign, a, b) => (sign < 0 ? b : a)),
  abs: ofNumber(Math.abs),
  exp: ofNumber((a) => (a === Infinity ? a : finite(Math.exp(a)))),
  log: ofNumber((a) => (a > 0 ? Math.log(a) : FAILS)),
  sqrt: ofNumber(Math.sqrt),
  tanh: ofNumber(Math.tanh),
  float: (a) => (typeof a === "object" ? FAILS : (asNumber(a) ?? FAILS)),
  int: (a) => finite(Math.trunc(typeof a === "object" ? FAILS : (asNumber(a) ?? FAILS))),
  bool: (a) => Number(isTrue(a)),
  len: lengthOf,
  round: ofNumbers(round),
  ...TEXT_OPERATIONS,
} as const satisfies Record<string, Apply>;

export type OperationName = keyof typeof OPERATIONS;

/** A comparison gives 1 or 0. */
export const COMPARISONS = {
  "<": byOrder((sign) => Number(sign < 0)),
  "<=": byOrder((sign) => Number(sign <= 0)),
  ">": byOrder((sign) => Number(sign > 0)),
  ">=": byOrder((sign) => Number(sign >= 0)),
  "==": equality,
  "!=": (a, b) => 1 - equality(a, b),
  in: (a, b) => holds(b, a),
  "not in": (a, b) => 1 - holds(b, a),
} as const satisfies Record<string, Apply>;

export type Comparator = keyof typeof COMPARISONS;
