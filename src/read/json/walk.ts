import { documentTooLong, lineTooLong, problemOf } from "./faults.js";
import type { Input } from "./input.js";
import { TextSource } from "./lazy-text.js";
import { MAX_DOCUMENT_BYTES } from "./limits.js";
import type { JsonProblem } from "./problem.js";
import { FaultKind, Phase } from "./protocol.js";
import type { Cursor } from "./scanner.js";
import type { Layout } from "./sniff.js";

export interface RecordSink {
  /** `line` is where the record starts, counting from 1 within the source. */
  record(value: unknown, line: number): void;
  /**
   * Only for JSON Lines, where reading goes on with the next line unless this throws. Other layouts throw the problem.
   * `torn` marks a syntax problem in a last line without a newline, as in a file that is still being written.
   */
  malformed(problem: JsonProblem, torn: boolean): void;
  /** Only for tables: a row of totals or averages, which is no record. */
  summary?(label: string, line: number): void;
  /** Awaited between buffers. */
  drain?(): Promise<void>;
}

/** Given how many bytes a preview has passed, says whether it may stop. */
type Enough = (bytes: number) => boolean;

const FIRST_PHASE: Record<Layout, Phase> = { lines: Phase.Lines, values: Phase.Values, elements: Phase.ArrayStart };
const LONGEST_CHARACTER = 4;

/** One pass over the records of an input. It consumes them, unless `enough` makes it a preview. */
export class Walk {
  private readonly input: Input;
  private readonly sink: RecordSink;
  private readonly enough: Enough | undefined;
  private readonly cursor: Cursor;

  constructor(input: Input, layout: Layout, sink: RecordSink, enough?: Enough) {
    this.input = input;
    this.sink = sink;
    this.enough = enough;
    this.cursor = { address: input.start, line: input.line, phase: FIRST_PHASE[layout] };
  }

  run(): Promise<void> {
    return this.cursor.phase === Phase.Lines ? this.walkLines() : this.walkValues();
  }

  private async walkLines(): Promise<void> {
    const { input, cursor } = this;
    while (!this.hasEnough()) {
      const lineEnd = await input.readLine(cursor.address);
      if (lineEnd === cursor.address) return;
      if (lineEnd === undefined) {
        if (this.enough) return;
        this.sink.malformed(lineTooLong(cursor.line), false);
        await input.skipLine();
        cursor.address = input.start;
        cursor.line = input.line;
      } else {
        this.scanLines(input.extendByWholeLines(lineEnd));
        await this.finishBuffer();
      }
    }
  }

  private scanLines(end: number): void {
    const { input, cursor } = this;
    while (cursor.address < end && !this.hasEnough()) {
      const fault = input.scanner.scan(cursor, end, true);
      this.deliver();
      if (!fault) continue;
      const problem = problemOf(fault, input);
      const newline = input.findNewline(fault.address);
      cursor.address = newline === undefined ? end : newline + 1;
      if (newline !== undefined) cursor.line++;
      this.sink.malformed(problem, newline === undefined && problem.kind === "syntax");
    }
  }

  private async walkValues(): Promise<void> {
    const { input, cursor } = this;
    // A value that is cut off is scanned again from its start, so reading on by a multiple keeps the cost linear.
    // The multiple is large where the value is likely to be the whole file anyway.
    const growth = cursor.phase === Phase.Values ? 16 : 3;
    while (!this.hasEnough()) {
      const end = input.end;
      const fault = input.scanner.scan(cursor, end, input.isComplete);
      this.deliver();
      if (this.hasEnough()) return;
      const isCutOff = fault?.kind === FaultKind.Syntax && !input.isComplete && fault.address + LONGEST_CHARACTER > end;
      if (fault && !isCutOff) throw problemOf(fault, input);
      if (!fault && cursor.address < end) continue;

      const held = end - cursor.address;
      await this.finishBuffer();
      if (input.isComplete) return;
      if (held > MAX_DOCUMENT_BYTES) throw documentTooLong(cursor.line);
      await input.readUpTo(cursor.address + Math.min(held * growth, MAX_DOCUMENT_BYTES) + 1);
    }
  }

  private deliver(): void {
    const { sink } = this;
    const { tape } = this.input.scanner;
    const source = new TextSource(this.input.scanner.memory);
    tape.textSource = source;
    while (tape.hasRecord()) {
      const line = tape.line();
      const value = tape.value();
      const { problem } = tape;
      if (problem === undefined) {
        sink.record(value, line);
      } else {
        if (this.cursor.phase !== Phase.Lines) throw problem;
        tape.problem = undefined;
        sink.malformed(problem, false);
      }
    }
    source.close();
  }

  private finishBuffer(): Promise<void> | undefined {
    if (this.enough) return undefined;
    this.input.consume(this.cursor.address, this.cursor.line);
    this.cursor.address = this.input.start;
    return this.sink.drain?.();
  }

  private hasEnough(): boolean {
    return this.enough?.(this.cursor.address - this.input.start) ?? false;
  }
}
