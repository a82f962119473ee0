import { parse } from "csv-parse/sync";

/** How a spreadsheet or a script happened to write a table. */
export interface Dialect {
  readonly delimiter: string;
  readonly header: string[];
  /** Rows up to and including the header, titles among them. */
  readonly rowsBeforeData: number;
}

export const CSV_OPTIONS = {
  bom: true,
  relax_column_count: true,
  relax_quotes: true,
  record_delimiter: ["\r\n", "\n", "\r"],
};

/** "Tool Calls " and "tool_calls" are one header. */
export function headerKey(header: string): string {
  return header
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, "_");
}

/** The header is the row, and the delimiter the one, with the most expected column names. Titles have few. */
export function findDialect(head: string, isExpected: (key: string) => boolean): Dialect | undefined {
  let best: Dialect | undefined;
  let bestScore = 0;
  for (const delimiter of [",", "\t", ";", "|"]) {
    const rows: string[][] = parse(head, { ...CSV_OPTIONS, delimiter, to: 30, skip_records_with_error: true });
    rows.forEach((header, index) => {
      const score = new Set(header.map(headerKey).filter(isExpected)).size;
      if (score <= bestScore) return;
      bestScore = score;
      best = { delimiter, header, rowsBeforeData: index + 1 };
    });
  }
  return best;
}

const WORDS = new Map<string, unknown>([
  ...["", "null", "none", "na", "n/a", "#n/a", "<na>"].map((word) => [word, undefined] as const),
  ["true", true],
  ["false", false],
  ["nan", Number.NaN],
]);
const POINT_DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const COMMA_DECIMAL = /^[+-]?(\d+|\d{1,3}([. \u00a0\u202f]\d{3})+),\d+(e[+-]?\d+)?$/i;
const THOUSANDS_OR_DECIMAL = /^[+-]?[1-9]\d{0,2},\d{3}$/;

/** A cell's value. "1,234" outside a semicolon file could be either number: it stays text, and reading it fails. */
export function cellValue(cell: string, delimiter: string): unknown {
  if (POINT_DECIMAL.test(cell)) return Number(cell);
  const text = cell.trim().replace(/^\u2212/, "-");
  if (text !== cell) return cellValue(text, delimiter);
  if (text.length <= 5 && WORDS.has(text.toLowerCase())) return WORDS.get(text.toLowerCase());
  if (COMMA_DECIMAL.test(text) && (delimiter === ";" || !THOUSANDS_OR_DECIMAL.test(text))) {
    return Number(text.replace(/[. \u00a0\u202f]/g, "").replace(",", "."));
  }
  const share = text.length < 30 && text.endsWith("%") ? cellValue(text.slice(0, -1), delimiter) : undefined;
  return typeof share === "number" ? share / 100 : text;
}
