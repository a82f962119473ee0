import { Byte, TextCell, TextFlag, TokenBits } from "./protocol.js";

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

/** assembly/search.ts */
export type FindLast = (start: number, end: number, first: number, last: number, length: number) => number;

/** A mark as JSON spells it, in 4 to 8 bytes of ASCII: the first four and the last four. */
export interface Spelling {
  readonly first: number;
  readonly last: number;
  readonly length: number;
}

export function spellingOf(mark: string): Spelling {
  const bytes = Buffer.from(JSON.stringify(mark).slice(1, -1));
  return { first: bytes.readInt32LE(0), last: bytes.readInt32LE(bytes.length - 4), length: bytes.length };
}

/** The input that the lazy texts of one batch of records stand in. */
export class TextSource {
  /** The address of the first of `bytes`. */
  origin = 0;
  isUsed = false;
  /** Only while the bytes are the scanner's own. */
  findLast: FindLast | undefined;
  private held: Buffer | undefined;

  constructor(bytes: Buffer, findLast: FindLast) {
    this.findLast = findLast;
    this.held = bytes;
  }

  get bytes(): Buffer {
    if (this.held === undefined) throw new Error("A text was read after its record had been let go");
    return this.held;
  }

  /** Lets the texts outlive the scan, at the cost of copying its input. */
  keep(start: number, end: number): void {
    if (!this.isUsed) return;
    this.held = Buffer.from(this.bytes.subarray(start, end));
    this.origin = start;
    this.findLast = undefined;
  }

  close(): void {
    this.held = this.findLast = undefined;
  }
}

/** An object or array that has been checked and left where it stands. */
export class LazyValue {
  private readonly place: LazyText;

  constructor(place: LazyText) {
    this.place = place;
  }

  get json(): Buffer {
    const { bytes, start, length } = this.place;
    return bytes.subarray(start, start + length);
  }
}

/**
 * A JSON string that has been checked and left where it stands. It can be read while its record is handed over.
 * Positions in it count bytes of JSON, so they are good only for passing back.
 */
export class LazyText implements Measures {
  readonly length: number;
  /** These three mean nothing unless it `isMeasured`. */
  readonly chars: number;
  readonly hashLow: number;
  readonly hashHigh: number;
  private readonly source: TextSource;
  private readonly address: number;
  private readonly flags: number;

  /** `first` is the index of its first cell. */
  constructor(source: TextSource, cells: Int32Array, first: number) {
    this.source = source;
    this.flags = cells[first + TextCell.Token]! >> TokenBits.PayloadShift;
    this.address = cells[first + TextCell.Start]!;
    this.length = cells[first + TextCell.Length]!;
    this.chars = cells[first + TextCell.Characters]!;
    this.hashLow = cells[first + TextCell.HashLow]!;
    this.hashHigh = cells[first + TextCell.HashHigh]!;
  }

  get isMeasured(): boolean {
    return (this.flags & TextFlag.Measured) !== 0;
  }

  get isSearchable(): boolean {
    return (this.flags & TextFlag.Searchable) !== 0 && this.source.findLast !== undefined;
  }

  /** Its JSON is the `length` bytes from `start` on. */
  get bytes(): Buffer {
    return this.source.bytes;
  }

  get start(): number {
    return this.address - this.source.origin;
  }

  /** A byte of the JSON. */
  private byteAt(position: number): number {
    return this.source.bytes[this.start + position]!;
  }

  toString(): string {
    return decodeString(this.source.bytes, this.start, this.start + this.length);
  }

  toJSON(): string {
    return this.toString();
  }

  /** Where it last starts before `end`; else -1. Only if the text `isSearchable`. */
  lastIndexOf({ first, last, length }: Spelling, end: number): number {
    const { start } = this;
    const at = this.source.findLast!(start, start + end, first, last, length);
    return at === 0 ? -1 : at - start;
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
    while (last > end - MAX_BYTES_PER_UNIT && this.byteAt(last) !== Byte.Backslash) last--;
    let first = last;
    while (this.byteAt(first) === Byte.Backslash) first--;
    if (first < last) end = last - ((last - first + 1) % 2);
    return this.slice(0, end).slice(0, units);
  }
}

/** Decodes what lies between the quotes of a string that the scanner has checked. */
export function decodeString(bytes: Buffer, start: number, end: number): string {
  const quoted = bytes.toString("utf8", start - 1, end + 1);
  return quoted.includes("\\") ? JSON.parse(quoted) : quoted.slice(1, -1);
}
