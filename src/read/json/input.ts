import { charactersBefore, documentTooLong, hasByteOrderMark, NEWLINE, type Stretch } from "./faults.js";
import { MAX_DOCUMENT_BYTES, MAX_LINE_BYTES } from "./limits.js";
import { FaultKind, Region } from "./protocol.js";
import type { Cursor, ScanFault, Scanner } from "./scanner.js";

export interface ByteSource {
  /** Fills the start of `target` and returns how many bytes that was, or 0 at the end. */
  read(target: Uint8Array): number | Promise<number>;
}

/** Small enough to be still in the processor's cache when it is scanned, and large enough to need few calls. */
const READ_BYTES = 512 * 1024;
const LONGEST_CHARACTER = 4;

/**
 * The part of a source that has been read into a scanner's memory and not yet consumed.
 * Only `consume` moves it: until then, addresses stay valid however much more is read.
 */
export class Input implements Stretch {
  readonly scanner: Scanner;
  start: number = Region.Input;
  end: number = Region.Input;
  /** The line at `start`. */
  line = 1;
  column = 0;
  /** The source has nothing after `end`. */
  isComplete = false;
  private readonly source: ByteSource;

  constructor(source: ByteSource, scanner: Scanner) {
    this.source = source;
    this.scanner = scanner;
    scanner.endInputAt(this.end);
  }

  get bytes(): Buffer {
    return this.scanner.memory.bytes;
  }

  /** Lets go of what lies before `address`, which is on `line`. The rest is then found at `start`. */
  consume(address: number, line: number): void {
    this.column = this.bytes[address - 1] === NEWLINE && address > this.start ? 0 : charactersBefore(address, this);
    this.line = line;
    this.start = address;
    // Moving no more than was consumed keeps the total cost linear.
    if (this.end - address > address - Region.Input) return;
    this.bytes.copyWithin(Region.Input, address, this.end);
    this.start = Region.Input;
    this.end -= address - Region.Input;
    this.scanner.endInputAt(this.end);
  }

  /** Reads until `end` reaches this address or the source runs out. */
  async readUpTo(address: number): Promise<void> {
    while (this.end < address && !this.isComplete) {
      this.scanner.reserve(this.end + READ_BYTES);
      const count = await this.source.read(this.bytes.subarray(this.end, this.end + READ_BYTES));
      this.end += count;
      this.isComplete = count === 0;
      this.scanner.endInputAt(this.end);
    }
  }

  /** Whether a scan up to `end` failed only for want of the rest. */
  isCutOff({ kind, address }: ScanFault): boolean {
    return kind === FaultKind.Syntax && !this.isComplete && address + LONGEST_CHARACTER > this.end;
  }

  /** A value that was cut off is scanned again from its start, so reading on by a multiple keeps the cost linear. */
  async readMore({ address, line }: Cursor, most: number = MAX_DOCUMENT_BYTES): Promise<void> {
    const held = this.end - address;
    if (held > MAX_DOCUMENT_BYTES) throw documentTooLong(line);
    await this.readUpTo(address + Math.min(held * 4, most) + 1);
  }

  /** Reads a whole line and returns the address after it, or undefined if the line is too long. */
  async readLine(start: number): Promise<number | undefined> {
    let searched = start;
    while (true) {
      const newline = this.findNewline(searched);
      if ((newline ?? this.end) - start > MAX_LINE_BYTES) return undefined;
      if (newline !== undefined) return newline + 1;
      if (this.isComplete) return this.end;
      searched = this.end;
      await this.readUpTo(this.end + 1);
    }
  }

  /** Extends a stretch of whole lines by those that have been read already. */
  extendByWholeLines(end: number): number {
    return end + this.bytes.subarray(end, Math.min(this.end, end + READ_BYTES)).lastIndexOf(NEWLINE) + 1;
  }

  findNewline(start: number): number | undefined {
    const index = this.bytes.subarray(start, this.end).indexOf(NEWLINE);
    return index < 0 ? undefined : start + index;
  }

  /** Consumes the first line without holding it. */
  async skipLine(): Promise<void> {
    let newline = this.findNewline(this.start);
    while (newline === undefined) {
      this.consume(this.end, this.line);
      if (this.isComplete) return;
      await this.readUpTo(this.end + 1);
      newline = this.findNewline(this.start);
    }
    this.consume(newline + 1, this.line + 1);
  }

  /** Consumes whitespace and byte order marks. */
  async skipBlanks(): Promise<void> {
    while (true) {
      await this.readUpTo(this.start + 3);
      const { address, newlines } = this.passBlanks(this.start);
      if (address === this.start) return;
      this.consume(address, this.line + newlines);
    }
  }

  /** Looks past the whitespace and byte order marks that have been read already. */
  passBlanks(start: number): { address: number; newlines: number } {
    const { bytes } = this;
    let address = start;
    let newlines = 0;
    while (true) {
      const byte = bytes[address];
      if (byte === NEWLINE) newlines++;
      else if (hasByteOrderMark(bytes, address)) address += 2;
      else if (byte !== 0x20 && byte !== 0x09 && byte !== 0x0d) return { address, newlines };
      address++;
    }
  }
}
