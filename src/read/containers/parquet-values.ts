import { isUtf8 } from "node:buffer";
import { type AsyncBuffer, type DecodedArray, type FileMetaData, flatten, parquetRead } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import type { JsonObject } from "../../rollout/values.js";
import { integerValue, timestampText } from "./columns.js";

const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

const TIMESTAMPS = {
  timestampFromMilliseconds: (count: bigint) => timestampText(count * 1_000_000n),
  timestampFromMicroseconds: (count: bigint) => timestampText(count * 1000n),
  timestampFromNanoseconds: timestampText,
};

export interface ColumnValues {
  valueAt(row: number): unknown;
  /** The rows with bytes that are not UTF-8. In their values, U+FFFD stands for those. */
  readonly rowsNotUtf8: number[];
}

/** The first `count` values of the one column that `metadata` describes, as JSON would hold them. */
export async function decodeColumn(file: AsyncBuffer, metadata: FileMetaData, count: number): Promise<ColumnValues> {
  const spoilt = new Set<string>();
  const stringFromBytes = (bytes: Uint8Array | undefined): string | undefined => {
    const text = bytes && utf8.decode(bytes);
    if (text?.includes("\ufffd") && !isUtf8(bytes!)) spoilt.add(text);
    return text;
  };
  const pages: DecodedArray[] = [];
  const column = metadata.schema[1]!;
  // hyparquet would round a long whole decimal, such as an id, to a number.
  const isWholeDecimal = column.converted_type === "DECIMAL" && !column.scale && column.type !== "BYTE_ARRAY";
  const asStored = { ...column, converted_type: undefined, logical_type: undefined };
  await parquetRead({
    file,
    metadata: isWholeDecimal ? { ...metadata, schema: metadata.schema.with(1, asStored) } : metadata,
    compressors,
    parsers: { ...TIMESTAMPS, stringFromBytes },
    rowEnd: count,
    onChunk: ({ columnData }) => pages.push(columnData),
  });
  const stored = flatten(pages);
  if (stored.length < count) throw new Error(`rows of ${column.name} are missing`);
  const valueAt = (row: number): unknown => withoutBigInts(isWholeDecimal ? integerOf(stored[row]) : stored[row]);
  const isSpoilt = (value: unknown): boolean =>
    typeof value === "object" ? Object.values(value ?? {}).some(isSpoilt) : spoilt.has(value as string);
  const rowsNotUtf8: number[] = [];
  if (spoilt.size > 0) for (let row = 0; row < count; row++) if (isSpoilt(stored[row])) rowsNotUtf8.push(row);
  return { valueAt, rowsNotUtf8 };
}

/** Wide decimals are stored as big-endian bytes, in two's complement. */
function integerOf(stored: unknown): unknown {
  if (!(stored instanceof Uint8Array)) return stored;
  return BigInt.asIntN(8 * stored.length, BigInt(`0x0${Buffer.from(stored).toString("hex")}`));
}

function withoutBigInts(value: unknown): unknown {
  if (typeof value === "bigint") return integerValue(value);
  if (typeof value !== "object" || value === null) return value;
  // A view would take its whole page along to the other thread.
  if (value instanceof Uint8Array) return new Uint8Array(value);
  const holder = value as JsonObject;
  for (const key in holder) {
    const part = holder[key];
    if (typeof part === "bigint" || typeof part === "object") holder[key] = withoutBigInts(part);
  }
  return holder;
}
