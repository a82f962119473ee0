import { parse } from "csv-parse/sync";
import { JsonProblem } from "../json/problem.js";
import { breaksIn, type CsvSyntax, OPEN_QUOTE, type TakeRow } from "./csv-scanner.js";

/** For a table that is held whole, such as a lookup. */
export function eachRowOfText(text: string, syntax: CsvSyntax, take: TakeRow): void {
  let isQuoteOpen = false;
  const rows = parse(text, {
    bom: true,
    delimiter: syntax.delimiter,
    record_delimiter: ["\n", "\r\n", syntax.hasBareCr ? "\r" : "\r\r\n"],
    relax_column_count: true,
    relax_quotes: true,
    // With those two, a row is skipped only if its quote is never closed.
    skip_records_with_error: true,
    on_skip: (): undefined => {
      isQuoteOpen = true;
    },
  });
  // csv-parse can number the rows too, but counts a quoted CRLF twice.
  let line = 1;
  for (const row of rows) {
    const breaks = breaksIn(row.join(syntax.delimiter), syntax);
    take(row, line, breaks);
    line += 1 + breaks;
  }
  if (isQuoteOpen) throw new JsonProblem("syntax", OPEN_QUOTE, line);
}
