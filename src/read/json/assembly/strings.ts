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

/** Of the block at which `passBlocks` stopped: what would end the string, and the uncommon escapes before that. */
let blockEnds: u64 = 0;
let blockEscapes: u64 = 0;
/** 1 if the first byte after that block is escaped. */
let blockCarry: u64 = 0;

export function findClosingQuote(start: usize): usize {
  return passString(start, false);
}

// @inline
export function measureToClosingQuote(start: usize): usize {
  surplusBytes = 0;
  return passString(start, true);
}

/** Returns the address of the closing quote. */
// @inline
function passString(start: usize, measures: bool): usize {
  blockCarry = 0;
  let block = start;
  while (true) {
    block = measures ? measureBlocks(block) : skipBlocks(block);
    for (let rare = blockEscapes; rare; rare &= rare - 1) {
      const letter = block + <usize>ctz(rare);
      if (isRespelt(letter) && measures) respellEscape(letter - 1);
    }
    if (blockEnds) break;
    block += 64;
  }
  const end = block + <usize>ctz(blockEnds);
  if (byteAt(end) !== Byte.Quote) fail(end);
  return end;
}

// These two call nothing, which lets V8 keep their values in registers.
function skipBlocks(start: usize): usize {
  return passBlocks(start, false);
}

function measureBlocks(start: usize): usize {
  return passBlocks(start, true);
}

/** Works on 64 bytes at a time, as masks with one bit for each byte. Returns the first block that needs more. */
// @inline
function passBlocks(start: usize, measures: bool): usize {
  let surplus: u64 = 0;
  let carry = blockCarry;
  let at = start;
  while (true) {
    const a = v128.load(at);
    const b = v128.load(at, 16);
    const c = v128.load(at, 32);
    const d = v128.load(at, 48);
    const slashes = maskOf(backslashes(a), backslashes(b), backslashes(c), backslashes(d));

    // In a run of backslashes every second one escapes. The borrow of a subtraction tells which, as in simdjson.
    const openers = slashes & ~carry;
    const marks = (((openers << 1) | ODD_BITS) - openers) ^ ODD_BITS;
    const escaped = marks ^ (slashes | carry);
    carry = (marks & slashes) >> 63;

    const quotes = maskOf(are(a, Byte.Quote), are(b, Byte.Quote), are(c, Byte.Quote), are(d, Byte.Quote));
    const letters = maskOf(commonLetters(a), commonLetters(b), commonLetters(c), commonLetters(d));
    const rare = escaped & ~(letters | quotes | slashes);
    let ends = quotes & ~escaped;
    let uncounted = escaped;
    if (measures ? hasControlsOrWide(a, b, c, d) : hasControls(a, b, c, d)) {
      ends |= maskOf(controls(a), controls(b), controls(c), controls(d));
      if (measures) uncounted |= maskOf(continuations(a), continuations(b), continuations(c), continuations(d));
    }
    if (ends | rare) {
      const inside = (ends - 1) & ~ends;
      if (measures) surplusBytes += <usize>(surplus + popcnt(uncounted & inside));
      blockEnds = ends;
      blockEscapes = rare & inside;
      blockCarry = carry;
      return at;
    }
    if (measures) surplus += popcnt(uncounted);
    at += 64;
  }
}

// @inline
function hasControls(a: v128, b: v128, c: v128, d: v128): i32 {
  return i8x16.bitmask(controls(i8x16.min_u(i8x16.min_u(a, b), i8x16.min_u(c, d))));
}

/** As signed bytes, all that is not ASCII lies below the space too. */
// @inline
function hasControlsOrWide(a: v128, b: v128, c: v128, d: v128): i32 {
  const least = i8x16.min_s(i8x16.min_s(a, b), i8x16.min_s(c, d));
  return i8x16.bitmask(i8x16.lt_s(least, i8x16.splat(<i8>Byte.Space)));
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
