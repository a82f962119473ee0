import { isUtf8 } from "node:buffer";
import { CompressionType, type DataType, setCompressionCodec, type Table, Type, tableFromIPC } from "@uwdata/flechette";
import { decompressZstd } from "hyparquet-compressors";
import { type Selection, selectionOf } from "../../rollout/selection.js";
import type { JsonObject } from "../../rollout/values.js";
import { type Allow, type Column, integerValue, SPARE_MILLISECONDS, timestampText } from "./columns.js";
import { SAMPLE_SIZE } from "./container.js";
import { decodeLz4Frame } from "./lz4.js";
import { type PackedBatch, type PackedValues, packed } from "./packed-values.js";

export interface ArrowJob {
  readonly kind: "Arrow";
  readonly messages: Uint8Array[];
  /** A sample is the first rows of every column. */
  readonly selection: Selection | "sample";
}

const AS_STORED = { useBigInt: true, useBigIntTimestamp: true, useDecimalInt: true };
const NANOSECONDS_PER_UNIT = [1_000_000_000n, 1_000_000n, 1000n, 1n];
const BATCH_ROWS = 1024;

const encode = (): never => {
  throw new Error("Arrow files are only read");
};
setCompressionCodec(CompressionType.LZ4_FRAME, { decode: decodeLz4Frame, encode });
// The copy is aligned, as typed arrays must be.
setCompressionCodec(CompressionType.ZSTD, { decode: (bytes) => new Uint8Array(decompressZstd(bytes)), encode });

/** The value as Parquet would give it. `spoil` is called for bytes that are not UTF-8. */
function jsonValue(value: unknown, type: DataType, spoil: () => void): unknown {
  if (value === null) return null;
  switch (type.typeId) {
    case Type.Dictionary:
      return jsonValue(value, type.dictionary, spoil);
    case Type.Timestamp:
      return timestampText((value as bigint) * NANOSECONDS_PER_UNIT[type.unit]!);
    case Type.Decimal:
      return type.scale === 0 ? integerValue(BigInt(value as bigint)) : Number(value) / 10 ** type.scale;
    case Type.Struct:
      return Object.fromEntries(
        type.children.map((child) => [child.name, jsonValue((value as JsonObject)[child.name], child.type, spoil)]),
      );
    case Type.Map: {
      const { children } = type.children[0].type as Extract<DataType, { typeId: typeof Type.Struct }>;
      const entries = value as [unknown, unknown][];
      return Object.fromEntries(entries.map(([key, part]) => [key, jsonValue(part, children[1]!.type, spoil)]));
    }
    case Type.List:
    case Type.LargeList:
    case Type.ListView:
    case Type.LargeListView:
    case Type.FixedSizeList:
      return Array.from(value as unknown[], (item) => jsonValue(item, type.children[0].type, spoil));
    default:
      if (!(value instanceof Uint8Array)) return typeof value === "bigint" ? integerValue(value) : value;
      if (!isUtf8(value)) spoil();
      return Buffer.from(value).toString();
  }
}

function batchOf(table: Table, start: number, rows: number, selection: Selection): PackedBatch {
  const columns = table.schema.fields.flatMap(({ name, type }, index): Column<PackedValues>[] => {
    if (selectionOf(selection, name) === false) return [];
    const stored = table.getChildAt(index);
    if (stored.length !== table.numRows) throw new Error(`rows of ${name} are missing`);
    const rowsNotUtf8: number[] = [];
    const values = packed(rows, (row) => jsonValue(stored.at(start + row), type, () => rowsNotUtf8.push(row)));
    return [{ name, values, rowsNotUtf8 }];
  });
  return { rows, columns };
}

export function* arrowBatches({ messages, selection }: ArrowJob, allow: Allow): Generator<PackedBatch> {
  // Compressed bytes can stand for many times as many.
  allow(SPARE_MILLISECONDS + messages.reduce((size, { length }) => size + length, 0) / 100);
  const table = tableFromIPC(messages, AS_STORED);
  const count = selection === "sample" ? Math.min(SAMPLE_SIZE, table.numRows) : table.numRows;
  for (let start = 0; start < count; start += BATCH_ROWS)
    yield batchOf(table, start, Math.min(BATCH_ROWS, count - start), selection === "sample" || selection);
}
