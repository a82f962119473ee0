import { constants } from "node:buffer";
import binary from "../../../build/scanner.wasm";
import type { Selection } from "../../rollout/selection.js";
import { decodeString, type FindLast, type Measures, measuresAt } from "./lazy-text.js";
import { MAX_DEPTH, SAMPLED_ELEMENTS } from "./limits.js";
import { Memory } from "./memory.js";
import { type FaultKind, type Phase, Region } from "./protocol.js";
import { Selectors } from "./selectors.js";
import { Tables } from "./tables.js";
import { Tape } from "./tape.js";
import { Words } from "./words.js";

/** assembly/records.ts */
interface Exports {
  memory: WebAssembly.Memory;
  configure(selector: number, depth: number, elements: number, tapeBytes: number, isPart: boolean): void;
  scan(start: number, end: number, isLast: boolean, phase: Phase, tapeStart: number): void;
  finishPage(): void;
  findLast: FindLast;
  addEntry(table: number, entry: number): void;
  countCharacters(start: number, end: number): number;
  measure(start: number, end: number, cells: number): void;
}

/** Where a scan starts. The scan moves it past the last whole record. */
export interface Cursor {
  address: number;
  line: number;
  phase: Phase;
}

export interface ScanFault {
  readonly kind: FaultKind;
  readonly address: number;
  readonly line: number;
}

/** Vector loads look past the end of the input. */
const PADDING = 128;
const MIN_TAPE_BYTES = 4096;
/** Small enough for the tape to stay in the processor's cache. */
const BATCH_BYTES = 64 * 1024;
const ALL_ELEMENTS = 2 ** 31 - 1;
/** In UTF-8, for each code unit of a string. */
const MAX_BYTES_PER_UNIT = 3;
const MAX_IDLE_BYTES = 32 * 1024 * 1024;
const MAX_IDLE_SCANNERS = 4;

let compiled: WebAssembly.Module | undefined;
const idle: Scanner[] = [];

/** One instance of the WebAssembly scanner, with its input in `memory` from `Region.Input` on. */
export class Scanner {
  readonly memory: Memory;
  tape!: Tape;
  private selectors!: Selectors;
  private readonly tables: Tables;
  private readonly exports: Exports;
  private pages: string[] = [];
  private fault: ScanFault | undefined = undefined;
  private firstLine = 0;
  private tapeStart = 0;
  private isSampling = false;

  static acquire(): Scanner {
    return idle.pop() ?? new Scanner();
  }

  private constructor() {
    compiled ??= new WebAssembly.Module(binary);
    this.exports = new WebAssembly.Instance(compiled, { host: this.host() }).exports as unknown as Exports;
    this.memory = new Memory(this.exports.memory);
    this.tables = new Tables(this.memory, this.exports.addEntry);
    this.resetTables();
  }

  release(): void {
    // WebAssembly memory cannot shrink.
    if (this.memory.bytes.length <= MAX_IDLE_BYTES && idle.length < MAX_IDLE_SCANNERS) idle.push(this);
  }

  /** Makes room for input up to this address. */
  reserve(end: number): void {
    this.memory.growTo(end + PADDING + MIN_TAPE_BYTES);
  }

  endInputAt(end: number): void {
    this.memory.bytes[end] = 0;
    this.tapeStart = (end + PADDING) & ~7;
  }

  /**
   * Sampling goes one record at a time, cuts arrays short and lets bad UTF-8 pass.
   * For a part of a document, a scan pauses after the value or array.
   */
  select(selection: Selection, { isSampling = false, isPart = false } = {}): void {
    if (this.tables.isCrowded) this.resetTables();
    this.isSampling = isSampling;
    const [elements, tapeBytes] = isSampling ? [SAMPLED_ELEMENTS, 1] : [ALL_ELEMENTS, BATCH_BYTES];
    this.exports.configure(
      this.selectors.selectorOf(selection),
      MAX_DEPTH - Number(isPart),
      elements,
      tapeBytes,
      isPart,
    );
  }

  /** Puts a batch of records on the tape. They stand even if a fault follows them. */
  scan(cursor: Cursor, end: number, isLast: boolean): ScanFault | undefined {
    const { memory } = this;
    this.pages = [];
    this.fault = undefined;
    this.firstLine = cursor.line;
    try {
      this.exports.scan(cursor.address, end, isLast, cursor.phase, this.tapeStart);
    } catch (error) {
      if (error !== this.fault) throw error;
    }
    this.exports.finishPage();
    this.tape.load(this.tapeStart, memory.get(Region.ReachedTape), this.pages, cursor.line, !this.isSampling);
    cursor.address = memory.get(Region.ReachedAddress);
    cursor.line += memory.get(Region.ReachedLine);
    cursor.phase = memory.get(Region.ReachedPhase);
    return this.fault;
  }

  countCharacters(start: number, end: number): number {
    return this.exports.countCharacters(start, end);
  }

  /** Measures a string as a selection would have in JSON. Overwrites the input. */
  measure(text: string): Measures {
    this.reserve(Region.Input + MAX_BYTES_PER_UNIT * text.length);
    const end = Region.Input + this.memory.bytes.write(text, Region.Input);
    this.endInputAt(end);
    this.exports.measure(Region.Input, end, this.tapeStart);
    this.memory.refresh();
    return measuresAt(this.memory.cells, this.tapeStart >> 2);
  }

  private resetTables(): void {
    this.tables.clear();
    const words = new Words(this.tables);
    this.selectors = new Selectors(this.tables);
    this.tape = new Tape(this.memory, words, this.selectors.shapes, this.exports.findLast);
  }

  /** assembly/host.ts */
  private host(): WebAssembly.ModuleImports {
    return {
      stop: (kind: FaultKind, address: number, line: number): never => {
        // Not an Error: the end of every buffer may come through here, and a stack trace is slow.
        this.fault = { kind, address, line: this.firstLine + line };
        throw this.fault;
      },
      takePage: (length: number): void => {
        this.memory.refresh();
        this.pages.push(this.memory.bytes.toString("latin1", Region.Page, Region.Page + length));
      },
      findEncodedKey: (selector: number, start: number, end: number): number => {
        if (end - start > constants.MAX_STRING_LENGTH - 2) return 0;
        this.memory.refresh();
        return this.selectors.entryOf(selector, decodeString(this.memory.bytes, start, end));
      },
    };
  }
}
