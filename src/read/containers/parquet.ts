import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { type ColumnMetaData, type FileMetaData, parquetMetadata, parquetSchema, type RowGroup } from "hyparquet";
import { AuditError } from "../../rollout/errors.js";
import { type Selection, selectionOf } from "../../rollout/selection.js";
import type { JsonObject } from "../../rollout/values.js";
import { MAX_DOCUMENT_BYTES } from "../json/limits.js";
import type { RecordSink } from "../json/reader.js";
import { objectBuilder } from "../object-literal.js";
import { damaged } from "./compression.js";
import { type Container, SAMPLE_SIZE } from "./container.js";
import { ParquetColumn, type ParquetFile } from "./parquet-columns.js";
import { pruned } from "./parquet-schema.js";
import { withinProcessorTime } from "./time-limit.js";

// Telling the format needs a large column's name, not its text, unless that could be our task.
const LARGEST_SAMPLED_COLUMN = 4 * 2 ** 20;
const LABELS = ["task", "group"];
const ROWS_BETWEEN_DRAINS = 4096;

export function openParquet(path: string, range: readonly [number, number] = [0, Infinity]): Container {
  const descriptor = openSync(path, "r");
  try {
    const file = randomAccess(descriptor);
    return parquetContainer(file, metadataOf(file), range, () => closeSync(descriptor));
  } catch (error) {
    closeSync(descriptor);
    throw damaged("Parquet", error);
  }
}

function randomAccess(descriptor: number): ParquetFile {
  const byteLength = fstatSync(descriptor).size;
  const slice = (start: number, end = byteLength): ArrayBuffer => {
    if (start < 0 || end > byteLength) throw new RangeError("it points outside itself");
    const bytes = new Uint8Array(end - start);
    readSync(descriptor, bytes, 0, bytes.length, start);
    return bytes.buffer;
  };
  return { byteLength, slice };
}

/** The file ends with its metadata, the length of that, and "PAR1". */
function metadataOf(file: ParquetFile): FileMetaData {
  const ending = Buffer.from(file.slice(file.byteLength - 8));
  if (ending.toString("latin1", 4) !== "PAR1") throw new Error("its footer is missing");
  const footer = file.slice(file.byteLength - 8 - ending.readUInt32LE());
  return withinProcessorTime(2000 + footer.byteLength / 1000, () => parquetMetadata(footer));
}

function sumOf(chunks: ColumnMetaData[], key: "total_uncompressed_size" | "num_values"): number {
  return chunks.reduce((sum, chunk) => sum + Math.max(0, Number(chunk[key])), 0);
}

function parquetContainer(
  file: ParquetFile,
  metadata: FileMetaData,
  [start, end]: readonly [number, number],
  close: () => void,
): Container {
  const schema = parquetSchema(metadata);
  const groups = metadata.row_groups.filter(({ num_rows }) => num_rows > 0);
  const isConsistent =
    groups.reduce((sum, { num_rows }) => sum + num_rows, 0n) === metadata.num_rows &&
    groups.every(
      (group) =>
        sumOf(
          group.columns.flatMap(({ meta_data }) => meta_data ?? []),
          "num_values",
        ) >= group.num_rows,
    );
  if (!isConsistent) throw new Error("its counts of rows disagree");

  const columnsIn = (selection: Selection): ParquetColumn[] =>
    schema.children.flatMap((column) => {
      const part = selectionOf(selection, column.element.name);
      return part === false ? [] : [new ParquetColumn(file, schema, pruned(column, part))];
    });

  return {
    async sample(): Promise<unknown[]> {
      const [group] = groups;
      if (!group) return [];
      const isLarge = (column: ParquetColumn): boolean => {
        const text = column.chunksIn(group).filter(({ type }) => type === "BYTE_ARRAY");
        return sumOf(text, "total_uncompressed_size") > LARGEST_SAMPLED_COLUMN && !LABELS.includes(column.name);
      };
      const all = columnsIn(true);
      const standIns = Object.fromEntries(all.filter(isLarge).map(({ name }) => [name, null]));
      const columns = all.filter((column) => !isLarge(column));
      const length = Math.min(SAMPLE_SIZE, Number(group.num_rows));
      const nextRow = rowReader(columns);
      load(columns, group, length);
      return Array.from({ length }, () => ({ ...standIns, ...nextRow() }));
    },
    async each(selection: Selection, sink: RecordSink): Promise<number> {
      const columns = columnsIn(selection);
      const nextRow = rowReader(columns);
      let done = 0;
      let rowsBefore = 0;
      for (const group of groups) {
        // Placed by its rows and not by its stated offset, each group falls in exactly one range.
        const position = (rowsBefore / Number(metadata.num_rows)) * file.byteLength;
        const count = Number(group.num_rows);
        rowsBefore += count;
        if (position < start || position >= end) continue;
        load(columns, group, count);
        for (let left = count; left > 0; left -= ROWS_BETWEEN_DRAINS) {
          done = handOver(nextRow, sink, done, Math.min(left, ROWS_BETWEEN_DRAINS));
          await sink.drain?.();
        }
      }
      return done;
    },
    close,
  };
}

function handOver(nextRow: () => JsonObject, sink: RecordSink, done: number, count: number): number {
  for (let row = 1; row <= count; row++) sink.record(nextRow(), done + row);
  return done + count;
}

function rowReader(columns: ParquetColumn[]): () => JsonObject {
  return objectBuilder<void>(columns.map((column) => [column.name, () => column.next()]));
}

function load(columns: ParquetColumn[], group: RowGroup, count: number): void {
  const chunks = columns.flatMap((column) => column.chunksIn(group));
  const size = sumOf(chunks, "total_uncompressed_size");
  if (size > MAX_DOCUMENT_BYTES) {
    throw new AuditError("a row group holds over 1 GiB in the columns needed. Write it with smaller row groups.");
  }
  try {
    // Many times what the slowest codec needs.
    withinProcessorTime(2000 + size / 1000 + sumOf(chunks, "num_values") / 100, () => {
      for (const column of columns) column.load(group, count);
    });
  } catch (error) {
    throw damaged("Parquet", error);
  }
}
