import { type Range, UNIT_RANGE } from "../component.js";
import { clippedTo, hull, point, rangeSum, scaled, UNBOUNDED } from "../range.js";
import { floorDivide, type OperationName, power } from "./operations.js";

// A range holds every number that an expression can give. One that may give text is unbounded.

export const NOT_NEGATIVE: Range = { low: 0, high: Infinity };

/** Undefined if the range holds both 0 and other values. */
export function truthOf({ low, high }: Range): boolean | undefined {
  return low > 0 || high < 0 ? true : low === 0 && high === 0 ? false : undefined;
}

export function truthRange(truth: boolean | undefined): Range {
  return truth === undefined ? UNIT_RANGE : point(Number(truth));
}

/** For an operation that only rises or only falls in each operand. The NaN of 0 × ∞, 0 / 0 or ∞ / ∞ counts as 0. */
function atCorners(a: Range, b: Range, operate: (a: number, b: number) => number): Range {
  const corners = [a.low, a.high].flatMap((x) => [operate(x, b.low) || 0, operate(x, b.high) || 0]);
  return { low: Math.min(...corners), high: Math.max(...corners) };
}

function rising({ low, high }: Range, apply: (a: number) => number): Range {
  return { low: apply(low), high: apply(high) };
}

export function product(a: Range, b: Range): Range {
  // Scaling keeps an open end open.
  if (b.low === b.high) return scaled(a, b.low);
  return a.low === a.high ? scaled(b, a.low) : atCorners(a, b, (x, y) => x * y);
}

/** The sign of a zero at one end of the divisor says to which infinity the quotient runs. */
function quotient(a: Range, { low, high }: Range, divide: (a: number, b: number) => number): Range {
  if (low < 0 && high > 0) return UNBOUNDED;
  return atCorners(a, low < 0 ? { low, high: high || -0 } : { low: low || 0, high: high || 0 }, divide);
}

function magnitude({ low, high }: Range): Range {
  return { low: Math.max(0, low, -high), high: Math.max(-low, high, 0) };
}

function raised(base: Range, exponent: Range): Range {
  const fixed = exponent.low === exponent.high ? exponent.low : undefined;
  if (base.low >= 0 || (fixed !== undefined && fixed % 2 === 0)) return atCorners(magnitude(base), exponent, power);
  if (fixed === undefined) return UNBOUNDED;
  if (!Number.isInteger(fixed)) return atCorners(clippedTo(base, [0, Infinity]), exponent, power);
  return fixed > 0 ? atCorners(base, exponent, power) : UNBOUNDED;
}

function flooredQuotient(a: number, b: number): number {
  const exact = floorDivide(a, b);
  return Number.isNaN(exact) ? a / b : exact;
}

export const OPERATION_RANGES: Readonly<Record<OperationName, (a: Range, b: Range) => Range>> = {
  "+": rangeSum,
  "-": (a, b) => rangeSum(a, scaled(b, -1)),
  "*": product,
  "/"(a, b) {
    const range = quotient(a, b, (x, y) => x / y);
    const isByPositiveConstant = b.low === b.high && b.low > 0 && range.low < range.high;
    return isByPositiveConstant ? { ...a, ...range } : range;
  },
  "//": (a, b) => quotient(a, b, flooredQuotient),
  "%": (_, { low, high }) => hull({ low, high }, point(0)),
  "**": raised,
  negative: (a) => scaled(a, -1),
  positive: (a) => a,
  not: (a) => rangeSum(point(1), scaled(truthRange(truthOf(a)), -1)),
  min: (a, b) => atCorners(a, b, Math.min),
  max: (a, b) => atCorners(a, b, Math.max),
  abs: magnitude,
  // Their ends stay closed: in floating point, exp(-800) is 0 and tanh(20) is 1.
  exp: (a) => rising(a, Math.exp),
  tanh: (a) => rising(a, Math.tanh),
  log: (a) => rising(clippedTo(a, [0, Infinity]), Math.log),
  sqrt: (a) => rising(clippedTo(a, [0, Infinity]), Math.sqrt),
  float: (a) => a,
  int: (a) => rising(a, Math.trunc),
  bool: (a) => truthRange(truthOf(a)),
  len: () => NOT_NEGATIVE,
  round: (a, digits) => (digits.low < 0 ? UNBOUNDED : { low: Math.floor(a.low), high: Math.ceil(a.high) }),
  count: () => NOT_NEGATIVE,
  lower: () => UNBOUNDED,
  trim: () => UNBOUNDED,
  strip: () => UNBOUNDED,
  startswith: () => UNIT_RANGE,
  endswith: () => UNIT_RANGE,
};
