import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { type ColumnMetaData, type FileMetaData, parquetMetadata, parquetSchema, type RowGroup } from "hyparquet";
import { AuditError } from "../../rollout/errors.js";
import { type Selection, selectionOf } from "../../rollout/selection.js";
import type { JsonObject } from "../../rollout/values.js";
import { MAX_DOCUMENT_BYTES } from "../json/limits.js";
import type { RecordSink } from "../json/reader.js";
import { damaged } from "./compression.js";
import { type Container, SAMPLE_SIZE } from "./container.js";
import { columnValues, type ParquetFile } from "./parquet-columns.js";
import { withinProcessorTime } from "./time-limit.js";

// Telling the format needs a large column's name, not its text, unless that could be our task.
const LARGEST_SAMPLED_COLUMN = 4 * 2 ** 20;
const LABELS = ["task", "group"];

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

function chunksOf(group: RowGroup, names: string[]): ColumnMetaData[] {
  return group.columns.flatMap(({ meta_data }) =>
    meta_data && names.includes(meta_data.path_in_schema[0]!) ? [meta_data] : [],
  );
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
  const names = schema.children.map(({ element }) => element.name);
  const groups = metadata.row_groups.filter(({ num_rows }) => num_rows > 0);
  const isConsistent =
    groups.reduce((sum, { num_rows }) => sum + num_rows, 0n) === metadata.num_rows &&
    groups.every((group) => sumOf(chunksOf(group, names), "num_values") >= group.num_rows);
  if (!isConsistent) throw new Error("its counts of rows disagree");

  function* rowsOf(group: RowGroup, wanted: string[], count: number): Generator<JsonObject> {
    const chunks = chunksOf(group, wanted);
    const size = sumOf(chunks, "total_uncompressed_size");
    if (size > MAX_DOCUMENT_BYTES) {
      throw new AuditError("a row group holds over 1 GiB in the columns needed. Write it with smaller row groups.");
    }
    let columns: ArrayLike<unknown>[];
    try {
      // Many times what the slowest codec needs.
      const milliseconds = 2000 + size / 1000 + sumOf(chunks, "num_values") / 100;
      columns = withinProcessorTime(milliseconds, () =>
        wanted.map((name) => columnValues(file, schema, schema.children[names.indexOf(name)]!, group, count)),
      );
    } catch (error) {
      throw damaged("Parquet", error);
    }
    // Copied from a template, a column called __proto__ is a key like any other.
    const template = Object.fromEntries(wanted.map((name): [string, unknown] => [name, null]));
    for (let index = 0; index < count; index++) {
      const row = { ...template };
      for (let column = 0; column < wanted.length; column++)
        row[wanted[column]!] = withoutBigInts(columns[column]![index]);
      yield row;
    }
  }

  return {
    async sample(): Promise<unknown[]> {
      const [group] = groups;
      if (!group) return [];
      const isLarge = (name: string): boolean => {
        const text = chunksOf(group, [name]).filter(({ type }) => type === "BYTE_ARRAY");
        return sumOf(text, "total_uncompressed_size") > LARGEST_SAMPLED_COLUMN && !LABELS.includes(name);
      };
      const standIns = Object.fromEntries(names.filter(isLarge).map((name) => [name, null]));
      const rows = rowsOf(
        group,
        names.filter((name) => !isLarge(name)),
        Math.min(SAMPLE_SIZE, Number(group.num_rows)),
      );
      return [...rows].map((row) => ({ ...standIns, ...row }));
    },
    async each(selection: Selection, sink: RecordSink): Promise<number> {
      const wanted = names.filter((name) => selectionOf(selection, name) !== false);
      let done = 0;
      let rowsBefore = 0;
      for (const group of groups) {
        // Placed by its rows and not by its stated offset, each group falls in exactly one range.
        const position = (rowsBefore / Number(metadata.num_rows)) * file.byteLength;
        rowsBefore += Number(group.num_rows);
        if (position < start || position >= end) continue;
        for (const row of rowsOf(group, wanted, Number(group.num_rows))) {
          sink.record(row, ++done);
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
