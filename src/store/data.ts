/// <reference lib="es2024.sharedmemory" />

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

type ArrayKind<Kind> = {
  new (buffer: SharedArrayBuffer, offset?: number, length?: number): Kind;
  readonly BYTES_PER_ELEMENT: number;
};

/** Zeros, in memory that other threads can read without a copy. */
export function sharedArray<Kind>(kind: ArrayKind<Kind>, length: number): Kind {
  return new kind(new SharedArrayBuffer(length * kind.BYTES_PER_ELEMENT));
}

/** Below this a buffer is copied to grow, which spares a small run the system calls. */
const SMALLEST_GROWABLE_BYTES = 2 ** 16;
/** A growable buffer reserves addresses, but no memory, for this many times its first size. */
const RESERVE = 4096;
const LARGEST_RESERVE_BYTES = 2 ** 32;

/**
 * At least `length` values in shared memory, of which the first are these. A large array grows in place,
 * since the page faults of a copy are slow.
 */
export function grown<Kind extends Values | Uint32Array>(values: Kind, length: number): Kind {
  const kind = values.constructor as ArrayKind<Kind>;
  const { buffer } = values;
  const room = length + Math.ceil(length / 2) + 256;
  const bytes = room * kind.BYTES_PER_ELEMENT;
  if (buffer instanceof SharedArrayBuffer && bytes <= buffer.maxByteLength) {
    if (bytes > buffer.byteLength) buffer.grow(bytes);
    // With its length left out, a view would follow the buffer's, and be slower.
    return new kind(buffer, 0, room);
  }
  const maxByteLength = Math.max(bytes, Math.min(RESERVE * bytes, LARGEST_RESERVE_BYTES));
  const options = bytes < SMALLEST_GROWABLE_BYTES ? {} : { maxByteLength };
  const larger = new kind(new SharedArrayBuffer(bytes, options), 0, room);
  larger.set(values);
  return larger;
}

/** Exactly `length` values, of which the first are these. */
export function withLength<Kind extends Values>(values: Kind, length: number): Kind {
  return (values.length < length ? grown(values, length) : values).subarray(0, length) as Kind;
}

/** A copy of a plain column, in which each key of `lenders` has the value of another row. */
export function withBorrowed(column: ColumnData, lenders: ReadonlyMap<number, number>, rows: number): ColumnData {
  if (lenders.size === 0 || column.values.length === 0) return column;
  const values = sharedArray(column.values.constructor as ArrayKind<Values>, rows);
  values.set(column.values);
  for (const [row, lender] of lenders) values[row] = values[lender]!;
  return { ...column, values };
}
