import { setImmediate } from "node:timers/promises";
import type { ParquetWriter } from "hyparquet-writer";
import { MOST_TERMS_LISTED } from "../audit/listed-terms.js";
import type { ScoredRow } from "../audit/report.js";
import { inertText } from "./inert.js";
import { renderJsonLines } from "./json.js";

const TEXT_BATCH = 512;
const ROW_GROUP = 16_384;

function* inBatches<Row>(rows: Iterable<Row>, size: number): Generator<Row[]> {
  let batch: Row[] = [];
  for (const row of rows) {
    if (batch.push(row) < size) continue;
    yield batch;
    batch = [];
  }
  if (batch.length > 0) yield batch;
}

export function* rowsAsJsonLines(rows: Iterable<object>): Generator<string> {
  for (const batch of inBatches(rows, TEXT_BATCH)) yield renderJsonLines(batch);
}

export interface OutputColumn<Row> {
  readonly name: string;
  /** Its text is inert already, and escaping it again would break it. */
  readonly isJson?: boolean;
  valueIn(row: Row): unknown;
}

interface Column extends OutputColumn<ScoredRow> {
  readonly type: "STRING" | "BOOLEAN" | "INT32" | "DOUBLE" | "STRUCT";
}

function column(name: string, type: Column["type"], valueIn: Column["valueIn"]): Column {
  return { name, type, valueIn };
}

function jsonColumn(name: string, valueIn: (row: ScoredRow) => unknown): Column {
  return { ...column(name, "STRING", (row) => renderJsonLines([valueIn(row)]).trimEnd()), isJson: true };
}

/** The rows as a table. Turns are one cell of JSON, and so are the terms where there are too many for a column each. */
function columnsOf(first: ScoredRow, terms: readonly string[], ofTerms: readonly Column[]): Column[] {
  return [
    column("id", "STRING", (row) => row.id),
    column("task", "STRING", (row) => row.task),
    column("family", "STRING", (row) => row.family),
    column("success", "BOOLEAN", (row) => row.success),
    column("reward", "DOUBLE", (row) => row.reward),
    column("advantage", "DOUBLE", (row) => row.advantage),
    ...(terms.length > MOST_TERMS_LISTED ? [jsonColumn("components", (row) => row.components)] : ofTerms),
    column("group", "STRING", (row) => row.group),
    column("step", "DOUBLE", (row) => row.step),
    column("file", "STRING", (row) => row.file),
    column("line", "INT32", (row) => row.line),
    ...(first.turns ? [jsonColumn("turns", (row) => row.turns ?? [])] : []),
    column("run", "STRING", (row) => row.run),
    column("group_key", "STRING", (row) => row.group_key),
    column("passed", "INT32", (row) => row.passed),
    column("ran", "INT32", (row) => row.ran),
    column("logged_reward", "DOUBLE", (row) => row.logged_reward),
    column("logged_advantage", "DOUBLE", (row) => row.logged_advantage),
    column("tokens", "DOUBLE", (row) => row.tokens),
    column("chars", "DOUBLE", (row) => row.chars),
    column("truncated", "BOOLEAN", (row) => row.truncated),
    column("error", "STRING", (row) => row.error),
    column("logged_success", "BOOLEAN", (row) => row.logged_success),
    ...Object.keys(first.defined ?? {}).map((name) => column(`defined.${name}`, "DOUBLE", (row) => row.defined![name])),
  ];
}

/** A spreadsheet takes a cell that starts like a formula for one, and a CI runner obeys `::`, unless an apostrophe comes first. */
function textCell(text: string): string {
  const cell = inertText(text);
  return /^\s*(?:[=+\-@\uff1d\uff0b\uff0d\uff20]|::)/.test(cell) ? `'${cell}` : cell;
}

function cellOf<Row>({ isJson, valueIn }: OutputColumn<Row>, row: Row): unknown {
  const value = valueIn(row);
  if (typeof value === "boolean") return String(value);
  return typeof value === "string" && !isJson ? textCell(value) : value;
}

/** Components are dotted columns. */
export function rowsAsCsv(rows: Iterable<ScoredRow>, components: readonly string[]): AsyncGenerator<string> {
  const dotted = components.map((name) =>
    column(`components.${name}`, "DOUBLE", (row) => (row.reward === null ? null : row.components[name])),
  );
  return tableAsCsv(rows, (first) => columnsOf(first, components, dotted));
}

export async function* tableAsCsv<Row>(
  rows: Iterable<Row>,
  columnsFor: (first: Row) => OutputColumn<Row>[],
): AsyncGenerator<string> {
  const { stringify } = await import("csv-stringify/sync");
  // Spreadsheets in some countries split cells at a semicolon. Line breaks are already escaped.
  const asCsv = (cells: unknown[][]): string => stringify(cells, { quoted_match: ";", quote_record_delimiter: false });
  let columns: OutputColumn<Row>[] | undefined;
  for (const batch of inBatches(rows, TEXT_BATCH)) {
    if (!columns) {
      columns = columnsFor(batch[0]!);
      yield asCsv([columns.map(({ name }) => textCell(name))]);
    }
    yield asCsv(batch.map((row) => columns!.map((column) => cellOf(column, row))));
  }
}

function parquetSchema(columns: readonly Column[], components: readonly string[]): ParquetWriter["schema"] {
  const repetition_type = "OPTIONAL";
  const elementsOf = (name: string, type: Column["type"]): ParquetWriter["schema"] => {
    if (type === "STRING") return [{ name, repetition_type, type: "BYTE_ARRAY", converted_type: "UTF8" }];
    if (type !== "STRUCT") return [{ name, repetition_type, type }];
    const fields = components.flatMap((component) => elementsOf(component, "DOUBLE"));
    return [{ name, repetition_type, num_children: fields.length }, ...fields];
  };
  return [
    { name: "root", num_children: columns.length },
    ...columns.flatMap(({ name, type }) => elementsOf(name, type)),
  ];
}

/** Components are a struct. */
export async function writeRowsAsParquet(
  rows: Iterable<ScoredRow>,
  components: readonly string[],
  path: string,
): Promise<void> {
  const library = await import("hyparquet-writer");
  const struct = column("components", "STRUCT", (row) => (row.reward === null ? null : row.components));
  let parquet: ParquetWriter | undefined;
  let columns: Column[] | undefined;
  for (const batch of inBatches(rows, ROW_GROUP)) {
    columns ??= columnsOf(batch[0]!, components, [struct]);
    parquet ??= new library.ParquetWriter({
      writer: library.fileWriter(path),
      schema: parquetSchema(columns, components),
      // Rows in input order give a reader little to skip by, and these are slow to work out.
      statistics: false,
    });
    const columnData = columns.map(({ name, valueIn }) => ({ name, data: batch.map((row) => valueIn(row) ?? null) }));
    await parquet.write({ columnData, rowGroupSize: ROW_GROUP });
    // The writer never waits, and Ctrl-C needs a turn of the event loop.
    await setImmediate();
  }
  await parquet?.finish();
}
