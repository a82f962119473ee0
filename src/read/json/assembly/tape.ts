// Writes what is kept, in the form that ../protocol.ts describes.
import { EntryField, FaultKind, Page, Region, Token, TokenBits } from "../protocol";
import { takePage } from "./host";
import { fail, line } from "./source";
import { findEntry } from "./table";

/** More than is ever written between two calls of `reserve`. */
const MARGIN: usize = 256;
/** Longer values are not worth looking up. */
const LONGEST_WORD: usize = 15;

export let tape: usize = 0;
let tapeLimit: usize = 0;
let pageStart: usize = 0;
let pageLength: usize = 0;

export function startTape(address: usize): void {
  tape = address;
  tapeLimit = ((<usize>memory.size()) << 16) - MARGIN;
  pageStart = 0;
  pageLength = 0;
}

// @inline
export function reserve(at: usize): void {
  if (tape > tapeLimit) grow(at);
}

/** For a place past the tape that is in use only until the next value is written. */
// @inline
export function reserveBeyond(address: usize, at: usize): void {
  while (address > tapeLimit) grow(at);
}

function grow(at: usize): void {
  if (memory.grow(memory.size() >> 1) < 0 && memory.grow(256) < 0) fail(at, FaultKind.Memory);
  tapeLimit = ((<usize>memory.size()) << 16) - MARGIN;
}

// @inline
export function write(cell: i32): void {
  store<i32>(tape, cell);
  tape += 4;
}

// @inline
export function skipCells(count: usize): void {
  tape += 4 * count;
}

// @inline
export function rewind(address: usize): void {
  tape = address;
}

// @inline
export function writeToken(kind: Token, payload: i32): void {
  write(kind | (payload << TokenBits.PayloadShift));
}

// @inline
export function writeDouble(value: f64): void {
  write(Token.Double);
  store<f64>(tape, value);
  tape += 8;
}

export function writeRawText(start: usize, end: usize, isLenient: bool): void {
  writeToken(Token.RawText, i32(isLenient));
  write(<i32>start);
  write(<i32>end);
  write(line);
}

/** For ASCII without escapes. The cell at `last` keeps where in the page the same member's text went before. */
// @inline
export function writePlainText(start: usize, end: usize, last: usize): void {
  const length = end - start;
  const offset = <usize>load<u16>(last);
  if (length === <usize>load<u16>(last, 2) && isInPage(offset, start, length)) {
    writeTextAt(offset, length);
    return;
  }
  const word = length <= LONGEST_WORD ? findEntry(Region.Words, start, length) : 0;
  if (word) {
    write(load<i32>(word, EntryField.Token));
  } else {
    writeShortText(start, length);
    store<u32>(last, (pageLength - length) | (length << 16));
  }
}

// @inline
function isInPage(offset: usize, start: usize, length: usize): bool {
  let matched: usize = 0;
  let more: usize;
  do {
    more = ctz(~i8x16.bitmask(i8x16.eq(v128.load(start + matched), v128.load(offset + matched, Region.Page))));
    matched += more;
  } while (more === 16 && matched < length);
  return matched >= length && offset + length <= pageLength;
}

// @inline
function writeTextAt(offset: usize, length: usize): void {
  writeToken(Token.ShortText, <i32>length);
  write(<i32>(pageStart + offset));
}

export function writeShortText(start: usize, length: usize): void {
  if (pageLength + Page.LongestText >= <usize>Page.Size) finishPage();
  for (let done: usize = 0; done < length; done += 16) {
    v128.store(pageLength + done, v128.load(start + done), Region.Page);
  }
  writeTextAt(pageLength, length);
  pageLength += length;
}

export function finishPage(): void {
  takePage(pageLength);
  pageStart += Page.Size;
  pageLength = 0;
}
