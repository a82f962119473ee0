import { isUtf8 } from "node:buffer";
import { CompressionType, type DataType, setCompressionCodec, type Table, Type, tableFromIPC } from "@uwdata/flechette";
import { decompressZstd } from "hyparquet-compressors";
import { type Selection, selectionOf } from "../../rollout/selection.js";
import type { JsonObject } from "../../rollout/values.js";
import { messagesIn } from "./arrow-messages.js";
import type { Bytes } from "./bytes.js";
import { type Batch, type Column, handOver, integerValue, sampleOf, timestampText } from "./columns.js";
import { damaged } from "./compression.js";
import { type Container, SAMPLE_SIZE } from "./container.js";
import { decodeLz4Frame } from "./lz4.js";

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

function batchOf(table: Table, start: number, most: number, selection: Selection): Batch {
  const rows = Math.min(most, table.numRows - start);
  try {
    const columns = table.schema.fields.flatMap(({ name, type }, index): Column[] => {
      if (selectionOf(selection, name) === false) return [];
      const stored = table.getChildAt(index);
      if (stored.length !== table.numRows) throw new Error(`rows of ${name} are missing`);
      const [values, rowsNotUtf8]: [unknown[], number[]] = [[], []];
      const spoil = (): void => void rowsNotUtf8.push(values.length);
      while (values.length < rows) values.push(jsonValue(stored.at(start + values.length), type, spoil));
      return [{ name, values, rowsNotUtf8 }];
    });
    return { rows, columns };
  } catch (error) {
    throw damaged("Arrow", error);
  }
}

async function* tablesIn(bytes: Bytes): AsyncGenerator<Table> {
  const schemaAndDictionaries: Uint8Array[] = [];
  try {
    for await (const message of messagesIn(bytes)) {
      if (message.hasRows) yield tableFromIPC([...schemaAndDictionaries, message.bytes], AS_STORED);
      else schemaAndDictionaries.push(message.bytes);
    }
  } catch (error) {
    throw damaged("Arrow", error);
  }
}

export function openArrow(bytes: Bytes): Container {
  const tables = tablesIn(bytes);
  /** Read for the sample, and not yet handed over. */
  const ahead: Table[] = [];
  const next = async (): Promise<Table | undefined> => (await tables.next()).value;
  return {
    async sample(): Promise<unknown[]> {
      const records: unknown[] = [];
      for (let at = 0; records.length < SAMPLE_SIZE; at++) {
        const table = ahead[at] ?? (await next());
        if (!table) break;
        ahead[at] = table;
        records.push(...sampleOf(batchOf(table, 0, SAMPLE_SIZE - records.length, true)));
      }
      return records;
    },
    async each(selection, sink): Promise<number> {
      let rows = 0;
      for (;;) {
        const table = ahead.shift() ?? (await next());
        if (!table) return rows;
        for (let start = 0; start < table.numRows; start += BATCH_ROWS)
          rows = await handOver(batchOf(table, start, BATCH_ROWS, selection), rows, selection, sink);
      }
    },
    close: () => {},
  };
}
