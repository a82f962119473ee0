// The scanner's entry point: walks from record to record until the text ends or the batch is full.
import { Byte, Literal, Phase, Region, Token } from "../protocol";
import { firstPlace } from "./members";
import { byteAt, countLines, expect, fail, line, skipSpace, startSource } from "./source";
import { reserve, startTape, tape, write, writeToken } from "./tape";
import { keepElementsUpTo, scanValue, startValues } from "./values";

export { measure } from "./measure";
export { findLast } from "./search";
export { countCharacters } from "./source";
export { addEntry } from "./table";
export { finishPage } from "./tape";

const BYTE_ORDER_MARK = 0xbfbbef;

let selector: usize = 0;
let maxDepth = 0;
let batchBytes: usize = 0;
let lastPhase = Phase.Finished;

export function configure(recordSelector: usize, depth: i32, elements: u32, tapeBytes: usize, isPart: bool): void {
  lastPhase = isPart ? Phase.Paused : Phase.Finished;
  selector = recordSelector;
  maxDepth = depth;
  batchBytes = tapeBytes;
  keepElementsUpTo(elements);
}

/** `isLast` says that no text follows `end`. */
export function scan(start: usize, end: usize, isLast: bool, phase: Phase, tapeStart: usize): void {
  startSource(phase !== Phase.Lines);
  startTape(tapeStart);
  startValues();
  commit(start, phase);
  if (phase === Phase.Lines) scanLines(start, end, tapeStart + batchBytes);
  else scanValues(start, end, isLast, phase, tapeStart + batchBytes);
}

/** The host has seen to it that the text ends with a whole line. */
function scanLines(start: usize, end: usize, batchEnd: usize): void {
  let at = start;
  while (at < end && tape < batchEnd) {
    at = skipSpace(at);
    while ((load<u32>(at) & 0xffffff) === BYTE_ORDER_MARK) at = skipSpace(at + 3);
    if (at < end && byteAt(at) !== Byte.Newline) at = skipSpace(scanRecord(at, maxDepth));
    if (at < end) {
      at = expect(at, Byte.Newline);
      countLines(1);
    }
    commit(at, Phase.Lines);
  }
}

function scanValues(start: usize, end: usize, isLast: bool, firstPhase: Phase, batchEnd: usize): void {
  let phase = firstPhase;
  let at = start;
  while (true) {
    at = skipSpace(at);
    commit(at, phase);
    if (phase === Phase.Paused) return;
    if (at === end) break;
    if (phase === Phase.Finished) {
      fail(at);
    } else if (phase === Phase.ArrayStart) {
      at = expect(at, Byte.OpenBracket);
      phase = Phase.FirstElement;
    } else if (byteAt(at) === Byte.CloseBracket && (phase === Phase.FirstElement || phase === Phase.AfterElement)) {
      at++;
      phase = lastPhase;
    } else if (phase === Phase.AfterElement) {
      at = expect(at, Byte.Comma);
      phase = Phase.Element;
    } else {
      if (tape >= batchEnd) return;
      const isElement = phase === Phase.FirstElement || phase === Phase.Element;
      at = scanRecord(at, isElement ? maxDepth - 1 : maxDepth);
      // A number may go on in text that is still to come, and "01" is not two values.
      if (at === end ? !isLast : phase === Phase.Values && byteAt(at) > Byte.Space) fail(at);
      if (phase !== Phase.Values) phase = isElement ? Phase.AfterElement : lastPhase;
    }
  }
  if (isLast && phase !== Phase.Values && phase !== Phase.Finished) fail(end);
}

function scanRecord(at: usize, levels: i32): usize {
  reserve(at);
  write(line);
  if (!selector) writeToken(Token.Word, Literal.Dropped);
  return scanValue(at, selector, levels, firstPlace(selector));
}

/** Everything before this point stands, whatever fault comes later. */
// @inline
function commit(at: usize, phase: Phase): void {
  store<u32>(Region.ReachedAddress, at);
  store<i32>(Region.ReachedLine, line);
  store<i32>(Region.ReachedPhase, phase);
  store<u32>(Region.ReachedTape, tape);
}
