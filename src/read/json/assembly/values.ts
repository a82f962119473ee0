// The grammar of a value. Each function takes the address of its first byte and returns the one after its last.
import { Byte, FaultKind, Keep, Literal, LOWER_CASE_BIT, SelectorField, Strings, Token } from "../protocol";
import { scanMeasuredText, scanUnmeasuredText, writeLazyValue } from "./measure";
import { enterMember, firstPlace, lastTextOf, memberSelector, nextPlace, valueStart } from "./members";
import { isDigit, scanNumber } from "./numbers";
import { byteAt, countLines, differingBytes, expect, fail, isLenient, line, setLenient, skipSpace } from "./source";
import { findClosingQuote, skipPlainText } from "./strings";
import { holds } from "./table";
import { startTally, tallyElement } from "./tally";
import { reserve, tape, write, writePlainText, writeRawText, writeToken } from "./tape";

/** V8 ends the process when an array gets much longer. */
const MAX_KEPT_ELEMENTS: u32 = 1 << 25;

let elementLimit: u32 = 0;
/** False in the rest of an object that has failed the condition of its selector. */
let measures = true;
/** The last string of this scan that was kept and is not short plain text. */
let lastRawStart: usize = 0;
let lastRawLength: usize = 0;

export function keepElementsUpTo(count: u32): void {
  elementLimit = count;
}

/** A fault may have ended the last scan inside an object. */
export function startValues(): void {
  measures = true;
  lastRawStart = 0;
}

/** `levels` is how many objects and arrays may still be opened. `place` is that of the enclosing member. */
export function scanValue(at: usize, selector: usize, levels: i32, place: usize): usize {
  return opensContainer(at) ? scanContainer(at, selector, levels, place) : scanScalar(at, selector, place);
}

function scanContainer(at: usize, selector: usize, levels: i32, place: usize): usize {
  if (levels === 0) fail(at, FaultKind.Depth);
  const strings = stringsOf(selector);
  const inner = selector === Keep.Scalar || strings === Strings.Deferred ? <usize>Keep.Nothing : selector;
  const wasLenient = isLenient;
  if (allowsBadText(strings)) setLenient(true);
  const end =
    byteAt(at) === Byte.OpenBrace ? scanObject(at, inner, levels - 1, place) : scanArray(at, inner, levels - 1, place);
  setLenient(wasLenient);
  if (selector === Keep.Scalar) writeToken(Token.Word, Literal.Dropped);
  else if (strings === Strings.Deferred) writeLazyValue(at, end);
  return end;
}

// @inline
function allowsBadText(strings: Strings): bool {
  return strings === Strings.Lenient || strings === Strings.Measured;
}

/** "[" and "{" differ in the same bit as upper and lower case. */
// @inline
function opensContainer(at: usize): bool {
  return (byteAt(at) | LOWER_CASE_BIT) === Byte.OpenBrace;
}

/** Loops call this directly, which saves a call for each scalar. */
// @inline
function scanScalar(at: usize, selector: usize, place: usize): usize {
  if (byteAt(at) === Byte.Quote) return scanString(at, selector, place);
  const keep = selector !== Keep.Nothing;
  const digits = byteAt(at) === Byte.Minus ? at + 1 : at;
  return isDigit(byteAt(digits)) ? scanNumber(at, digits, keep, isCoarse(selector)) : scanLiteral(at, keep);
}

// @inline
function isCoarse(selector: usize): bool {
  return selector > <usize>Keep.Scalar && load<i32>(selector, SelectorField.Coarse) !== 0;
}

// @inline
function stringsOf(selector: usize): Strings {
  return selector > <usize>Keep.Scalar ? load<i32>(selector, SelectorField.Strings) : Strings.Exact;
}

// @inline
function scanString(at: usize, selector: usize, place: usize): usize {
  const strings = stringsOf(selector);
  if (strings >= Strings.Measured) {
    if (!measures || strings === Strings.Deferred) return scanUnmeasuredText(at + 1) + 1;
    // Text that opens a list may be a whole chat, saved as JSON inside JSON, which the host has to parse.
    if (byteAt(at + 1) !== Byte.OpenBracket) return scanMeasuredText(at + 1) + 1;
  }
  let end = skipPlainText(at + 1);
  if (byteAt(end) !== Byte.Quote) {
    end = selector ? scanRawText(at + 1, end, isLenient || allowsBadText(strings)) : findClosingQuote(end);
  } else if (selector) {
    writePlainText(at + 1, end, lastTextOf(place));
    // Only plain text is compared: measuring too much is always safe.
    if (strings === Strings.Deciding && !holds(load<usize>(selector, SelectorField.Condition), at + 1, end - at - 1)) {
      measures = false;
    }
  }
  return end + 1;
}

/** The rollouts of a group repeat their prompt. The tape then points at the first, which the host has decoded. */
function scanRawText(start: usize, checked: usize, allowsBad: bool): usize {
  let same: usize = 0;
  if (lastRawStart) {
    while (same <= lastRawLength && !differingBytes(start + same, lastRawStart + same)) same += 32;
    same += ctz(differingBytes(start + same, lastRawStart + same));
  }
  if (same <= lastRawLength) {
    lastRawLength = findClosingQuote(checked) - start;
    lastRawStart = start;
  }
  writeRawText(lastRawStart, lastRawStart + lastRawLength, allowsBad);
  return start + lastRawLength;
}

function scanObject(start: usize, selector: usize, levels: i32, parent: usize): usize {
  if (selector) {
    write(load<i32>(selector, SelectorField.Token));
    if (load<i32>(selector, SelectorField.WithLine)) write(line);
  }
  let at = start;
  if (isEmptyObject(start)) {
    at = skipSpace(start + 1);
  } else {
    const measuredBefore = measures;
    let place = firstPlace(parent);
    while (true) {
      const memo = enterMember(at, selector, place);
      const value = skipSpace(valueStart(at, memo));
      const inner = memberSelector(memo);
      at = opensContainer(value) ? scanContainer(value, inner, levels, memo) : scanScalar(value, inner, memo);
      place = nextPlace(place);
      if (byteAt(at) === Byte.Comma) continue;
      at = skipSpace(at);
      if (byteAt(at) !== Byte.Comma) break;
    }
    measures = measuredBefore;
  }
  if (selector) {
    reserve(at);
    write(Token.End);
  }
  return expect(at, Byte.CloseBrace);
}

/** Looks ahead without counting lines. */
// @inline
function isEmptyObject(start: usize): bool {
  if (byteAt(start + 1) === Byte.Quote) return false;
  const firstLine = line;
  const next = skipSpace(start + 1);
  countLines(firstLine - line);
  return byteAt(next) === Byte.CloseBrace;
}

function scanArray(start: usize, selector: usize, levels: i32, place: usize): usize {
  const header = tape;
  const isTallied = selector !== Keep.Nothing && load<i32>(selector, SelectorField.Tallied) !== 0;
  if (isTallied) {
    startTally();
  } else if (selector) {
    write(Token.Array);
    write(0);
  }
  let count: u32 = 0;
  let at = skipSpace(start + 1);
  if (byteAt(at) !== Byte.CloseBracket) {
    while (true) {
      const inner = count < elementLimit ? selector : <usize>Keep.Nothing;
      const element = tape;
      if (inner) {
        reserve(at);
        if (++count > MAX_KEPT_ELEMENTS) fail(at, FaultKind.Memory);
        if (isTallied) write(1);
      }
      // The array has settled all that `scanContainer` would.
      if (byteAt(at) === Byte.OpenBrace && levels > 0) at = scanObject(at, inner, levels - 1, place);
      else at = opensContainer(at) ? scanContainer(at, inner, levels, place) : scanScalar(at, inner, place);
      at = skipSpace(at);
      if (isTallied && inner) tallyElement(header, element);
      if (byteAt(at) !== Byte.Comma) break;
      at = skipSpace(at + 1);
    }
  }
  if (selector && !isTallied) store<u32>(header, count, 4);
  return expect(at, Byte.CloseBracket);
}

function scanLiteral(at: usize, keep: bool): usize {
  const byte = byteAt(at);
  if (byte === Byte.LowerT) return matchLiteral(at, "true", Literal.True, keep);
  if (byte === Byte.LowerF) return matchLiteral(at, "false", Literal.False, keep);
  if (byte === Byte.LowerN) return matchLiteral(at, "null", Literal.Null, keep);
  if (byte === Byte.UpperN) return matchLiteral(at, "NaN", Literal.NotANumber, keep);
  if (byte === Byte.Minus) return matchLiteral(at + 1, "Infinity", Literal.MinusInfinity, keep);
  return matchLiteral(at, "Infinity", Literal.PlusInfinity, keep);
}

// @inline
function matchLiteral(at: usize, spelling: string, literal: Literal, keep: bool): usize {
  // AssemblyScript's strings are UTF-16, so the input is widened to match.
  const same = i16x8.eq(v128.load8x8_u(at), v128.load(changetype<usize>(spelling)));
  const matched = ctz(~i16x8.bitmask(same));
  if (matched < spelling.length) fail(at + matched);
  if (keep) writeToken(Token.Word, literal);
  return at + spelling.length;
}
