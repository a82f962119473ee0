import type { Selection } from "../../rollout/selection.js";
import { lineTooLong, problemOf } from "./faults.js";
import type { Input } from "./input.js";
import { LargeObject } from "./large-object.js";
import { MAX_WHOLE_OBJECT_BYTES } from "./limits.js";
import { Byte, Phase } from "./protocol.js";
import type { Cursor } from "./scanner.js";
import type { RecordSink } from "./sink.js";
import type { Layout } from "./sniff.js";

/** Given how many bytes a preview has passed, says whether it may stop. */
type Enough = (bytes: number) => boolean;

const FIRST_PHASE: Record<Layout, Phase> = { lines: Phase.Lines, values: Phase.Values, elements: Phase.ArrayStart };

/** One pass over the records of an input. It consumes them, unless `enough` makes it a preview. */
export class Walk {
  private readonly input: Input;
  private readonly selection: Selection;
  private readonly sink: RecordSink;
  private readonly enough: Enough | undefined;
  private readonly cursor: Cursor;

  constructor(input: Input, layout: Layout, selection: Selection, sink: RecordSink, enough?: Enough) {
    this.input = input;
    this.selection = selection;
    this.sink = sink;
    this.enough = enough;
    this.cursor = { address: input.start, line: input.line, phase: FIRST_PHASE[layout] };
  }

  run(): Promise<void> {
    this.input.scanner.select(this.selection, { isSampling: this.enough !== undefined });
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
    while (!this.hasEnough()) {
      const end = input.end;
      const fault = input.scanner.scan(cursor, end, input.isComplete);
      this.deliver();
      if (this.hasEnough()) return;
      if (fault && !input.isCutOff(fault)) throw problemOf(fault, input);
      if (!fault && cursor.address < end) continue;

      await this.finishBuffer();
      if (input.isComplete) return;
      const isObject = cursor.phase === Phase.Values && input.bytes[cursor.address] === Byte.OpenBrace;
      if (!isObject) await input.readMore(cursor);
      else if (input.end - cursor.address <= MAX_WHOLE_OBJECT_BYTES)
        await input.readMore(cursor, MAX_WHOLE_OBJECT_BYTES);
      else if (this.enough) return new LargeObject(input, cursor, this.sink).sample();
      else {
        await new LargeObject(input, cursor, this.sink).each(this.selection);
        input.scanner.select(this.selection);
      }
    }
  }

  private deliver(): void {
    const { sink } = this;
    const { tape } = this.input.scanner;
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
    tape.dropTexts();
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
