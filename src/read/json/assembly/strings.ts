// Finds where a string ends, and checks it on the way.
import { Byte, LOWER_CASE_BIT, Page } from "../protocol";
import { byteAt, fail } from "./source";
import { respellEscape } from "./spelling";

const ODD_BITS: u64 = (u64(0xaaaaaaaa) << 32) | 0xaaaaaaaa;

/** Passes over ASCII without escapes. Most strings are short and hold nothing else, so this finds their quote. */
// @inline
export function skipPlainText(start: usize): usize {
  let at = start;
  do {
    const found = unplainBytes(v128.load(at)) | (unplainBytes(v128.load(at, 16)) << 16);
    if (found) return at + ctz(found);
    at += 32;
  } while (at - start < <usize>Page.LongestText);
  return at;
}

// @inline
function unplainBytes(bytes: v128): i32 {
  // Flipping bit 1 puts the quote next to the control characters. As signed bytes, non-ASCII lies below both.
  const stops = i8x16.lt_s(v128.xor(bytes, i8x16.splat(2)), i8x16.splat(0x21));
  return i8x16.bitmask(v128.or(stops, backslashes(bytes)));
}

/** Of the string measured last: the bytes that start no character, and the backslashes that escape. */
export let surplusBytes: usize = 0;

export function findClosingQuote(start: usize): usize {
  return passString(start, false);
}

export function measureToClosingQuote(start: usize): usize {
  return passString(start, true);
}

/** Returns the address of the closing quote. Works on 64 bytes at a time, as masks with one bit for each byte. */
// @inline
function passString(start: usize, measures: bool): usize {
  let surplus: u64 = 0;
  let firstIsEscaped: u64 = 0;
  let at = start;
  while (true) {
    const a = v128.load(at);
    const b = v128.load(at, 16);
    const c = v128.load(at, 32);
    const d = v128.load(at, 48);
    const slashes = maskOf(backslashes(a), backslashes(b), backslashes(c), backslashes(d));
    const quotes = maskOf(are(a, Byte.Quote), are(b, Byte.Quote), are(c, Byte.Quote), are(d, Byte.Quote));
    const letters = maskOf(commonLetters(a), commonLetters(b), commonLetters(c), commonLetters(d));

    // In a run of backslashes every second one escapes. The borrow of a subtraction tells which, as in simdjson.
    const openers = slashes & ~firstIsEscaped;
    const marks = (((openers << 1) | ODD_BITS) - openers) ^ ODD_BITS;
    const escaped = marks ^ (slashes | firstIsEscaped);
    firstIsEscaped = (marks & slashes) >> 63;

    let ends = quotes & ~escaped;
    // As signed bytes, both control characters and all that is not ASCII lie below the space.
    let continued: u64 = 0;
    const least = measures
      ? i8x16.min_s(i8x16.min_s(a, b), i8x16.min_s(c, d))
      : i8x16.min_u(i8x16.min_u(a, b), i8x16.min_u(c, d));
    if (i8x16.bitmask(measures ? i8x16.lt_s(least, i8x16.splat(<i8>Byte.Space)) : controls(least))) {
      ends |= maskOf(controls(a), controls(b), controls(c), controls(d));
      if (measures) continued = maskOf(continuations(a), continuations(b), continuations(c), continuations(d));
    }
    const inside = (ends - 1) & ~ends;
    for (let rare = escaped & ~(letters | quotes | slashes) & inside; rare; rare &= rare - 1) {
      const letter = at + <usize>ctz(rare);
      if (isRespelt(letter) && measures) respellEscape(letter - 1);
    }
    if (measures) surplus += popcnt((escaped | continued) & inside);
    if (ends) {
      const end = at + <usize>ctz(ends);
      if (byteAt(end) !== Byte.Quote) fail(end);
      if (measures) surplusBytes = <usize>surplus;
      return end;
    }
    at += 64;
  }
}

// @inline
function maskOf(a: v128, b: v128, c: v128, d: v128): u64 {
  const low: u32 = i8x16.bitmask(a) | (i8x16.bitmask(b) << 16);
  const high: u32 = i8x16.bitmask(c) | (i8x16.bitmask(d) << 16);
  return u64(low) | (u64(high) << 32);
}

// @inline
function continuations(bytes: v128): v128 {
  return i8x16.lt_s(bytes, i8x16.splat(<i8>0xc0));
}

// @inline
function controls(bytes: v128): v128 {
  return i8x16.lt_u(bytes, i8x16.splat(<i8>Byte.Space));
}

// @inline
function are(bytes: v128, byte: Byte): v128 {
  return i8x16.eq(bytes, i8x16.splat(<i8>byte));
}

// @inline
function backslashes(bytes: v128): v128 {
  return are(bytes, Byte.Backslash);
}

// @inline
function commonLetters(bytes: v128): v128 {
  return v128.or(are(bytes, Byte.LowerN), are(bytes, Byte.LowerT));
}

/** Checks an escape by what follows its backslash, and says whether spelling.ts has another way to write it. */
// @inline
function isRespelt(at: usize): bool {
  const letter = byteAt(at);
  if (letter === Byte.LowerU) {
    const digits = ctz(~i8x16.bitmask(hexDigits(v128.load(at, 1))));
    if (digits < 4) fail(at + 1 + digits);
    return true;
  }
  if (letter === Byte.LowerR || letter === Byte.LowerF) return false;
  if (letter !== Byte.LowerB && letter !== Byte.Slash) fail(at);
  return true;
}

// @inline
function hexDigits(bytes: v128): v128 {
  const lowerCase = v128.or(bytes, i8x16.splat(<i8>LOWER_CASE_BIT));
  return v128.or(inRange(bytes, Byte.Zero, 10), inRange(lowerCase, Byte.LowerA, 6));
}

/** Shifts the range to the bottom of the signed bytes, where one comparison finds it. */
// @inline
function inRange(bytes: v128, first: i32, count: i32): v128 {
  return i8x16.lt_s(i8x16.add(bytes, i8x16.splat(<i8>(128 - first))), i8x16.splat(<i8>(count - 128)));
}
