import type { Column, Table } from "./table.js";
import type { Texts } from "./texts.js";

/** Writes a column of interned texts, which exists only once some row has one. */
export class LabelWriter {
  private readonly table: Table;
  private readonly name: string;
  private readonly dictionary: string;
  private readonly texts: Texts;
  private column: Column<Int32Array> | undefined;
  private lastText = "";
  private lastNumber = 0;

  constructor(table: Table, name: string, dictionary = name) {
    this.table = table;
    this.name = name;
    this.dictionary = dictionary;
    this.texts = table.texts(dictionary);
  }

  write(row: number, text: string): void {
    if (text.length === 0) return;
    if (text !== this.lastText) {
      this.lastText = text;
      this.lastNumber = this.texts.intern(text);
    }
    this.column ??= this.table.column(this.name, Int32Array, { labels: this.dictionary });
    this.column.values[row] = this.lastNumber;
  }
}

/** Writes a column of numbers, which exists only once some row has one that is not 0. */
export class NumberWriter {
  private readonly table: Table;
  private readonly name: string;
  private column: Column<Float64Array> | undefined;

  constructor(table: Table, name: string) {
    this.table = table;
    this.name = name;
  }

  write(row: number, value: number): void {
    if (value === 0) return;
    this.column ??= this.table.column(this.name, Float64Array);
    this.column.values[row] = value;
  }
}
