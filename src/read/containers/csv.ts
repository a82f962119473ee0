import { StringDecoder } from "node:string_decoder";
import { ROLLOUT_FIELDS } from "../../rollout/rollout.js";
import type { Selection } from "../../rollout/selection.js";
import { quoted } from "../../rollout/wording.js";
import { JsonProblem } from "../json/problem.js";
import type { RecordSink } from "../json/reader.js";
import { type Bytes, CHUNK_BYTES } from "./bytes.js";
import { type Container, SAMPLE_SIZE } from "./container.js";
import { type Column, type ColumnHints, columnsOf, recordBuilder, selectColumns } from "./csv-columns.js";
import { type Dialect, findDialect, headerKey } from "./csv-dialect.js";
import { Fillers, labelOf } from "./csv-fillers.js";
import { CsvRows, firstRows } from "./csv-rows.js";

interface Table {
  readonly dialect: Dialect;
  readonly columns: Column[];
  readonly fillers: Fillers;
}

interface Part {
  readonly bytes: Bytes;
  readonly startsFile: boolean;
}

/** Undefined if no row looks like a header. `part` is what to read, by default all. */
export async function openCsv(
  bytes: Bytes,
  hints: ColumnHints,
  part: Part = { bytes, startsFile: true },
): Promise<Container | undefined> {
  const peeked = await bytes.peek(CHUNK_BYTES);
  const lastLineEnd = Math.max(peeked.lastIndexOf("\n"), peeked.lastIndexOf("\r"));
  const head = peeked.toString("utf8", 0, peeked.length < CHUNK_BYTES ? undefined : lastLineEnd + 1);
  const spellings = new Map([...ROLLOUT_FIELDS, ...hints.wanted].map((path) => [headerKey(path), path]));
  const dialect = findDialect(head, (key) => spellings.has(key) || spellings.has(key.split(".")[0]!));
  if (!dialect) return undefined;
  const columns = columnsOf(dialect, spellings, hints);
  const first = firstRows(head, dialect, dialect.rowsBeforeData + SAMPLE_SIZE).slice(dialect.rowsBeforeData);
  const fillers = new Fillers(dialect, first, hints.outcome);
  return {
    // A column counts as present even where its first cells are empty.
    sample: async () =>
      first
        .filter((row) => ["data", "doubtful"].includes(fillers.roleOf(row)))
        .map(recordBuilder(columns, dialect, true, null)),
    each: (selection, sink) => eachRecord(part, { dialect, columns, fillers }, selection, sink),
    close: () => {},
  };
}

async function eachRecord(
  { bytes, startsFile }: Part,
  { dialect, columns, fillers }: Table,
  selection: Selection,
  sink: RecordSink,
): Promise<number> {
  const { header } = dialect;
  const wanted = selectColumns(columns, selection);
  const recordOf = recordBuilder(wanted, dialect, selection, undefined);
  const width = header.findLastIndex((cell) => cell.trim() !== "") + 1;
  let rowsToSkip = startsFile ? dialect.rowsBeforeData : 0;
  let hasBadBytes = false;
  const rows = new CsvRows(dialect, (row, line) => {
    const role = rowsToSkip-- > 0 ? "filler" : fillers.roleOf(row);
    if (role === "filler") return;
    if (role === "summary") sink.summary?.(labelOf(row), line);
    else if (role === "doubtful") sink.malformed(new JsonProblem("syntax", doubtAbout(row), line), false);
    else if (row.length < width || (row.length > header.length && row.slice(header.length).join("").trim() !== "")) {
      const cause = `the row has ${row.length} cells, the header ${width}${likelyCause(row)}`;
      sink.malformed(new JsonProblem("syntax", cause, line), rows.isUnended && row.length < width);
    } else if (hasBadBytes && wanted.some(({ index }) => row[index]!.includes("\ufffd"))) {
      sink.malformed(new JsonProblem("encoding", "text that is not UTF-8", line), false);
    } else sink.record(recordOf(row), line);
  });
  const write = (text: string): void => {
    hasBadBytes ||= text.includes("\ufffd");
    rows.write(text);
  };
  const decoder = new StringDecoder();
  for await (const chunk of bytes.chunks()) {
    write(decoder.write(chunk));
    await sink.drain?.();
  }
  write(decoder.end());
  rows.end();
  return rows.line - 1;
}

function doubtAbout(row: string[]): string {
  const cures = "a summary must go, and a rollout of that name needs its outcome written as true or false";
  return `the row ${quoted(labelOf(row))} could be a rollout, or a spreadsheet's totals or averages (${cures})`;
}

function likelyCause(row: string[]): string {
  if (row.some((cell) => /\r./.test(cell))) return " (the file mixes CR line ends with others)";
  return row.some((cell) => cell.includes('"')) ? " (a quote inside a quoted cell must be doubled)" : "";
}
