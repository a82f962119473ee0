// Reads what comes before a value in an object: `, "status": `.
// Records of a log repeat these bytes, so each position in an object (a place) keeps memos of what it held last.
// A member that matches one needs no parsing and no look-up of its key.
import { Byte, EntryField, Keep, Region, SelectorField } from "../protocol";
import { findEncodedKey } from "./host";
import { byteAt, countLines, differingBytes, expect, isLenient, line, newlineIsSpace, skipSpace } from "./source";
import { findClosingQuote, skipPlainText } from "./strings";
import { findEntry } from "./table";
import { reserve, write, writeRawText, writeShortText } from "./tape";

/** Byte offsets in a memo. Its text comes first. */
enum Memo {
  Length = 32,
  Newlines = 36,
  Context = 40,
  Selector = 44,
  Token = 48,
  LastText = 52,
  /** A bit for each byte of the text. */
  Mask = 56,
  Size = 64,
}

const MAX_TEXT: usize = 32;
/** A place remembers two members, because the objects of one list are often of two kinds, such as calls and results. */
const PLACE_SIZE: usize = 2 * Memo.Size;
const PLACES_IN_OBJECT: usize = 32;
const OBJECT_BITS = 6;

/** The place of an object's first member. Objects that share it only cost each other time. */
// @inline
export function firstPlace(parent: usize): usize {
  const object = <usize>((<u32>parent * 0x9e3779b1) >>> (32 - OBJECT_BITS));
  return Region.Memos + object * PLACES_IN_OBJECT * PLACE_SIZE;
}

/** The last place of an object serves all further members. */
// @inline
export function nextPlace(place: usize): usize {
  const next = place + PLACE_SIZE;
  return next & (PLACES_IN_OBJECT * PLACE_SIZE - 1) ? next : place;
}

/** `start` is the brace or comma before a member. Writes its key if it is kept, and returns the memo of the member. */
// @inline
export function enterMember(start: usize, selector: usize, place: usize): usize {
  let memo = place;
  if (differs(start, selector, memo)) {
    memo += Memo.Size;
    if (differs(start, selector, memo)) {
      readMember(start, selector, place);
      return place;
    }
  }
  const newlines = load<i32>(memo, Memo.Newlines);
  if (newlines) countLines(newlines);
  if (memberSelector(memo) !== Keep.Nothing) {
    reserve(start);
    write(load<i32>(memo, Memo.Token));
  }
  return memo;
}

/** Where the value of the member at `start` begins, or white space before it that the memo lacks. */
// @inline
export function valueStart(start: usize, memo: usize): usize {
  return start + load<usize>(memo, Memo.Length);
}

/** The selector for the value that `enterMember` has just led up to. */
// @inline
export function memberSelector(memo: usize): usize {
  return load<usize>(memo, Memo.Selector);
}

// @inline
export function lastTextOf(place: usize): usize {
  return place + Memo.LastText;
}

/** Not 0 unless the member repeats the memo. */
// @inline
function differs(start: usize, selector: usize, memo: usize): usize {
  const bytes = differingBytes(start, memo) & load<i32>(memo, Memo.Mask);
  return bytes | (load<usize>(memo, Memo.Context) ^ contextOf(selector));
}

/** Everything else that the meaning of the bytes depends on. Never 0, which marks an empty place. */
// @inline
function contextOf(selector: usize): usize {
  return selector + 1 + usize(newlineIsSpace);
}

function readMember(start: usize, selector: usize, place: usize): void {
  const firstLine = line;
  const key = expect(skipSpace(start + 1), Byte.Quote);
  let keyEnd = skipPlainText(key);
  const isPlain = byteAt(keyEnd) === Byte.Quote;
  if (!isPlain) keyEnd = findClosingQuote(keyEnd);

  const entry = selector ? findKey(selector, key, keyEnd, isPlain) : 0;
  const others = selector ? load<usize>(selector, SelectorField.Others) : <usize>Keep.Nothing;
  const inner = entry ? load<usize>(entry, EntryField.Selector) : others;
  // A key goes by its number if it has one, else as a word, or else as text.
  let token = tokenOf(entry);
  if (!token && isPlain && inner !== Keep.Nothing) token = tokenOf(findEntry(Region.Words, key, keyEnd - key));
  if (inner !== Keep.Nothing) {
    reserve(key);
    if (token) write(token);
    else if (isPlain) writeShortText(key, keyEnd - key);
    else writeRawText(key, keyEnd, isLenient);
  }

  const value = skipSpace(expect(skipSpace(keyEnd + 1), Byte.Colon));
  const canRepeat = value - start <= MAX_TEXT && (token || inner === Keep.Nothing);
  for (let at: usize = 0; at < <usize>Memo.Size; at += 16) v128.store(place + at, v128.load(place + at), Memo.Size);
  store<u32>(place, <u32>((u64(1) << u64(value - start)) - 1), Memo.Mask);
  v128.store(place, v128.load(start));
  v128.store(place, v128.load(start, 16), 16);
  store<usize>(place, value - start, Memo.Length);
  store<i32>(place, line - firstLine, Memo.Newlines);
  store<usize>(place, canRepeat ? contextOf(selector) : 0, Memo.Context);
  store<usize>(place, inner, Memo.Selector);
  store<i32>(place, token, Memo.Token);
}

// @inline
function tokenOf(entry: usize): i32 {
  return entry ? load<i32>(entry, EntryField.Token) : 0;
}

// @inline
function findKey(selector: usize, key: usize, keyEnd: usize, isPlain: bool): usize {
  const table = load<usize>(selector, SelectorField.Table);
  if (!table) return 0;
  return isPlain ? findEntry(table, key, keyEnd - key) : findEncodedKey(selector, key, keyEnd);
}
