import { Texts, type TextsData } from "./texts.js";

type Values = Float64Array | Int32Array | Uint16Array | Uint8Array;
type ValuesType<Kind extends Values> = new (length: number) => Kind;

/** `values` is replaced when the table grows, so hold on to the column, not to the array. */
export interface Column<Kind extends Values> {
  values: Kind;
}

/** What the numbers of a column point to, which decides how they change when tables are joined. */
type Target = { readonly labels: string } | { readonly texts: string } | { readonly rowsOf: string };

export interface TableData {
  readonly rows: number;
  readonly columns: Map<string, Column<Values>>;
  readonly targets: Map<string, Target>;
  readonly texts: Map<string, TextsData>;
  readonly children: Map<string, TableData>;
}

/** Rows `from` up to `to` of one of the tables being joined; part 0 is the table that takes in the others. */
export interface Segment {
  readonly part: number;
  readonly from: number;
  readonly to: number;
}

function existing<Value>(map: Map<string, Value>, name: string, create: () => Value): Value {
  if (!map.has(name)) map.set(name, create());
  return map.get(name)!;
}

/** Columns of numbers, created on first use and 0 until set. Each thread fills one, and they are joined. */
export class Table {
  rows = 0;
  private capacity = 1024;
  private readonly columns = new Map<string, Column<Values>>();
  private readonly targets = new Map<string, Target>();
  private readonly dictionaries = new Map<string, Texts>();
  private readonly children = new Map<string, Table>();
  private zeros: ArrayBuffer | undefined;

  addRow(): number {
    if (this.rows === this.capacity) this.reserve(4 * this.capacity);
    return this.rows++;
  }

  column<Kind extends Values>(name: string, Type: ValuesType<Kind>, target?: Target): Column<Kind> {
    if (target) this.targets.set(name, target);
    return existing(this.columns, name, () => ({ values: new Type(this.capacity) })) as Column<Kind>;
  }

  has(name: string): boolean {
    return this.columns.has(name);
  }

  /** For a finished table. Columns that were never written share one array of zeros, which must stay so. */
  read<Kind extends Values>(name: string, Type: new (buffer: ArrayBuffer) => Kind): Kind {
    this.zeros ??= new ArrayBuffer(8 * this.rows);
    return (this.columns.get(name)?.values as Kind | undefined) ?? new Type(this.zeros);
  }

  namesUnder(prefix: string): string[] {
    return [...this.columns.keys()].filter((name) => name.startsWith(prefix)).map((name) => name.slice(prefix.length));
  }

  texts(name: string): Texts {
    return existing(this.dictionaries, name, () => new Texts());
  }

  /** A table of its own for what a row has several of. */
  child(name: string): Table {
    return existing(this.children, name, () => new Table());
  }

  /** Makes room for `factor` times the rows so far, which spares the copies of growing step by step. */
  expect(factor: number): void {
    this.reserve(Math.min(2 ** 26, Math.ceil(this.rows * factor)));
    for (const texts of this.dictionaries.values()) texts.expect(factor);
    for (const child of this.children.values()) child.expect(factor);
  }

  data(): TableData {
    const dataOf = <Data>(map: Map<string, { data(): Data }>): Map<string, Data> =>
      new Map([...map].map(([name, part]) => [name, part.data()]));
    return {
      rows: this.rows,
      columns: this.columns,
      targets: this.targets,
      texts: dataOf(this.dictionaries),
      children: dataOf(this.children),
    };
  }

  /** Takes in other tables, and leaves all rows in the order of `segments`. */
  join(others: readonly TableData[], segments: readonly Segment[]): void {
    const rows = segments.reduce((sum, { from, to }) => sum + to - from, 0);
    this.reserve(rows);
    for (const other of others) this.adopt(other);
    for (const [name, { values }] of this.columns) {
      let end = rows;
      // From the back, this table's own rows only ever move into room that is already vacated.
      for (const { part, from, to } of segments.toReversed()) {
        const start = end - (to - from);
        const source = part === 0 ? values : others[part - 1]!.columns.get(name)?.values;
        if (!source) values.fill(0, start, end);
        else if (part !== 0) values.set(source.subarray(from, to), start);
        else if (start !== from) values.copyWithin(start, from, to);
        end = start;
      }
    }
    this.rows = rows;
  }

  /** Takes over what another table's columns point to, and renumbers those columns in place. */
  private adopt(other: TableData): void {
    const renumberings = new Map<string, Int32Array>();
    for (const [name, { values }] of other.columns) {
      const target = other.targets.get(name);
      this.column(name, values.constructor as ValuesType<Values>, target);
      if (!target) continue;
      const pointers = values.subarray(0, other.rows) as Int32Array;
      if ("labels" in target) {
        const numbers = existing(renumberings, target.labels, () =>
          this.texts(target.labels).internAll(other.texts.get(target.labels)!),
        );
        renumber(pointers, numbers);
      } else if ("texts" in target)
        shift(pointers, this.texts(target.texts).appendAll(other.texts.get(target.texts)!), 1);
      else shift(pointers, this.child(target.rowsOf).rows);
    }
    for (const [name, data] of other.children) {
      const child = this.child(name);
      child.join(
        [data],
        [
          { part: 0, from: 0, to: child.rows },
          { part: 1, from: 0, to: data.rows },
        ],
      );
    }
  }

  private reserve(capacity: number): void {
    if (capacity <= this.capacity) return;
    for (const column of this.columns.values()) {
      const larger = new (column.values.constructor as ValuesType<Values>)(capacity);
      larger.set(column.values.subarray(0, this.rows));
      column.values = larger;
    }
    this.capacity = capacity;
  }
}

function renumber(values: Int32Array, numbers: Int32Array): void {
  for (let row = 0; row < values.length; row++) values[row] = numbers[values[row]!]!;
}

/** Adds to the values that are at least `least`. */
export function shift(values: Int32Array, amount: number, least = 0): void {
  for (let row = 0; row < values.length; row++) if (values[row]! >= least) values[row]! += amount;
}

/** The buffers that move to another thread with the table. */
export function buffersOf({ columns, texts, children }: TableData): ArrayBuffer[] {
  const arrays = [
    ...[...columns.values()].map(({ values }) => values),
    ...[...texts.values()].flatMap(({ bytes, ends, hashes }) => [bytes, ends, hashes]),
  ];
  return [...arrays.map(({ buffer }) => buffer as ArrayBuffer), ...[...children.values()].flatMap(buffersOf)];
}
