import type { ColumnData } from "./data.js";
import { Texts } from "./texts.js";

// A reader's typed array has a value for each row, or is empty if no row has one.

export class Numbers {
  /** Some row has a value. */
  readonly exists: boolean;
  readonly values: Float64Array;

  constructor({ values }: ColumnData) {
    this.values = values as Float64Array;
    this.exists = values.length > 0;
  }

  /** NaN where there is none. */
  at(row: number): number {
    return row < this.values.length ? this.values[row]! : Number.NaN;
  }

  has(row: number): boolean {
    return !Number.isNaN(this.at(row));
  }

  get(row: number): number | undefined {
    return this.has(row) ? this.at(row) : undefined;
  }
}

/** Whole numbers, 0 where there is none. */
export class Counts {
  readonly exists: boolean;
  readonly values: Int32Array;

  constructor({ values }: ColumnData) {
    this.values = values as Int32Array;
    this.exists = values.length > 0;
  }

  at(row: number): number {
    return row < this.values.length ? this.values[row]! : 0;
  }
}

/** One of a few values. The first is that of a row which was not written. */
export class Choices<Choice> {
  /** Some row has another value than the first. */
  readonly exists: boolean;
  readonly values: Uint8Array;
  private readonly choices: readonly Choice[];

  constructor({ values }: ColumnData, choices: readonly Choice[]) {
    this.values = values as Uint8Array;
    this.exists = values.length > 0;
    this.choices = choices;
  }

  /** What stands for the choice in `values`. */
  codeOf(choice: Choice): number {
    return this.choices.indexOf(choice);
  }

  at(row: number): Choice {
    return this.choices[row < this.values.length ? this.values[row]! : 0]!;
  }
}

/** Texts, "" where there is none. Their numbers depend on threads, so no result may depend on their order. */
export class Labels {
  readonly exists: boolean;
  readonly texts: Texts;
  readonly numbers: Counts;
  /** The number of each row's text. */
  readonly values: Int32Array;

  constructor(data: ColumnData) {
    this.numbers = new Counts(data);
    this.values = this.numbers.values;
    this.exists = this.numbers.exists;
    this.texts = Texts.of(data.texts!);
  }

  at(row: number): string {
    return this.texts.at(this.numbers.at(row));
  }

  /** Below `texts.count`; 0 for "". */
  numberAt(row: number): number {
    return this.numbers.at(row);
  }
}

/** Several items for each row: the rows of `items` from `start` up to `end`. */
export class Lists<Items> {
  readonly exists: boolean;
  readonly items: Items;
  readonly ends: Int32Array;

  constructor({ values }: ColumnData, items: Items) {
    this.ends = values as Int32Array;
    this.exists = values.length > 0;
    this.items = items;
  }

  start(row: number): number {
    return this.end(row - 1);
  }

  end(row: number): number {
    return row < 0 || row >= this.ends.length ? 0 : this.ends[row]!;
  }

  map<Result>(row: number, read: (item: number, items: Items) => Result): Result[] {
    const results: Result[] = [];
    for (let item = this.start(row), end = this.end(row); item < end; item++) results.push(read(item, this.items));
    return results;
  }
}
