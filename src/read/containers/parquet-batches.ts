import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { type AsyncBuffer, type FileMetaData, parquetMetadata, parquetSchema, type RowGroup } from "hyparquet";
import { AuditError } from "../../rollout/errors.js";
import { type Selection, selectionOf } from "../../rollout/selection.js";
import { MAX_DOCUMENT_BYTES } from "../json/limits.js";
import { shrank } from "./bytes.js";
import { type Allow, type Column, SPARE_MILLISECONDS } from "./columns.js";
import { SAMPLE_SIZE } from "./container.js";
import { type PackedBatch, type PackedValues, packed } from "./packed-values.js";
import { narrowed, pruned } from "./parquet-schema.js";
import { type ColumnValues, decodeColumn } from "./parquet-values.js";

export interface ParquetJob {
  readonly kind: "Parquet";
  readonly path: string;
  /** In bytes: the share of the row groups to read. */
  readonly range: readonly [start: number, end: number];
  /** A sample is the first rows of every column. */
  readonly selection: Selection | "sample";
  /** Columns of text that a sample gives as null. */
  readonly unsampled?: readonly string[];
}

// Telling the format needs a large column's name, not its text, unless that could be our task.
const LARGEST_SAMPLED_COLUMN = 4 * 2 ** 20;
const LABELS = ["task", "group"];
const NULLS: ColumnValues = { valueAt: () => null, rowsNotUtf8: [] };
const BATCH_ROWS = 4096;
const BATCH_BYTES = 4 * 2 ** 20;

/** Decodes a file, and holds one row group at a time. */
export async function* parquetBatches(job: ParquetJob, allow: Allow): AsyncGenerator<PackedBatch> {
  const { path, range, selection } = job;
  const descriptor = openSync(path, "r");
  try {
    const file = randomAccess(descriptor);
    const metadata = await metadataOf(file, allow);
    const groups = metadata.row_groups.filter(({ num_rows }) => num_rows > 0);
    let rowsBefore = 0;
    for (const group of selection === "sample" ? groups.slice(0, 1) : groups) {
      // Placed by its rows and not by its stated offset, each group falls in exactly one range.
      const position = (rowsBefore / Number(metadata.num_rows)) * file.byteLength;
      rowsBefore += Number(group.num_rows);
      if (position >= range[0] && position < range[1]) yield* batchesOfGroup(file, metadata, group, job, allow);
    }
  } finally {
    closeSync(descriptor);
  }
}

function randomAccess(descriptor: number): AsyncBuffer {
  const byteLength = fstatSync(descriptor).size;
  const slice = async (start: number, end = byteLength): Promise<ArrayBuffer> => {
    if (start < 0 || end > byteLength) throw new RangeError("it points outside itself");
    const bytes = new Uint8Array(end - start);
    if (readSync(descriptor, bytes, 0, bytes.length, start) < bytes.length) throw shrank();
    return bytes.buffer;
  };
  return { byteLength, slice };
}

/** The file ends with its metadata, the length of that, and "PAR1". */
async function metadataOf(file: AsyncBuffer, allow: Allow): Promise<FileMetaData> {
  const ending = Buffer.from(await file.slice(file.byteLength - 8));
  if (ending.toString("latin1", 4) !== "PAR1") throw new Error("its footer is missing");
  const footer = await file.slice(file.byteLength - 8 - ending.readUInt32LE());
  allow(SPARE_MILLISECONDS + footer.byteLength / 1000);
  const metadata = parquetMetadata(footer);
  const isConsistent =
    metadata.row_groups.reduce((sum, { num_rows }) => sum + num_rows, 0n) === metadata.num_rows &&
    metadata.row_groups.every((group) => group.num_rows >= 0 && sumOf([group], "num_values") >= group.num_rows);
  if (!isConsistent) throw new Error("its counts of rows disagree");
  return metadata;
}

function sumOf(groups: RowGroup[], key: "total_uncompressed_size" | "num_values", type?: "BYTE_ARRAY"): number {
  const chunks = groups.flatMap(({ columns }) => columns.flatMap(({ meta_data }) => meta_data ?? []));
  return chunks.reduce((sum, chunk) => sum + (type && chunk.type !== type ? 0 : Math.max(0, Number(chunk[key]))), 0);
}

async function* batchesOfGroup(
  file: AsyncBuffer,
  metadata: FileMetaData,
  group: RowGroup,
  { selection, unsampled = [] }: ParquetJob,
  allow: Allow,
): AsyncGenerator<PackedBatch> {
  const isSample = selection === "sample";
  const parts = parquetSchema(metadata).children.flatMap((column) => {
    const { name } = column.element;
    const wanted = isSample || selectionOf(selection, name);
    if (wanted === false) return [];
    const part = narrowed(metadata, group, pruned(column, wanted));
    const isLarge = sumOf(part.row_groups, "total_uncompressed_size", "BYTE_ARRAY") > LARGEST_SAMPLED_COLUMN;
    const isSpared = isLarge
      ? !LABELS.includes(name)
      : unsampled.includes(name) && column.element.type === "BYTE_ARRAY";
    return [{ name, part: isSample && isSpared ? undefined : part }];
  });
  const decoded = parts.flatMap(({ part }) => part?.row_groups ?? []);
  const size = sumOf(decoded, "total_uncompressed_size");
  if (size > MAX_DOCUMENT_BYTES)
    throw new AuditError("a row group holds over 1 GiB in the columns needed. Write it with smaller row groups.");
  allow(SPARE_MILLISECONDS + size / 1000 + sumOf(decoded, "num_values") / 100);

  const allRows = Number(group.num_rows);
  const batchRows = Math.min(BATCH_ROWS, Math.ceil((allRows * BATCH_BYTES) / (size + 1)));
  const isWholeFile = isSample && group.num_rows === metadata.num_rows && allRows <= batchRows;
  const count = isSample && !isWholeFile ? Math.min(SAMPLE_SIZE, allRows) : allRows;
  const wholeExcept = isWholeFile ? parts.flatMap(({ name, part }) => (part ? [] : name)) : undefined;
  const step = isSample ? count : batchRows;
  // A column is packed before the next is decoded, so that its values are gone before the collector has to move them.
  const columns: Column<PackedValues>[][] = [];
  for (const { name, part } of parts)
    columns.push(inSlices(name, part ? await decodeColumn(file, part, count) : NULLS, count, step));
  for (let at = 0; at * step < count; at++)
    yield { rows: Math.min(step, count - at * step), columns: columns.map((slices) => slices[at]!), wholeExcept };
}

function inSlices(
  name: string,
  { valueAt, rowsNotUtf8 }: ColumnValues,
  count: number,
  step: number,
): Column<PackedValues>[] {
  const slices: Column<PackedValues>[] = [];
  for (let start = 0; start < count; start += step) {
    slices.push({
      name,
      values: packed(Math.min(step, count - start), (row) => valueAt(start + row)),
      rowsNotUtf8: rowsNotUtf8.filter((row) => row >= start && row < start + step).map((row) => row - start),
    });
  }
  return slices;
}
