export type Values = Float64Array | Int32Array | Uint8Array;

export interface TextsData {
  readonly count: number;
  readonly bytes: Uint8Array;
  readonly ends: Uint32Array;
  readonly hashes: Int32Array;
}

/** A column as plain data, which can pass between threads. `values` is empty if no row has a value. */
export interface ColumnData {
  readonly values: Values;
  /** Before the join, some writers give these in place of `values`. A list's are its lengths. */
  readonly runs?: Int32Array;
  /** What the values are the numbers of. Interned texts get one number each in the join. */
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

const MOST_SPARE_BYTES = 2 ** 28;

/** A copy with room for at least `needed` values. Room that is never written costs no memory, so it is generous. */
export function grown<Kind extends Values | Uint32Array>(values: Kind, needed: number): Kind {
  const spare = Math.min(15 * needed + 256, Math.max(needed / 2, MOST_SPARE_BYTES / values.BYTES_PER_ELEMENT));
  const larger = new (values.constructor as new (length: number) => Kind)(Math.ceil(needed + spare));
  larger.set(values);
  return larger;
}

/** As a table is that several threads have read. */
export function isShared({ columns }: TableData): boolean {
  return Object.values(columns).every(
    ({ values }) => values.length === 0 || values.buffer instanceof SharedArrayBuffer,
  );
}

export function sharedLike<Kind extends Values>(values: Kind, length: number): Kind {
  return sharedArray(values.constructor as unknown as ArrayKind<Kind>, length);
}

/** A copy of a plain column, in which each key of `lenders` has the value of another row. */
export function withBorrowed(column: ColumnData, lenders: ReadonlyMap<number, number>, rows: number): ColumnData {
  if (lenders.size === 0 || column.values.length === 0) return column;
  const values = sharedLike(column.values, rows);
  values.set(column.values);
  for (const [row, lender] of lenders) values[row] = values[lender]!;
  return { ...column, values };
}

function ownBuffersOf({ values, runs, texts }: ColumnData): ArrayBuffer[] {
  return [runs ?? values, ...(texts ? [texts.bytes, texts.ends, texts.hashes] : [])].map(
    ({ buffer }) => buffer as ArrayBuffer,
  );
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
