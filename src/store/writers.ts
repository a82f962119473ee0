import { type ColumnData, grown, type TableData, type Values, withLength } from "./data.js";
import { RunWriter } from "./runs.js";
import type { ColumnWriter } from "./table.js";
import { Texts } from "./texts.js";

// Each kind of array has a class of its own, so that V8 sees one type at each store.

/** Exactly `rows` values, unless there is none. */
function cutTo<Kind extends Values>(values: Kind, rows: number): Kind {
  return values.length === 0 ? values : withLength(values, rows);
}

export class NumberWriter implements ColumnWriter {
  private values = new Float64Array();
  private length = 0;

  put(row: number, value: number | undefined): void {
    if (value === undefined || Number.isNaN(value)) return;
    if (row >= this.values.length) this.values = grown(this.values, row + 1);
    for (let skipped = this.length; skipped < row; skipped++) this.values[skipped] = Number.NaN;
    this.values[row] = value;
    this.length = row + 1;
  }

  data(rows: number): ColumnData {
    return { values: cutTo(this.values, rows).fill(Number.NaN, this.length) };
  }
}

export class CountWriter implements ColumnWriter {
  private values = new Int32Array();

  put(row: number, count: number): void {
    if (count === 0) return;
    if (row >= this.values.length) this.values = grown(this.values, row + 1);
    this.values[row] = count;
  }

  data(rows: number): ColumnData {
    return { values: cutTo(this.values, rows) };
  }
}

class ByteWriter implements ColumnWriter {
  private values = new Uint8Array();

  protected putByte(row: number, byte: number): void {
    if (row >= this.values.length) this.values = grown(this.values, row + 1);
    this.values[row] = byte;
  }

  data(rows: number): ColumnData {
    return { values: cutTo(this.values, rows) };
  }
}

export class FlagWriter extends ByteWriter {
  put(row: number, isSet: boolean | undefined): void {
    if (isSet) this.putByte(row, 1);
  }
}

export class ChoiceWriter<Choice> extends ByteWriter {
  private readonly choices: readonly Choice[];

  constructor(choices: readonly Choice[]) {
    super();
    this.choices = choices;
  }

  put(row: number, choice: Choice): void {
    const { choices } = this;
    let code = choices.length - 1;
    while (code > 0 && choices[code] !== choice) code--;
    if (code > 0) this.putByte(row, code);
  }
}

/** For the choices none, false and true, which V8 would compare slowly as values of mixed types. */
export class TruthWriter extends ByteWriter {
  put(row: number, truth: boolean | null | undefined): void {
    if (typeof truth === "boolean") this.putByte(row, truth ? 2 : 1);
  }
}

export class IdWriter implements ColumnWriter {
  private readonly numbers = new RunWriter();
  private readonly texts = new Texts();

  put(row: number, text: string): void {
    if (text !== "") this.numbers.put(row, this.texts.append(text));
  }

  data(): ColumnData {
    return { ...this.numbers.data(), texts: { ...this.texts.data(), isInterned: false } };
  }
}

export class LabelWriter implements ColumnWriter {
  private readonly numbers = new RunWriter();
  private readonly texts = new Texts();
  private lastText = "";
  private lastNumber = 0;

  put(row: number, text: string): void {
    if (text !== this.lastText) {
      this.lastText = text;
      this.lastNumber = this.texts.appendUnlessRecent(text);
    }
    if (this.lastNumber !== 0) this.numbers.put(row, this.lastNumber);
  }

  data(): ColumnData {
    return { ...this.numbers.data(), texts: { ...this.texts.data(), isInterned: true } };
  }
}

export class NameWriter implements ColumnWriter {
  private readonly numbers = new RunWriter();
  private readonly texts = new Texts();
  private readonly known = new Map([["", 0]]);
  private readonly names = [""];
  /** For each name, the one that followed it last time: names mostly come in the same order. */
  private readonly successors = [0];
  private last = 0;

  put(row: number, name: string): void {
    const expected = this.successors[this.last]!;
    this.last = this.names[expected] === name ? expected : this.lookUp(name);
    if (this.last !== 0) this.numbers.put(row, this.last);
  }

  data(): ColumnData {
    return { ...this.numbers.data(), texts: { ...this.texts.data(), isInterned: true } };
  }

  private lookUp(name: string): number {
    let number = this.known.get(name);
    if (number === undefined) {
      number = this.texts.append(name);
      this.known.set(name, number);
      this.names.push(name);
      this.successors.push(0);
    }
    this.successors[this.last] = number;
    return number;
  }
}

interface ItemTable<Items> {
  rows: number;
  readonly columns: Items;
  part(): TableData;
}

export class ListWriter<Items> implements ColumnWriter {
  readonly items: Items;
  private readonly table: ItemTable<Items>;
  private readonly lengths = new RunWriter();
  /** The row that got the last item, and its first item. */
  private row = -1;
  private firstItem = 0;

  constructor(table: ItemTable<Items>) {
    this.table = table;
    this.items = table.columns;
  }

  /** Gives the row one more item, and returns the item's row in `items`. */
  add(row: number): number {
    if (row !== this.row) this.moveTo(row);
    return this.table.rows++;
  }

  data(rows: number): ColumnData {
    this.moveTo(rows);
    return { ...this.lengths.data(), items: this.table.part() };
  }

  private moveTo(row: number): void {
    const items = this.table.rows;
    if (items > this.firstItem) this.lengths.put(this.row, items - this.firstItem);
    this.row = row;
    this.firstItem = items;
  }
}
