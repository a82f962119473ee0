// The text between values: bytes, whitespace, lines and faults.
import { Byte, FaultKind } from "../protocol";
import { stop } from "./host";

/** Newlines passed since this scan began. */
export let line = 0;
export let newlineIsSpace = false;
/** Bad UTF-8 is no fault in the value that is being scanned. */
export let isLenient = false;

// @inline
export function setLenient(value: bool): void {
  isLenient = value;
}

export function startSource(spansLines: bool): void {
  isLenient = false;
  line = 0;
  newlineIsSpace = spansLines;
}

// @inline
export function countLines(count: i32): void {
  line += count;
}

// @inline
export function byteAt(at: usize): i32 {
  return load<u8>(at);
}

// @inline
export function fail(at: usize, kind: FaultKind = FaultKind.Syntax): void {
  stop(kind, at, line);
  unreachable();
}

// @inline
export function expect(at: usize, byte: Byte): usize {
  if (byteAt(at) !== byte) fail(at);
  return at + 1;
}

// @inline
export function skipSpace(at: usize): usize {
  if (byteAt(at) > Byte.Space) return at;
  // Python writes one space after each comma and colon.
  if (byteAt(at) === Byte.Space && byteAt(at + 1) > Byte.Space) return at + 1;
  return skipLongSpace(at);
}

function skipLongSpace(start: usize): usize {
  let at = start;
  while (true) {
    const byte = byteAt(at);
    if (byte === Byte.Space) {
      at += ctz(~i8x16.bitmask(i8x16.eq(v128.load(at), i8x16.splat(<i8>Byte.Space))));
    } else if (byte === Byte.Newline && newlineIsSpace) {
      line++;
      at++;
    } else if (byte === Byte.Tab || byte === Byte.Return) {
      at++;
    } else {
      return at;
    }
  }
}

/** Counts the bytes that start a UTF-8 character. */
export function countCharacters(start: usize, end: usize): i32 {
  let count = 0;
  for (let at = start; at < end; at += 16) {
    const starts = i8x16.bitmask(i8x16.gt_s(v128.load(at), i8x16.splat(<i8>0xbf)));
    count += popcnt(end - at < 16 ? starts & ((1 << (<i32>(end - at))) - 1) : starts);
  }
  return count;
}

/** A bit for each of 32 bytes in which two places differ. */
// @inline
export function differingBytes(a: usize, b: usize): i32 {
  const first = i8x16.bitmask(i8x16.eq(v128.load(a), v128.load(b)));
  const second = i8x16.bitmask(i8x16.eq(v128.load(a, 16), v128.load(b, 16)));
  return ~(first | (second << 16));
}
