import type { TextsData } from "./texts.js";

export type Values = Float64Array | Int32Array | Uint8Array;

/** A column as plain data, which can pass between threads. `values` is empty if no row has a value. */
export interface ColumnData {
  readonly values: Values;
  /** What the values are the numbers of. Interned texts have one number each. */
  readonly texts?: TextsData & { readonly isInterned: boolean };
  /** For a list: the items of all rows. Each value then says where its row's items end. */
  readonly items?: TableData;
}

export interface TableData {
  readonly rows: number;
  readonly columns: Readonly<Record<string, ColumnData>>;
}

type ArrayKind<Kind> = { new (buffer: SharedArrayBuffer): Kind; readonly BYTES_PER_ELEMENT: number };

/** Zeros, in memory that other threads can read without a copy. */
export function sharedArray<Kind>(kind: ArrayKind<Kind>, length: number): Kind {
  return new kind(new SharedArrayBuffer(length * kind.BYTES_PER_ELEMENT));
}

/** As a table is that several threads have read. */
export function isShared({ columns }: TableData): boolean {
  return Object.values(columns).every(
    ({ values }) => values.length === 0 || values.buffer instanceof SharedArrayBuffer,
  );
}

/** Shared room for `length` values of the same kind, all absent: NaN among numbers, otherwise 0. */
export function blankLike<Kind extends Values>(values: Kind, length: number): Kind {
  const blank = sharedArray(values.constructor as unknown as ArrayKind<Kind>, length);
  if (blank instanceof Float64Array) blank.fill(Number.NaN);
  return blank;
}

/** A copy of a plain column, in which each key of `lenders` has the value of another row. */
export function withBorrowed(column: ColumnData, lenders: ReadonlyMap<number, number>, rows: number): ColumnData {
  if (lenders.size === 0 || column.values.length === 0) return column;
  const values = blankLike(column.values, rows);
  values.set(column.values);
  for (const [row, lender] of lenders) values[row] = values[lender]!;
  return { ...column, values };
}

function ownBuffersOf({ values, texts }: ColumnData): ArrayBuffer[] {
  return [values, ...(texts ? [texts.bytes, texts.ends, texts.hashes] : [])].map(({ buffer }) => buffer as ArrayBuffer);
}

/** The buffers that move to another thread with the table. */
export function buffersOf({ columns }: TableData): ArrayBuffer[] {
  return Object.values(columns).flatMap((column) => [
    ...ownBuffersOf(column),
    ...(column.items ? buffersOf(column.items) : []),
  ]);
}

/** Frees their memory at once, by sending it nowhere. The collector would leave it until long after a join. */
export function discard(columns: readonly ColumnData[]): void {
  const { port1 } = new MessageChannel();
  port1.close();
  port1.postMessage(undefined, columns.flatMap(ownBuffersOf));
}
