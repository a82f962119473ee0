import { type Selection, selectionOf } from "../../rollout/selection.js";
import { problemOf } from "./faults.js";
import type { Input } from "./input.js";
import { SAMPLED_ELEMENTS } from "./limits.js";
import { Byte, FaultKind, Phase } from "./protocol.js";
import type { Cursor } from "./scanner.js";
import type { RecordSink } from "./sink.js";

/** A sample has reached the end of what was read. */
const OUT_OF_TEXT = Symbol("out of text");

/** Reads an object that is too large to hold, one member at a time, and its arrays one batch at a time. */
export class LargeObject {
  private readonly input: Input;
  private readonly cursor: Cursor;
  private readonly sink: RecordSink;
  private readonly line: number;
  private readonly members = new Map<string, unknown>();
  private isSampling = false;

  /** The cursor is at the opening brace. */
  constructor(input: Input, cursor: Cursor, sink: RecordSink) {
    this.input = input;
    this.cursor = cursor;
    this.sink = sink;
    this.line = cursor.line;
  }

  /**
   * A list whose elements are selected with their lines holds records. It comes in pieces, each as an object with
   * that one member. The other members follow, as one object in which the list is empty.
   */
  async each(selection: Selection): Promise<void> {
    await this.readMembers(selection);
    this.cursor.phase = Phase.Values;
    this.sink.record(
      selection === false || selection === "scalar" ? undefined : Object.fromEntries(this.members),
      this.line,
    );
  }

  /** Gives the members that start in what has been read already, and consumes nothing. */
  async sample(): Promise<void> {
    this.isSampling = true;
    await this.readMembers(true).catch((error: unknown) => {
      if (error !== OUT_OF_TEXT) throw error;
    });
    this.sink.record(Object.fromEntries(this.members), this.line);
  }

  private async readMembers(selection: Selection): Promise<void> {
    this.cursor.address++;
    let next = await this.nextByte();
    while (next !== Byte.CloseBrace) {
      await this.expect(Byte.Quote);
      const key = String(await this.value(true));
      await this.expect(Byte.Colon);
      this.cursor.address++;
      await this.readMember(key, selectionOf(selection, key));
      next = await this.nextByte();
      if (next === Byte.CloseBrace) break;
      await this.expect(Byte.Comma);
      this.cursor.address++;
    }
    this.cursor.address++;
  }

  private async readMember(key: string, wanted: Selection): Promise<void> {
    if ((await this.nextByte()) !== Byte.OpenBracket) {
      const value = await this.value(wanted);
      if (wanted !== false) this.members.set(key, value);
      return;
    }
    let isKept = wanted !== false && wanted !== "scalar";
    const holdsRecords = typeof wanted === "object" && wanted.withLine;
    const elements: unknown[] = [];
    if (wanted !== false) this.members.set(key, isKept ? elements : undefined);
    await this.scan(isKept && wanted, Phase.ArrayStart, holdsRecords, (batch) => {
      if (holdsRecords) this.sink.record({ [key]: batch }, this.line);
      else if (isKept) for (const element of batch) elements.push(element);
      if (!this.isSampling || elements.length < SAMPLED_ELEMENTS) return;
      isKept = false;
      this.input.scanner.select(false, { isPart: true });
    });
  }

  private async value(wanted: Selection): Promise<unknown> {
    let value: unknown;
    await this.scan(wanted, Phase.Document, false, (batch) => {
      value = batch[0];
    });
    return value;
  }

  /** Unless a batch `isHandedOn` at once, its lazy texts must outlive the input. */
  private async scan(
    wanted: Selection,
    phase: Phase,
    isHandedOn: boolean,
    take: (batch: unknown[]) => void,
  ): Promise<void> {
    const { input, cursor } = this;
    const { scanner } = input;
    scanner.select(wanted, { isSampling: this.isSampling, isPart: true });
    cursor.phase = phase;
    while ((cursor.phase as Phase) !== Phase.Paused) {
      const start = cursor.address;
      const fault = scanner.scan(cursor, input.end, input.isComplete);
      const { tape } = scanner;
      const batch: unknown[] = [];
      while (tape.hasRecord()) {
        tape.line();
        batch.push(tape.value());
      }
      if (tape.problem) throw tape.problem;
      if (!isHandedOn) tape.keepTexts(start, cursor.address);
      if (batch.length > 0) take(batch);
      if (fault && !input.isCutOff(fault)) throw problemOf(fault, input);
      if (fault || (cursor.address === input.end && (cursor.phase as Phase) !== Phase.Paused)) await this.readOn();
    }
  }

  private async readOn(): Promise<void> {
    const { input, cursor } = this;
    if (this.isSampling) throw OUT_OF_TEXT;
    input.consume(cursor.address, cursor.line);
    cursor.address = input.start;
    await this.sink.drain?.();
    await input.readMore(cursor);
  }

  /** Moves to the next byte that is not white space, and returns it. */
  private async nextByte(): Promise<number> {
    const { input, cursor } = this;
    while (true) {
      const byte = input.bytes[cursor.address]!;
      if (cursor.address === input.end && !input.isComplete) await this.readOn();
      else if (byte !== Byte.Space && byte !== Byte.Newline && byte !== Byte.Tab && byte !== Byte.Return) return byte;
      else {
        cursor.line += Number(byte === Byte.Newline);
        cursor.address++;
      }
    }
  }

  private async expect(byte: Byte): Promise<void> {
    if ((await this.nextByte()) === byte) return;
    throw problemOf({ kind: FaultKind.Syntax, address: this.cursor.address, line: this.cursor.line }, this.input);
  }
}
