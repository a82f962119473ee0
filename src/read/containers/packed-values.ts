import type { Batch } from "./columns.js";

/** A column as a few large buffers. Between threads, an array of values would be cloned one value at a time. */
export interface PackedValues {
  readonly kinds: Uint8Array;
  /** A number itself, or the length of a text. */
  readonly numbers: Float64Array;
  readonly text: string;
  readonly others: unknown[];
}

export interface PackedBatch extends Batch<PackedValues> {
  /** Only of a sample that has all the rows of a small file: the columns that it gives as null. */
  readonly wholeExcept?: readonly string[] | undefined;
}

const [REPEAT, NUMBER, BOOLEAN, TEXT, OTHER] = [0, 1, 2, 3, 4] as const;
/** A slice keeps the string that it was cut from in memory, so long texts are not joined. */
const LONGEST_JOINED = 128;

export function packed(count: number, valueAt: (row: number) => unknown): PackedValues {
  const [kinds, numbers] = [new Uint8Array(count), new Float64Array(count)];
  const [texts, others]: [string[], unknown[]] = [[], []];
  let previous: unknown;
  for (let row = 0; row < count; row++) {
    const value = valueAt(row);
    if (typeof value === "number" || typeof value === "boolean") {
      kinds[row] = typeof value === "number" ? NUMBER : BOOLEAN;
      numbers[row] = Number(value);
    } else if (value === previous) kinds[row] = REPEAT;
    else if (typeof value === "string" && value.length <= LONGEST_JOINED) {
      kinds[row] = TEXT;
      numbers[row] = value.length;
      texts.push(value);
    } else {
      kinds[row] = OTHER;
      others.push(value);
    }
    previous = value;
  }
  return { kinds, numbers, text: texts.join(""), others };
}

function unpacked({ kinds, numbers, text, others }: PackedValues): unknown[] {
  const values: unknown[] = new Array(kinds.length);
  let [textStart, nextOther] = [0, 0];
  for (let row = 0; row < kinds.length; row++) {
    const kind = kinds[row];
    if (kind === NUMBER) values[row] = numbers[row];
    else if (kind === BOOLEAN) values[row] = numbers[row] === 1;
    else if (kind === REPEAT) values[row] = values[row - 1];
    else if (kind === OTHER) values[row] = others[nextOther++];
    else {
      values[row] = text.slice(textStart, textStart + numbers[row]!);
      textStart += numbers[row]!;
    }
  }
  return values;
}

export function unpackedBatch({ rows, columns }: PackedBatch): Batch {
  return { rows, columns: columns.map((column) => ({ ...column, values: unpacked(column.values) })) };
}
