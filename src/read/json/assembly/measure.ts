// Notes where long text stands, and measures generated text, so that the host need not decode either.
import { TextCell, TextFlag, Token, TokenBits } from "../protocol";
import { hashText } from "./hash";
import { countCharacters } from "./source";
import { copyEnd, copyUpTo, extraBytes, hidesAscii, respellPlainText, startCopy } from "./spelling";
import { findClosingQuote, measureToClosingQuote, surplusBytes } from "./strings";
import { skipCells, startTape, tape } from "./tape";

/** `start` follows the opening quote of a string. Returns the address of the closing one. */
export function scanMeasuredText(start: usize): usize {
  const cells = tape;
  skipCells(TextCell.Count);
  startCopy(start);
  const end = measureToClosingQuote(start);
  const isCopied = copyEnd !== tape;
  if (isCopied) copyUpTo(end);
  writePlace(cells, start, end, hidesAscii ? TextFlag.Measured : TextFlag.Measured | TextFlag.Searchable);
  writeMeasures(
    cells,
    end - start - surplusBytes - extraBytes,
    isCopied ? hashText(tape, copyEnd) : hashText(start, end),
  );
  return end;
}

export function scanUnmeasuredText(start: usize): usize {
  const end = findClosingQuote(start);
  writePlace(tape, start, end, 0);
  skipCells(TextCell.Count);
  return end;
}

export function writeLazyValue(start: usize, end: usize): void {
  writePlace(tape, start, end, 0);
  store<i32>(tape, Token.LazyValue);
  skipCells(TextCell.Count);
}

/** For text in UTF-8 that was not in JSON. */
export function measure(start: usize, end: usize, cells: usize): void {
  startTape(cells + 4 * TextCell.Count);
  respellPlainText(start, end);
  writeMeasures(cells, countCharacters(start, end), hashText(tape, copyEnd));
}

// @inline
function writePlace(cells: usize, start: usize, end: usize, flags: i32): void {
  store<i32>(cells, Token.LazyText | (flags << TokenBits.PayloadShift), 4 * TextCell.Token);
  store<usize>(cells, start, 4 * TextCell.Start);
  store<usize>(cells, end - start, 4 * TextCell.Length);
}

// @inline
function writeMeasures(cells: usize, characters: usize, hash: u64): void {
  store<usize>(cells, characters, 4 * TextCell.Characters);
  store<u64>(cells, hash, 4 * TextCell.HashLow);
}
