// Finds where a string ends, and checks it on the way.
import { Page } from "../protocol";
import { Byte, byteAt, fail, LOWER_CASE_BIT } from "./source";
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
    const stops = maskOf(quotesOrControls(a), quotesOrControls(b), quotesOrControls(c), quotesOrControls(d));
    const common = maskOf(commonEscapes(a), commonEscapes(b), commonEscapes(c), commonEscapes(d));

    // In a run of backslashes every second one escapes. The borrow of a subtraction tells which, as in simdjson.
    const openers = slashes & ~firstIsEscaped;
    const marks = (((openers << 1) | ODD_BITS) - openers) ^ ODD_BITS;
    const escaped = marks ^ (slashes | firstIsEscaped);
    firstIsEscaped = (marks & slashes) >> 63;

    const ends = stops & ~escaped;
    const inside = (ends - 1) & ~ends;
    for (let rare = escaped & ~common & inside; rare; rare &= rare - 1) {
      checkRareEscape(at + <usize>ctz(rare));
      if (measures) respellEscape(at + <usize>ctz(rare) - 1);
    }
    if (measures) {
      surplus += popcnt(escaped & inside);
      if (i8x16.bitmask(v128.or(v128.or(a, b), v128.or(c, d)))) {
        surplus += popcnt(maskOf(continuations(a), continuations(b), continuations(c), continuations(d)) & inside);
      }
    }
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
function backslashes(bytes: v128): v128 {
  return i8x16.eq(bytes, i8x16.splat(<i8>Byte.Backslash));
}

// @inline
function quotesOrControls(bytes: v128): v128 {
  return i8x16.lt_s(v128.xor(bytes, i8x16.splat(<i8>0x82)), i8x16.splat(<i8>0xa1));
}

/** Marks " t f \ n by looking each byte up under its low four bits, and r, whose place the quote has taken. */
// @inline
function commonEscapes(bytes: v128): v128 {
  const table = i8x16(-1, 0, 0x22, 0, 0x74, 0, 0x66, 0, 0, 0, 0, 0, 0x5c, 0, 0x6e, 0);
  const listed = i8x16.eq(i8x16.swizzle(table, v128.and(bytes, i8x16.splat(15))), bytes);
  return v128.or(listed, i8x16.eq(bytes, i8x16.splat(<i8>Byte.LowerR)));
}

// @inline
function checkRareEscape(at: usize): void {
  if (byteAt(at) === Byte.LowerU) {
    const digits = ctz(~i8x16.bitmask(hexDigits(v128.load(at, 1))));
    if (digits < 4) fail(at + 1 + digits);
  } else if (byteAt(at) !== Byte.LowerB && byteAt(at) !== Byte.Slash) {
    fail(at);
  }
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
