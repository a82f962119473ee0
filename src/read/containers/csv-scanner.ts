// Cuts a log's text into rows. csv-parse, which looks at each byte, took as long as all the rest of an audit.
// A test holds the two to the same rows.
import { StringDecoder } from "node:string_decoder";
import { MAX_LINE_BYTES } from "../json/limits.js";
import { JsonProblem } from "../json/problem.js";

export interface CsvSyntax {
  readonly delimiter: string;
  /** A CR alone ends a line, as on old Macs. Otherwise it is part of a cell. */
  readonly hasBareCr: boolean;
}

/** `line` is where the row starts, and `breaks` counts the line ends inside its cells. */
export type TakeRow = (row: string[], line: number, breaks: number) => void;

export const OPEN_QUOTE = "a quote is never closed";

const [QUOTE, LF, CR] = [0x22, 0x0a, 0x0d];

export function breaksIn(cell: string, { hasBareCr }: CsvSyntax): number {
  return cell.match(hasBareCr ? /\r\n?|\n/g : /\n/g)?.length ?? 0;
}

class RowScanner {
  line = 1;
  private readonly syntax: CsvSyntax;
  private readonly delimiter: number;
  private readonly take: TakeRow;

  constructor(syntax: CsvSyntax, take: TakeRow) {
    this.syntax = syntax;
    this.delimiter = syntax.delimiter.charCodeAt(0);
    this.take = take;
  }

  /** Takes the whole rows, and returns the text after them. If no more text follows, that has an open quote. */
  scan(text: string, isLast: boolean): string {
    let rowStart = text.startsWith("\ufeff") && this.line === 1 ? 1 : 0;
    let row: string[] = [];
    let breaks = 0;
    for (let start = rowStart; rowStart < text.length; ) {
      const isQuoted = text.charCodeAt(start) === QUOTE;
      const afterQuote = isQuoted ? closingQuote(text, start) + 1 : start;
      if (isQuoted && afterQuote === 0) break;
      const end = this.cellEnd(text, afterQuote);
      const lineEnd = this.lineEndAt(text, end);
      // The next piece may go on with this cell, or put an LF after this CR.
      if (!isLast && end + Math.max(1, lineEnd) >= text.length) break;
      if (isQuoted) {
        const inner = text.slice(start + 1, afterQuote - 1).replaceAll('""', '"');
        breaks += breaksIn(inner, this.syntax);
        // `"Stop" she said` was written without quoting, and is one cell.
        row.push(end === afterQuote ? inner : `"${inner}"${text.slice(afterQuote, end)}`);
      } else row.push(text.slice(start, end));
      start = end + Math.max(1, lineEnd);
      if (lineEnd === 0 && end < text.length) continue;
      this.take(row, this.line, breaks);
      this.line += 1 + breaks;
      rowStart = start;
      row = [];
      breaks = 0;
    }
    return text.slice(rowStart);
  }

  private cellEnd(text: string, start: number): number {
    for (let at = start; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code === this.delimiter || (code <= CR && this.lineEndAt(text, at) > 0)) return at;
    }
    return text.length;
  }

  /** The length of the line end that starts here, or 0. Python on Windows writes CR CR LF. */
  private lineEndAt(text: string, at: number): number {
    const code = text.charCodeAt(at);
    if (code !== CR) return code === LF ? 1 : 0;
    if (text.startsWith("\r\n", at)) return 2;
    if (this.syntax.hasBareCr) return 1;
    return text.startsWith("\r\r\n", at) ? 3 : 0;
  }
}

/** -1 if there is none. */
function closingQuote(text: string, opening: number): number {
  let at = text.indexOf('"', opening + 1);
  while (at >= 0 && text.charCodeAt(at + 1) === QUOTE) at = text.indexOf('"', at + 2);
  return at;
}

/** Up to `count` rows from the start of a text, which may end within a row. */
export function firstRows(text: string, syntax: CsvSyntax, count: number): string[][] {
  const rows: string[][] = [];
  new RowScanner(syntax, (row) => rows.length < count && rows.push(row)).scan(text, true);
  return rows;
}

/** Returns the number of lines. `drain` is awaited between chunks. */
export async function eachRowOfStream(
  chunks: AsyncIterable<Buffer>,
  syntax: CsvSyntax,
  take: TakeRow,
  drain?: () => Promise<void> | undefined,
): Promise<number> {
  const scanner = new RowScanner(syntax, take);
  const decoder = new StringDecoder("utf8");
  let [text, scanned] = ["", 0];
  for await (const chunk of chunks) {
    text += decoder.write(chunk);
    // A long row is scanned again only when it has doubled, which keeps the time linear.
    if (text.length < Math.min(2 * scanned, MAX_LINE_BYTES)) continue;
    text = scanner.scan(text, false);
    scanned = text.length;
    if (scanned > MAX_LINE_BYTES) throw new JsonProblem("size", "a row over 64 MiB", scanner.line);
    await drain?.();
  }
  if (scanner.scan(text + decoder.end(), true) !== "") throw new JsonProblem("syntax", OPEN_QUOTE, scanner.line);
  return scanner.line - 1;
}
