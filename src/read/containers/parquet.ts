import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import {
  type AsyncBuffer,
  type FileMetaData,
  parquetMetadataAsync,
  parquetReadObjects,
  parquetSchema,
} from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { AuditError } from "../../rollout/errors.js";
import { type Selection, selectionOf } from "../../rollout/selection.js";
import type { JsonObject } from "../../rollout/values.js";
import { MAX_DOCUMENT_BYTES } from "../json/limits.js";
import type { RecordSink } from "../json/reader.js";
import { damaged } from "./compression.js";
import { type Container, SAMPLE_SIZE } from "./container.js";

// Telling the format needs a large column's name, not its text.
const LARGEST_SAMPLED_COLUMN = 4 * 2 ** 20;

export async function openParquet(path: string): Promise<Container> {
  const descriptor = openSync(path, "r");
  try {
    const file = randomAccess(descriptor);
    return parquetContainer(file, await parquetMetadataAsync(file), () => closeSync(descriptor));
  } catch (error) {
    closeSync(descriptor);
    throw damaged("Parquet", error);
  }
}

function randomAccess(descriptor: number): AsyncBuffer {
  const byteLength = fstatSync(descriptor).size;
  const slice = (start: number, end = byteLength): ArrayBuffer => {
    if (start < 0 || end > byteLength) throw new RangeError("it points outside itself");
    const bytes = new Uint8Array(end - start);
    readSync(descriptor, bytes, 0, bytes.length, start);
    return bytes.buffer;
  };
  return { byteLength, slice };
}

function parquetContainer(file: AsyncBuffer, metadata: FileMetaData, close: () => void): Container {
  const names = parquetSchema(metadata).children.map(({ element }) => element.name);
  const sizeOf = (group: number, columns: string[]): number =>
    (metadata.row_groups[group]?.columns ?? [])
      .filter(({ meta_data }) => columns.includes(meta_data?.path_in_schema[0] ?? ""))
      .reduce((sum, { meta_data }) => sum + Number(meta_data?.total_uncompressed_size), 0);
  const readRows = async (columns: string[], rowStart: number, rowEnd: number): Promise<JsonObject[]> => {
    try {
      return await parquetReadObjects({ file, metadata, compressors, columns, rowStart, rowEnd });
    } catch (error) {
      throw damaged("Parquet", error);
    }
  };
  return {
    async sample(): Promise<unknown[]> {
      const isText = (name: string): boolean =>
        metadata.row_groups[0]?.columns.some(
          ({ meta_data }) => meta_data?.path_in_schema[0] === name && meta_data.type === "BYTE_ARRAY",
        ) ?? false;
      const large = names.filter((name) => isText(name) && sizeOf(0, [name]) > LARGEST_SAMPLED_COLUMN);
      const standIns = Object.fromEntries(large.map((name) => [name, null]));
      const count = Math.min(SAMPLE_SIZE, Number(metadata.num_rows));
      const rows = await readRows(
        names.filter((name) => !large.includes(name)),
        0,
        count,
      );
      return rows.map((row) => ({ ...standIns, ...(withoutBigInts(row) as JsonObject) }));
    },
    async each(selection: Selection, sink: RecordSink): Promise<number> {
      const columns = names.filter((name) => selectionOf(selection, name) !== false);
      let done = 0;
      for (const [group, { num_rows }] of metadata.row_groups.entries()) {
        if (sizeOf(group, columns) > MAX_DOCUMENT_BYTES) {
          throw new AuditError("a row group holds over 1 GiB in the columns needed. Write it with smaller row groups.");
        }
        const rows = await readRows(columns, done, done + Number(num_rows));
        if (rows.length !== Number(num_rows)) throw damaged("Parquet", "rows are missing");
        for (const row of rows) {
          sink.record(withoutBigInts(row), ++done);
          if (done % 4096 === 0) await sink.drain?.();
        }
      }
      return done;
    },
    close,
  };
}

/** As in JSON, an integer too large for a number becomes its digits. */
function withoutBigInts(value: unknown): unknown {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value;
  const holder = value as JsonObject;
  for (const key in holder) {
    const part = holder[key];
    if (typeof part === "bigint" || typeof part === "object") holder[key] = withoutBigInts(part);
  }
  return holder;
}
