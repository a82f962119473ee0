import { isAscii } from "node:buffer";
import { CsvError, Parser } from "csv-parse";
import { parse } from "csv-parse/sync";
import { AuditError } from "../../rollout/errors.js";
import { ROLLOUT_FIELDS } from "../../rollout/rollout.js";
import { type Selection, selectionOf } from "../../rollout/selection.js";
import { isObject, type JsonObject } from "../../rollout/values.js";
import { MAX_LINE_BYTES } from "../json/limits.js";
import { JsonProblem } from "../json/problem.js";
import type { RecordSink } from "../json/reader.js";
import { parseEmbeddedJson } from "../json-text.js";
import { type Bytes, CHUNK_BYTES } from "./bytes.js";
import { type Container, SAMPLE_SIZE } from "./container.js";
import { CSV_OPTIONS, cellValue, type Dialect, findDialect, headerKey, isRowOfTotals } from "./csv-dialect.js";

export interface ColumnHints {
  /** Paths that the run reads: a header in another letter case takes their spelling. */
  readonly wanted: readonly string[];
  /** Paths whose cells stay text, so that tasks "007" and "7" differ. */
  readonly text: readonly string[];
}

interface Column {
  readonly index: number;
  readonly parents: string[];
  readonly key: string;
  readonly isText: boolean;
}

/** Undefined if no row looks like a header. `rows` is the part to read, by default all. */
export async function openCsv(
  bytes: Bytes,
  hints: ColumnHints,
  rows = { bytes, startsFile: true },
): Promise<Container | undefined> {
  const peeked = await bytes.peek(CHUNK_BYTES);
  const lastLineEnd = Math.max(peeked.lastIndexOf("\n"), peeked.lastIndexOf("\r"));
  const head = peeked.toString("utf8", 0, peeked.length < CHUNK_BYTES ? undefined : lastLineEnd + 1);
  const spellings = new Map([...ROLLOUT_FIELDS, ...hints.wanted].map((path) => [headerKey(path), path]));
  const dialect = findDialect(head, (key) => spellings.has(key) || spellings.has(key.split(".")[0]!));
  if (!dialect) return undefined;
  const options = { ...CSV_OPTIONS, delimiter: dialect.delimiter, max_record_size: MAX_LINE_BYTES };
  const columns = columnsOf(dialect, spellings, hints);
  return {
    async sample(): Promise<unknown[]> {
      const first = parse(head, {
        ...options,
        to: dialect.rowsBeforeData + SAMPLE_SIZE,
        skip_records_with_error: true,
      });
      const data = first.slice(dialect.rowsBeforeData).filter((row) => !isFiller(row, dialect));
      // A column counts as present even where its first cells are empty.
      return data.map((row) => recordOf(row, columns, dialect, null));
    },
    each(selection: Selection, sink: RecordSink): Promise<number> {
      const wanted = columns.filter(({ parents, key }) => selectionOf(selection, parents[0] ?? key) !== false);
      return eachRow(
        rows.bytes,
        new Parser(options),
        rows.startsFile ? dialect : { ...dialect, rowsBeforeData: 0 },
        wanted,
        sink,
      );
    },
    close: () => {},
  };
}

function columnsOf({ header }: Dialect, spellings: Map<string, string>, hints: ColumnHints): Column[] {
  const paths = header.map((cell) => {
    const [first = "", ...rest] = cell.trim().split(".");
    const field = spellings.get(headerKey(first)) ?? first;
    // Where the letter case of our own field was changed, so was that of the name below it.
    const below = field === first ? rest : rest.map((part) => part.toLowerCase());
    return spellings.get(headerKey(cell)) ?? [field, ...below].join(".");
  });
  const isRead = (path: string): boolean => spellings.has(headerKey(path)) || spellings.has(path.split(".")[0]!);
  const repeated = paths.find((path, index) => isRead(path) && paths.indexOf(path) !== index);
  if (repeated) throw new AuditError(`two columns are headed "${repeated}". Rename or remove one.`);
  return paths.flatMap((path, index) => {
    const parts = path.split(".");
    return path === ""
      ? []
      : [{ index, parents: parts.slice(0, -1), key: parts.at(-1)!, isText: hints.text.includes(path) }];
  });
}

/** An empty row, a row of totals, or the header again, as in files that were joined. */
function isFiller(row: string[], dialect: Dialect): boolean {
  return (
    row.every((cell) => cell.trim() === "") ||
    row.every((cell, index) => cell.trim() === dialect.header[index]?.trim()) ||
    isRowOfTotals(row, dialect)
  );
}

function recordOf(row: string[], columns: Column[], dialect: Dialect, blank: null | undefined): JsonObject {
  const record: JsonObject = {};
  for (const { index, parents, key, isText } of columns) {
    const cell = row[index] ?? "";
    const value = (isText ? cell.trim() || undefined : parseEmbeddedJson(cellValue(cell, dialect))) ?? blank;
    if (value === undefined) continue;
    let holder = record;
    for (const parent of parents) {
      if (!Object.hasOwn(holder, parent) || !isObject(holder[parent])) assign(holder, parent, {});
      holder = holder[parent] as JsonObject;
    }
    assign(holder, key, value);
  }
  return record;
}

function assign(holder: JsonObject, key: string, value: unknown): void {
  if (key === "__proto__") Object.defineProperty(holder, key, { value, enumerable: true, writable: true });
  else holder[key] = value;
}

function lineBreaksIn(row: string[]): number {
  let count = 0;
  for (const cell of row) for (let at = cell.indexOf("\n"); at >= 0; at = cell.indexOf("\n", at + 1)) count++;
  return count;
}

async function eachRow(
  bytes: Bytes,
  parser: Parser,
  dialect: Dialect,
  columns: Column[],
  sink: RecordSink,
): Promise<number> {
  const width = dialect.header.findLastIndex((cell) => cell.trim() !== "") + 1;
  let rows = 0;
  let nextLine = 1;
  // What the bytes so far rule out need not be sought in every cell.
  let hasQuotes = false;
  let isPlain = true;
  const take = (row: string[], isTorn: boolean): void => {
    const line = nextLine;
    nextLine += hasQuotes ? 1 + lineBreaksIn(row) : 1;
    if (++rows <= dialect.rowsBeforeData || isFiller(row, dialect)) return;
    if (row.length < width || row.findLastIndex((cell) => cell.trim() !== "") >= dialect.header.length) {
      const cause = `the row has ${row.length} cells, the header ${width}`;
      sink.malformed(new JsonProblem("syntax", cause, line), isTorn && row.length < width);
    } else if (!isPlain && columns.some(({ index }) => row[index]!.includes("\ufffd"))) {
      sink.malformed(new JsonProblem("encoding", "text that is not UTF-8", line), false);
    } else sink.record(recordOf(row, columns, dialect, undefined), line);
  };
  const takeParsed = (isLast: boolean): void => {
    for (let row = parser.read(); row !== null; row = parser.read()) take(row, isLast && !endsInNewline);
    const { errored } = parser;
    if (errored instanceof CsvError) {
      const isLong = errored.code === "CSV_MAX_RECORD_SIZE";
      throw new JsonProblem(
        isLong ? "size" : "syntax",
        isLong ? "a row over 64 MiB" : "a quote is never closed",
        nextLine,
      );
    }
  };
  let endsInNewline = true;
  parser.on("error", () => {});
  for await (const chunk of bytes.chunks()) {
    endsInNewline = chunk.at(-1) === 10 || chunk.at(-1) === 13;
    hasQuotes ||= chunk.includes(0x22);
    isPlain &&= isAscii(chunk);
    parser.write(chunk);
    takeParsed(false);
    await sink.drain?.();
  }
  await new Promise((resolve) => parser.end(resolve));
  takeParsed(true);
  return nextLine - 1;
}
