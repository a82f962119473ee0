import Papa, { type ParseResult, type ParseStepResult } from "papaparse";
import { MAX_LINE_BYTES } from "../json/limits.js";
import { JsonProblem } from "../json/problem.js";

export interface CsvSyntax {
  readonly delimiter: string;
  /** A CR alone ends a line, as on old Macs. Otherwise it is part of a cell. */
  readonly hasBareCr: boolean;
}

/** Cells keep their white space, and the last one may keep the CR of a CRLF. */
type TakeRow = (row: string[], line: number) => void;

const PEEK_CHARACTERS = 4096;

/** Cuts text into rows, and knows the line on which each starts. The rows do not depend on how the text arrives. */
export class CsvRows {
  /** The line of the next row. */
  line = 1;
  /** The row being handed over ends the text, without a line end. */
  isUnended = false;
  private readonly syntax: CsvSyntax;
  private readonly take: TakeRow;
  private pending = "";
  private lastCharacter: string | undefined;
  /** An unfinished row is parsed again only when it has doubled, which keeps the total cost linear. */
  private awaited = 0;

  constructor(syntax: CsvSyntax, take: TakeRow) {
    this.syntax = syntax;
    this.take = take;
  }

  write(text: string): void {
    if (text === "") return;
    const { hasBareCr } = this.syntax;
    const isByteOrderMark = this.lastCharacter === undefined && text.startsWith("\ufeff");
    const endsCrlf = hasBareCr && this.lastCharacter === "\r" && text.startsWith("\n");
    const added = isByteOrderMark || endsCrlf ? text.slice(1) : text;
    this.lastCharacter = text.at(-1);
    this.pending += hasBareCr ? added.replace(/\r\n?/g, "\n") : added;
    if (this.pending.length < this.awaited) return;
    this.parseWholeLines();
    if (this.pending.length > MAX_LINE_BYTES) throw new JsonProblem("size", "a row over 64 MiB", this.line);
    this.awaited = Math.min(2 * this.pending.length, MAX_LINE_BYTES + 1);
  }

  /** Hands over the rows that are left. */
  end(): void {
    this.parseWholeLines();
    if (this.pending === "") return;
    this.isUnended = this.lastCharacter !== "\r";
    this.pending += "\n";
    this.parseWholeLines();
    if (this.pending !== "") throw new JsonProblem("syntax", "a quote is never closed", this.line);
  }

  private parseWholeLines(): void {
    const text = this.pending;
    const last = text.lastIndexOf("\n");
    let start = 0;
    // A stray quote can send the parser through all that it was given, so after one it gets little, then ever more.
    for (let reach = last; start <= last; ) {
      const end = text.indexOf("\n", Math.min(start + reach, last)) + 1;
      const { used, hasStrayQuote } = this.parse(text.slice(start, end));
      reach = hasStrayQuote ? 0 : 2 * (end - start);
      start += used;
      if (hasStrayQuote) start = this.takeUnquotedLine(text, start);
      else if (end > last) break;
    }
    this.pending = text.slice(start);
  }

  /** Stops at a row that has a stray quote or goes on after these lines. */
  private parse(lines: string): { used: number; hasStrayQuote: boolean } {
    let used = 0;
    const step = ({ data, errors, meta }: ParseStepResult<string[][]>): void => {
      if (errors.length > 0) {
        parser.abort();
        return;
      }
      const { line } = this;
      for (; used < meta.cursor; this.line++) used = lines.indexOf("\n", used) + 1;
      this.take(data[0]!, line);
    };
    // Its "fast mode" splits the text twice, which is slower.
    const parser = new Papa.Parser({ delimiter: this.syntax.delimiter, newline: "\n", fastMode: false, step });
    const { errors, meta }: ParseResult<string[]> = parser.parse(lines, 0, true);
    return { used, hasStrayQuote: meta.aborted || errors.length > 0 };
  }

  /** `"Stop" she said` was written without quoting. Left to the parser, it would swallow rows up to the next quote. */
  private takeUnquotedLine(text: string, start: number): number {
    const end = text.indexOf("\n", start);
    const cells = text.slice(start, end).split(this.syntax.delimiter);
    const row = cells.map((cell) => cell.replace(/^"([^"]*)"\s*$/, "$1"));
    this.take(row, this.line++);
    return end + 1;
  }
}

/** Up to `count` rows from the start of a text. */
export function firstRows(text: string, syntax: CsvSyntax, count: number): string[][] {
  const found: string[][] = [];
  const rows = new CsvRows(syntax, (row) => found.push(row));
  try {
    for (let at = 0; at < text.length && found.length < count; at += PEEK_CHARACTERS)
      rows.write(text.slice(at, at + PEEK_CHARACTERS));
    if (found.length < count) rows.end();
  } catch (error) {
    // The text may end within a row. A real fault is met again when the whole is read.
    if (!(error instanceof JsonProblem)) throw error;
  }
  return found.slice(0, count);
}
