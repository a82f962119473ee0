// Whole numbers in runs that rise by a fixed step, as lines do, or stay the same, as the task of a group does.
// A thread then touches no memory for most rows, and the join writes each such column once.
import { type ColumnData, grown } from "./data.js";

/** The cells of a run: its first row, the row after its last, its first value, and its step. */
const WIDTH = 4;

export class RunWriter {
  private runs = new Int32Array();
  private length = 0;
  private start = 0;
  private end = 0;
  private first = 0;
  private step = 0;
  private expected = -1;

  put(row: number, value: number): void {
    if (row !== this.end || value !== this.expected) this.turn(row, value);
    this.end = row + 1;
    this.expected = value + this.step;
  }

  data(): ColumnData {
    this.close();
    return { values: new Int32Array(), runs: this.runs.subarray(0, this.length) };
  }

  private turn(row: number, value: number): void {
    if (row === this.end && row === this.start + 1) this.step = value - this.first;
    else {
      this.close();
      this.start = row;
      this.first = value;
    }
  }

  private close(): void {
    const { length } = this;
    if (this.start === this.end) return;
    if (length + WIDTH > this.runs.length) this.runs = grown(this.runs, length + WIDTH);
    this.runs[length] = this.start;
    this.runs[length + 1] = this.end;
    this.runs[length + 2] = this.first;
    this.runs[length + 3] = this.step;
    this.length += WIDTH;
    this.start = this.end;
  }
}

/** Spells out runs, a stretch of rows at a time, in rising order. */
export class RunReader {
  private readonly runs: Int32Array;
  /** A table of new numbers, or what to add to each. */
  private readonly change: Int32Array | number;
  private at = 0;

  constructor(runs: Int32Array, change: Int32Array | number) {
    this.runs = runs;
    this.change = change;
  }

  /** Writes the rows from `from` on, as many as `into` holds. It leaves alone those that are in no run. */
  read(from: number, into: Int32Array): void {
    const { runs, change } = this;
    const to = from + into.length;
    for (let { at } = this; at < runs.length && runs[at]! < to; at += WIDTH) {
      const start = Math.max(from, runs[at]!);
      const end = Math.min(to, runs[at + 1]!);
      const step = runs[at + 3]!;
      let value = runs[at + 2]! + (start - runs[at]!) * step;
      if (typeof change === "number")
        for (let row = start; row < end; row++, value += step) into[row - from] = value + change;
      else for (let row = start; row < end; row++, value += step) into[row - from] = change[value]!;
      this.at = at;
    }
  }
}
