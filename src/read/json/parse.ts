import type { Selection } from "../../rollout/selection.js";
import { documentTooLong, hasByteOrderMark, problemOf } from "./faults.js";
import type { Measures } from "./lazy-text.js";
import { MAX_DOCUMENT_BYTES } from "./limits.js";
import { Phase, Region } from "./protocol.js";
import { Scanner } from "./scanner.js";

/** Checks one whole document and returns the selected parts of it. Throws `JsonProblem`. */
export function parseJson(bytes: Uint8Array, selection: Selection): unknown {
  if (bytes.length > MAX_DOCUMENT_BYTES) throw documentTooLong(1);
  const scanner = Scanner.acquire();
  try {
    const start = Region.Input + (hasByteOrderMark(bytes, 0) ? 3 : 0);
    const end = Region.Input + bytes.length;
    scanner.reserve(end);
    scanner.memory.bytes.set(bytes, Region.Input);
    scanner.endInputAt(end);
    scanner.select(selection);
    const fault = scanner.scan({ address: start, line: 1, phase: Phase.Document }, end, true);
    if (fault) throw problemOf(fault, { scanner, start, end, column: 0 });

    const { tape } = scanner;
    tape.line();
    const value = tape.value();
    tape.keepTexts(start, end);
    if (tape.problem) throw tape.problem;
    return value;
  } finally {
    scanner.release();
  }
}

/** What a selection of measured strings gives for this text, had it been in JSON. */
export function measureText(text: string): Measures {
  const scanner = Scanner.acquire();
  const measured = scanner.measure(text);
  scanner.release();
  return measured;
}
