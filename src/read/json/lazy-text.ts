import type { Memory } from "./memory.js";
import { TextCell, TextFlag, TokenBits } from "./protocol.js";

const BACKSLASH = 0x5c;
/** As in \u00e9. */
const MAX_BYTES_PER_UNIT = 6;

/** Hashes are kept in halves, which V8 need not box. */
export interface Measures {
  /** Code points. */
  readonly chars: number;
  readonly hashLow: number;
  readonly hashHigh: number;
}

export function measuresAt(cells: Int32Array, first: number): Measures {
  const chars = cells[first + TextCell.Characters]!;
  return { chars, hashLow: cells[first + TextCell.HashLow]!, hashHigh: cells[first + TextCell.HashHigh]! };
}

/** The input that the lazy texts of one batch of records stand in. */
export class TextSource {
  /** The address of the first of `bytes`. */
  origin = 0;
  isUsed = false;
  private held: Buffer | undefined;

  constructor(memory: Memory) {
    this.held = memory.bytes;
  }

  get bytes(): Buffer {
    if (!this.held) throw new Error("A text was read after its record had been let go");
    return this.held;
  }

  /** Lets the texts outlive the scan, at the cost of a copy. */
  keep(start: number, end: number): void {
    if (!this.isUsed) return;
    this.held = Buffer.from(this.bytes.subarray(start, end));
    this.origin = start;
  }

  close(): void {
    this.held = undefined;
  }
}

/**
 * A JSON string that has been checked and left where it stands. It can be decoded while its record is handed over.
 * Positions in it count bytes of JSON, so they are good only for passing back.
 */
export class LazyText implements Measures {
  readonly chars: number;
  readonly hashLow: number;
  readonly hashHigh: number;
  readonly length: number;
  private readonly token: number;
  private readonly address: number;
  private readonly source: TextSource;

  constructor(source: TextSource, cells: Int32Array, first: number) {
    this.chars = cells[first + TextCell.Characters]!;
    this.hashLow = cells[first + TextCell.HashLow]!;
    this.hashHigh = cells[first + TextCell.HashHigh]!;
    this.length = cells[first + TextCell.End]! - cells[first + TextCell.Start]!;
    this.token = cells[first + TextCell.Token]!;
    this.address = cells[first + TextCell.Start]!;
    this.source = source;
    source.isUsed = true;
  }

  /** If not, `chars` and the hash mean nothing. */
  get isMeasured(): boolean {
    return ((this.token >> TokenBits.PayloadShift) & TextFlag.Measured) !== 0;
  }

  /** Whether `lastIndexOf` can be relied on. */
  get isSearchable(): boolean {
    return ((this.token >> TokenBits.PayloadShift) & TextFlag.Searchable) !== 0;
  }

  private get start(): number {
    return this.address - this.source.origin;
  }

  /** A byte of the JSON. */
  byteAt(position: number): number {
    return this.source.bytes[this.start + position]!;
  }

  toString(): string {
    return decodeString(this.source.bytes, this.start, this.start + this.length);
  }

  /** Where the last `spelling`, ASCII as JSON spells it, starts at or before a position; else -1. */
  lastIndexOf(spelling: Buffer, position: number): number {
    return this.source.bytes.subarray(this.start, this.start + this.length).lastIndexOf(spelling, position);
  }

  /** Neither position may lie inside an escape. */
  slice(from: number, to: number): string {
    const json = this.source.bytes.toString("utf8", this.start + from, this.start + to);
    return json.includes("\\") ? JSON.parse(`"${json}"`) : json;
  }

  /** The first code units, without decoding the rest. */
  head(units: number): string {
    let end = (units + 2) * MAX_BYTES_PER_UNIT;
    if (end >= this.length) return this.toString().slice(0, units);
    // An escape that the cut might split is left out. A run of backslashes is pairs, each an escape.
    let last = end - 1;
    while (last > end - MAX_BYTES_PER_UNIT && this.byteAt(last) !== BACKSLASH) last--;
    let first = last;
    while (this.byteAt(first) === BACKSLASH) first--;
    if (first < last) end = last - ((last - first + 1) % 2);
    return this.slice(0, end).slice(0, units);
  }
}

/** Decodes what lies between the quotes of a string that the scanner has checked. */
export function decodeString(bytes: Buffer, start: number, end: number): string {
  const quoted = bytes.toString("utf8", start - 1, end + 1);
  return quoted.includes("\\") ? JSON.parse(quoted) : quoted.slice(1, -1);
}
