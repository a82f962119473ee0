// Checks numbers, and converts those that are kept to the double that JSON.parse would give.
import { Byte, LOWER_CASE_BIT, Page, Token, TokenBits } from "../protocol";
import { byteAt, fail } from "./source";
import { write, writeDouble, writeRawText, writeShortText, writeToken } from "./tape";

const MAX_EXACT_DIGITS: usize = 19;
const MAX_EXACT_POWER = 22;
const MAX_SAFE_INTEGER: u64 = (u64(1) << 53) - 1;
const MAX_PAYLOAD: u64 = (u64(1) << (31 - TokenBits.PayloadShift)) - 1;
const POWERS_OF_TEN = memory.data<f64>([
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
  1e21, 1e22,
]);

// @inline
export function isDigit(byte: i32): bool {
  return <u32>(byte - Byte.Zero) < 10;
}

/** `digits` is `start`, or the byte after it for a negative number. */
// @inline
export function scanNumber(start: usize, digits: usize, keep: bool, isCoarse: bool): usize {
  const wholeEnd = byteAt(digits) === Byte.Zero ? digits + 1 : skipDigits(digits);
  const fractionEnd = byteAt(wholeEnd) === Byte.Dot ? skipDigits(wholeEnd + 1) : wholeEnd;
  let end = fractionEnd;
  if ((byteAt(end) | LOWER_CASE_BIT) === Byte.LowerE) end = skipDigits(skipSign(end + 1));
  if (!keep) return end;
  // An exponent could take the number down to 0.
  if (isCoarse && end === fractionEnd && byteAt(start) > Byte.Zero) writeToken(Token.Integer, 1);
  else if (end === wholeEnd) writeInteger(start, digits, end);
  else writeDecimal(start, wholeEnd, fractionEnd, end);
  return end;
}

// @inline
function skipSign(at: usize): usize {
  return byteAt(at) === Byte.Minus || byteAt(at) === Byte.Plus ? at + 1 : at;
}

// @inline
function skipDigits(start: usize): usize {
  let at = start;
  let others = nonDigits(load<u64>(at));
  while (!others) {
    at += 8;
    others = nonDigits(load<u64>(at));
  }
  at += <usize>ctz(others) >> 3;
  if (at === start) fail(at);
  return at;
}

/** Sets the top bit of the first byte that is not a digit. The answer comes sooner than from a vector. */
// @inline
function nonDigits(bytes: u64): u64 {
  const values = bytes ^ twice(0x30303030);
  return (values | (values + twice(0x76767676))) & twice(0x80808080);
}

// @inline
function appendDigits(before: u64, start: usize, end: usize): u64 {
  let value = before;
  let at = start;
  for (; end - at > 8; at += 8) value = value * 100_000_000 + upToEightDigits(at, 8);
  return value * <u64>load<i32>(SMALL_POWERS + ((end - at) << 2)) + upToEightDigits(at, end - at);
}

const SMALL_POWERS = memory.data<i32>([1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000]);

/** Joins neighbouring digits into pairs, fours and then all eight, within one register. `count` is at least 1. */
// @inline
function upToEightDigits(at: usize, count: usize): u64 {
  const ones = (load<u64>(at) << (64 - (u64(count) << 3))) & twice(0x0f0f0f0f);
  const pairs = (ones * 10 + (ones >> 8)) & twice(0x00ff00ff);
  const fours = (pairs * 100 + (pairs >> 16)) & twice(0x0000ffff);
  return (fours * 10_000 + (fours >> 32)) & 0xffffffff;
}

// @inline
function twice(half: u32): u64 {
  return (u64(half) << 32) | half;
}

function writeInteger(start: usize, digits: usize, end: usize): void {
  const value = end - digits <= MAX_EXACT_DIGITS ? appendDigits(0, digits, end) : u64.MAX_VALUE;
  if (start === digits && value <= MAX_PAYLOAD) writeToken(Token.Integer, <i32>value);
  else if (value <= MAX_SAFE_INTEGER) writeDouble(start === digits ? <f64>(<i64>value) : -(<f64>(<i64>value)));
  // As doubles, distinct 64-bit ids would collide.
  else writeDigits(start, end);
}

function writeDecimal(start: usize, wholeEnd: usize, fractionEnd: usize, end: usize): void {
  const negative = byteAt(start) === Byte.Minus;
  const digits = start + usize(negative);
  const places = fractionEnd > wholeEnd ? fractionEnd - wholeEnd - 1 : 0;
  let zerosEnd = digits;
  while (byteAt(zerosEnd) === Byte.Zero || (zerosEnd === wholeEnd && places)) zerosEnd++;
  const significant = fractionEnd - zerosEnd - usize(places && zerosEnd < wholeEnd);

  let value = Number.NaN;
  if (significant <= MAX_EXACT_DIGITS && end - fractionEnd <= 5) {
    let mantissa = appendDigits(0, digits, wholeEnd);
    if (places) mantissa = appendDigits(mantissa, wholeEnd + 1, fractionEnd);
    value = scale(mantissa, (end > fractionEnd ? exponentOf(fractionEnd + 1, end) : 0) - <i32>places);
  }
  if (Number.isNaN(value)) {
    write(Token.Numeral);
    writeDigits(start, end);
  } else {
    writeDouble(negative ? -value : value);
  }
}

function writeDigits(start: usize, end: usize): void {
  if (end - start <= <usize>Page.LongestText) writeShortText(start, end - start);
  else writeRawText(start, end, false);
}

function exponentOf(start: usize, end: usize): i32 {
  const digits = skipSign(start);
  const size = <i32>upToEightDigits(digits, end - digits);
  return byteAt(start) === Byte.Minus ? -size : size;
}

/** mantissa × 10^exponent, correctly rounded, or NaN where that takes more precision than this has. */
// @inline
function scale(mantissa: u64, exponent: i32): f64 {
  if (mantissa > MAX_SAFE_INTEGER || abs(exponent) > MAX_EXACT_POWER) return Number.NaN;
  const power = load<f64>(POWERS_OF_TEN + (abs(exponent) << 3));
  // Both operands are exact, so the one operation rounds correctly (Clinger).
  return exponent < 0 ? <f64>(<i64>mantissa) / power : <f64>(<i64>mantissa) * power;
}
