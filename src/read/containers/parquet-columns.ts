import type { AsyncBuffer, ColumnMetaData, RowGroup, SchemaTree } from "hyparquet";
import { assembleColumn } from "hyparquet/src/assemble.js";
import { readColumn } from "hyparquet/src/column.js";
import { DEFAULT_PARSERS } from "hyparquet/src/convert.js";
import { getTreePath, isFlatColumn } from "hyparquet/src/schema.js";
import type { ColumnDecoder, DataReader } from "hyparquet/src/types.js";
import { compressors } from "hyparquet-compressors";
import type { JsonObject } from "../../rollout/values.js";
import { damaged } from "./compression.js";
import { type Batches, flatPages } from "./parquet-pages.js";
import { nodesOf } from "./parquet-schema.js";

export interface ParquetFile extends AsyncBuffer {
  slice(start: number, end?: number): ArrayBuffer;
}

/** Reads a top-level column, one row group after another. */
export class ParquetColumn {
  readonly name: string;
  private readonly file: ParquetFile;
  private readonly schema: SchemaTree;
  private readonly column: SchemaTree;
  private readonly paths: Set<string>;
  private readonly mayHoldBigInts: boolean;
  private batches: Iterator<ArrayLike<unknown>> = [].values();
  private values: ArrayLike<unknown> = [];
  private at = 0;

  constructor(file: ParquetFile, schema: SchemaTree, column: SchemaTree) {
    const nodes = nodesOf(column);
    this.name = column.element.name;
    this.file = file;
    this.schema = schema;
    this.column = column;
    this.paths = new Set(nodes.map(({ path }) => path.join("\0")));
    this.mayHoldBigInts = nodes.some(
      ({ element }) => element.type === "INT64" || element.logical_type?.type === "VARIANT",
    );
  }

  chunksIn(group: RowGroup): ColumnMetaData[] {
    return group.columns.flatMap(({ meta_data: chunk }) =>
      chunk?.path_in_schema[0] === this.name && this.paths.has(chunk.path_in_schema.join("\0")) ? [chunk] : [],
    );
  }

  /** Goes to the first `count` values of a group. hyparquet's own readers wrap these steps in promises, which no time limit can stop. */
  load(group: RowGroup, count: number): void {
    const leaves = this.chunksIn(group).map((chunk) => this.open(chunk));
    const pages = isFlatColumn([this.schema, this.column])
      ? leaves.flatMap(([reader, decoder]) => flatPages(reader, decoder, count))
      : [[this.assemble(leaves, count)]];
    this.batches = inTurn(pages);
    this.values = [];
    this.at = 0;
  }

  next(): unknown {
    while (this.at === this.values.length) this.nextBatch();
    const value = this.values[this.at++];
    return this.mayHoldBigInts ? withoutBigInts(value) : value;
  }

  private nextBatch(): void {
    try {
      const { done, value } = this.batches.next();
      if (done) throw this.missingRows();
      this.values = value;
      this.at = 0;
    } catch (error) {
      throw damaged("Parquet", error);
    }
  }

  private open(chunk: ColumnMetaData): [DataReader, ColumnDecoder] {
    const start = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
    const view = new DataView(this.file.slice(start, start + Number(chunk.total_compressed_size)));
    const { path_in_schema: pathInSchema, type, codec } = chunk;
    const schemaPath = getTreePath(this.schema, pathInSchema);
    const { element } = schemaPath.at(-1)!;
    return [
      { view, offset: 0 },
      { pathInSchema, type, codec, element, schemaPath, parsers: DEFAULT_PARSERS, compressors },
    ];
  }

  private assemble(leaves: [DataReader, ColumnDecoder][], count: number): unknown[] {
    const rows = { groupStart: 0, groupRows: count, selectStart: 0, selectEnd: count };
    const decoded = leaves.map(
      ([reader, decoder]) => [decoder.pathInSchema.join("."), readColumn(reader, rows, decoder)] as const,
    );
    if (decoded.length === 0 || decoded.some(([, { numRows = 0 }]) => numRows < count)) throw this.missingRows();
    return assembleColumn(this.column, new Map(decoded), DEFAULT_PARSERS, 0, count);
  }

  private missingRows(): Error {
    return new Error(`rows of ${this.name} are missing`);
  }
}

function* inTurn(pages: Batches[]): Iterator<ArrayLike<unknown>> {
  for (const page of pages) yield* page;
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
