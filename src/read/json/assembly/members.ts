// Reads what comes before a value in an object: `, "status": `.
// Records of a log repeat these bytes, so each place remembers what it held last, and a match spares all the rest.
import { Byte, EntryField, Keep, Region, SelectorField } from "../protocol";
import { findEncodedKey } from "./host";
import { byteAt, countLines, expect, line, matchingBytes, newlineIsSpace, skipSpace } from "./source";
import { findClosingQuote, skipPlainText } from "./strings";
import { findEntry } from "./table";
import { reserve, write, writeRawText, writeShortText } from "./tape";

/** Byte offsets in what a place remembers. Its text comes first. */
enum Memo {
  Length = 32,
  Newlines = 36,
  Context = 40,
  Selector = 44,
  Token = 48,
  LastText = 52,
  Size = 64,
}

const MAX_TEXT: usize = 32;
const PLACES_IN_OBJECT: usize = 32;
const OBJECT_BITS = 6;

/** The place of an object's first member. Objects that share it only cost each other time. */
// @inline
export function firstPlace(parent: usize): usize {
  const object = <usize>((<u32>parent * 0x9e3779b1) >>> (32 - OBJECT_BITS));
  return Region.Memos + object * PLACES_IN_OBJECT * Memo.Size;
}

// @inline
export function nextPlace(place: usize, first: usize): usize {
  return place < first + (PLACES_IN_OBJECT - 1) * Memo.Size ? place + Memo.Size : place;
}

/** `start` is the brace or comma before a member. Writes its key if it is kept, and returns where its value starts. */
// @inline
export function enterMember(start: usize, selector: usize, place: usize): usize {
  if (!repeats(start, selector, place)) return readMember(start, selector, place);
  const newlines = load<i32>(place, Memo.Newlines);
  if (newlines) countLines(newlines);
  if (memberSelector(place) !== Keep.Nothing) {
    reserve(start);
    write(memberToken(place));
  }
  return skipSpace(start + load<usize>(place, Memo.Length));
}

/** The selector for the value that `enterMember` has just led up to. */
// @inline
export function memberSelector(place: usize): usize {
  return load<usize>(place, Memo.Selector);
}

/** What stands on the tape for the key that `enterMember` has just read. */
// @inline
export function memberToken(place: usize): i32 {
  return load<i32>(place, Memo.Token);
}

// @inline
export function lastTextOf(place: usize): usize {
  return place + Memo.LastText;
}

// @inline
function repeats(start: usize, selector: usize, place: usize): bool {
  // One test of both, because the compiler makes poor code of "and".
  const isShort = i32(matchingBytes(start, place) < load<usize>(place, Memo.Length));
  return (isShort | <i32>(load<usize>(place, Memo.Context) ^ contextOf(selector))) === 0;
}

/** Everything else that the meaning of the bytes depends on. Never 0, which marks an empty place. */
// @inline
function contextOf(selector: usize): usize {
  return selector + 1 + usize(newlineIsSpace);
}

function readMember(start: usize, selector: usize, place: usize): usize {
  const firstLine = line;
  const key = expect(skipSpace(start + 1), Byte.Quote);
  let keyEnd = skipPlainText(key);
  const isPlain = byteAt(keyEnd) === Byte.Quote;
  if (!isPlain) keyEnd = findClosingQuote(keyEnd);

  const entry = selector ? findKey(selector, key, keyEnd, isPlain) : 0;
  const others = selector ? load<usize>(selector, SelectorField.Others) : <usize>Keep.Nothing;
  const inner = entry ? load<usize>(entry, EntryField.Selector) : others;
  // Where only named keys are kept, they go by their number. Elsewhere they go as a word, or else as text.
  let numbered = entry;
  if (others !== Keep.Nothing) numbered = isPlain ? findEntry(Region.Words, key, keyEnd - key) : 0;
  const token = numbered ? load<i32>(numbered, EntryField.Token) : 0;
  if (inner !== Keep.Nothing) {
    reserve(key);
    if (token) write(token);
    else if (isPlain) writeShortText(key, keyEnd - key);
    else writeRawText(key, keyEnd);
  }

  const value = skipSpace(expect(skipSpace(keyEnd + 1), Byte.Colon));
  const canRepeat = value - start <= MAX_TEXT && (token || inner === Keep.Nothing);
  v128.store(place, v128.load(start));
  v128.store(place, v128.load(start, 16), 16);
  store<usize>(place, value - start, Memo.Length);
  store<i32>(place, line - firstLine, Memo.Newlines);
  store<usize>(place, canRepeat ? contextOf(selector) : 0, Memo.Context);
  store<usize>(place, inner, Memo.Selector);
  store<i32>(place, token, Memo.Token);
  return value;
}

// @inline
function findKey(selector: usize, key: usize, keyEnd: usize, isPlain: bool): usize {
  const table = load<usize>(selector, SelectorField.Table);
  if (!table) return 0;
  return isPlain ? findEntry(table, key, keyEnd - key) : findEncodedKey(selector, key, keyEnd);
}
