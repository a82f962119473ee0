import type { ColumnData, TableData } from "./data.js";

/** Takes values in rising order of rows, and may skip rows. It uses no memory until it has a value. */
export interface ColumnWriter {
  data(rows: number): ColumnData;
}

/** How a column is written, and how it is read back. */
export interface Column<Writer extends ColumnWriter = ColumnWriter, Reader = unknown> {
  open(): Writer;
  read(data: ColumnData): Reader;
}

export type Columns = Readonly<Record<string, Column>>;
export type Writers<Declared extends Columns> = {
  readonly [Name in keyof Declared]: ReturnType<Declared[Name]["open"]>;
};
export type Readers<Declared extends Columns> = {
  readonly [Name in keyof Declared]: ReturnType<Declared[Name]["read"]>;
};

function mapColumns<From, To>(
  columns: Readonly<Record<string, From>>,
  change: (column: From, name: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, change(column, name)]));
}

export function readersOf<Declared extends Columns>(columns: Declared, table: TableData): Readers<Declared> {
  return mapColumns(columns, (column, name) => column.read(table.columns[name]!)) as Readers<Declared>;
}

/** A writer for each of the declared columns. Whoever writes a row takes its number from `rows`. */
export class TableWriter<Declared extends Columns> {
  rows = 0;
  readonly columns: Writers<Declared>;

  constructor(declared: Declared) {
    this.columns = mapColumns(declared, (column) => column.open()) as Writers<Declared>;
  }

  /** Ends the writing. What it returns can be read only once it has been joined. */
  part(): TableData {
    return {
      rows: this.rows,
      columns: mapColumns<ColumnWriter, ColumnData>(this.columns, (own) => own.data(this.rows)),
    };
  }
}
