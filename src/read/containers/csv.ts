import { isAscii } from "node:buffer";
import { ROLLOUT_FIELDS } from "../../rollout/rollout.js";
import type { Selection } from "../../rollout/selection.js";
import { JsonProblem } from "../json/problem.js";
import { type Bytes, CHUNK_BYTES } from "./bytes.js";
import { type Container, type ContainerSink, needsExactText, SAMPLE_SIZE } from "./container.js";
import {
  type ColumnHints,
  type CsvColumn,
  columnsOf,
  recordBuilder,
  selectColumns,
  selectionAt,
} from "./csv-columns.js";
import { cellValue, type Dialect, findDialect, headerKey } from "./csv-dialect.js";
import { eachRowOfStream } from "./csv-scanner.js";
import { isFilled, RolloutRows } from "./csv-summaries.js";
import { swallowedRowsCheck } from "./csv-swallowed.js";

const QUOTE = 0x22;
const LINE_ENDS = [0x0a, 0x0d];

interface CsvLayout {
  readonly dialect: Dialect;
  readonly columns: CsvColumn[];
}

/** Whole lines of a file. Only a file without totals is cut into several. */
interface CsvRange {
  readonly bytes: Bytes;
  readonly startsFile: boolean;
}

/** Undefined if no row looks like a header. `range` is what to read, by default all. */
export async function openCsv(bytes: Bytes, hints: ColumnHints, range?: CsvRange): Promise<Container | undefined> {
  const peeked = await bytes.peek(CHUNK_BYTES);
  const lastLineEnd = Math.max(peeked.lastIndexOf("\n"), peeked.lastIndexOf("\r"));
  const head = peeked.toString("utf8", 0, peeked.length < CHUNK_BYTES ? undefined : lastLineEnd + 1);
  const spellings = new Map([...ROLLOUT_FIELDS, ...hints.wanted].map((path) => [headerKey(path), path]));
  const dialect = findDialect(head, (key) => spellings.has(key) || spellings.has(key.split(".")[0]!));
  if (!dialect) return undefined;
  const layout = { dialect, columns: columnsOf(dialect, spellings, hints) };
  return {
    sample: async () => sampleOf(layout),
    each: (selection, sink) => eachRecord(range?.bytes ?? bytes, range, layout, selection, sink),
    close: () => {},
  };
}

function sampleOf({ dialect, columns }: CsvLayout): unknown[] {
  const rows: string[][] = [];
  const rollouts = new RolloutRows(dialect, (row) => rows.push(row));
  for (const row of dialect.firstRows) rollouts.add(row, 0);
  // A column counts as present even where its first cells are empty.
  return rows.slice(0, SAMPLE_SIZE).map(recordBuilder(columns, dialect, true, null));
}

async function eachRecord(
  bytes: Bytes,
  range: CsvRange | undefined,
  { dialect, columns }: CsvLayout,
  selection: Selection,
  sink: ContainerSink,
): Promise<number> {
  const { header } = dialect;
  const wanted = selectColumns(columns, selection);
  const recordOf = recordBuilder(wanted, dialect, selection, undefined);
  const width = header.findLastIndex(isFilled) + 1;
  const exact = wanted.filter((column) => needsExactText(selectionAt(selection, column)));
  const text = new WatchedText();
  const hasBadBytes = (row: string[]): boolean =>
    !text.isUtf8 && exact.some(({ index }) => row[index]!.includes("\ufffd"));
  let unendedRow: string[] | undefined;
  const takeRollout = (row: string[], line: number): void => {
    if (row.length < width || (row.length > header.length && row.slice(header.length).some(isFilled))) {
      const cause = `the row has ${row.length} cells, the header ${width}${likelyCause(row)}`;
      sink.malformed(new JsonProblem("syntax", cause, line), row === unendedRow && row.length < width);
    } else if (hasBadBytes(row)) sink.malformed(new JsonProblem("encoding", "text that is not UTF-8", line), false);
    else {
      sink.record(recordOf(row), line);
      if (row === unendedRow && text.lastByte !== QUOTE && mayBeCut(row, wanted, dialect)) sink.unended?.(line);
    }
  };
  const rollouts = new RolloutRows(dialect, takeRollout, range === undefined);

  const refuseSwallowedRows = swallowedRowsCheck(dialect);
  let rowsToSkip = range?.startsFile === false ? 0 : dialect.rowsBeforeData;
  // Each row waits for the next, so that the last is known as such.
  let latest: string[] = [];
  let latestLine = 0;
  const take = (row: string[], line: number, breaks: number): void => {
    if (rowsToSkip-- > 0) return;
    rollouts.add(latest, latestLine);
    if (breaks > 0) refuseSwallowedRows(row, line);
    latest = row;
    latestLine = line;
  };
  const lines = await eachRowOfStream(text.watch(bytes.chunks()), dialect, take, () => sink.drain?.());
  if (!LINE_ENDS.includes(text.lastByte)) unendedRow = latest;
  rollouts.add(latest, latestLine);
  for (const { label, line } of rollouts.summaries()) sink.summary?.(label, line);
  return lines;
}

/** What the rows do not show of their bytes. A reply may hold U+FFFD in its own right. */
class WatchedText {
  isUtf8 = true;
  lastByte = 0;

  async *watch(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    const decoder = new TextDecoder("utf-8", { fatal: true });
    const check = (chunk?: Buffer): void => {
      try {
        if (this.isUtf8) decoder.decode(chunk, { stream: chunk !== undefined });
      } catch {
        this.isUtf8 = false;
      }
    };
    for await (const chunk of chunks) {
      if (this.lastByte >= 0x80 || !isAscii(chunk)) check(chunk);
      this.lastByte = chunk.at(-1)!;
      yield chunk;
    }
    check();
  }
}

/** Whether the last cell is read, and could be the start of another value. "true", or a 1 among 0s and 1s, is whole. */
function mayBeCut(row: string[], wanted: CsvColumn[], dialect: Dialect): boolean {
  const at = row.length - 1;
  const cell = row[at]!;
  const isOneOfDigits = cell.length === 1 && dialect.firstRows.every((other) => (other[at] ?? "").length <= 1);
  return wanted.some(({ index }) => index === at) && typeof cellValue(cell, dialect) !== "boolean" && !isOneOfDigits;
}

function likelyCause(row: string[]): string {
  if (row.some((cell) => /\r./.test(cell))) return " (the file mixes CR line ends with others)";
  return row.some((cell) => cell.includes('"')) ? " (a quote inside a quoted cell must be doubled)" : "";
}
