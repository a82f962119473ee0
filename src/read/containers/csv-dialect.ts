import { parse } from "csv-parse/sync";

/** How a spreadsheet or a script happened to write a table. */
export interface Dialect {
  readonly delimiter: string;
  readonly header: string[];
  /** Rows up to and including the header, titles among them. */
  readonly rowsBeforeData: number;
  /** Known if the first rows hold numbers that only one of the two marks explains. */
  readonly decimalMark: "." | "," | undefined;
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
    const rows: string[][] = parse(head, { ...CSV_OPTIONS, delimiter, to: 100, skip_records_with_error: true });
    rows.forEach((header, index) => {
      const score = new Set(header.map(headerKey).filter(isExpected)).size;
      if (score <= bestScore) return;
      bestScore = score;
      best = { delimiter, header, rowsBeforeData: index + 1, decimalMark: decimalMarkOf(rows.slice(index + 1).flat()) };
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
const POINT_DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const COMMA_DECIMAL = /^[+-]?(\d+|\d{1,3}([. \u00a0\u202f]\d{3})+),\d+(e[+-]?\d+)?$/i;
const GROUPED_POINT_DECIMAL = /^[+-]?[1-9]\d{0,2}((,\d{3})+|([ '\u00a0\u202f\u2019]\d{3})+)(\.\d+)?$/;
const THOUSANDS_OR_DECIMAL = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;

function decimalMarkOf(cells: string[]): Dialect["decimalMark"] {
  const telling = cells.map((cell) => cell.trim()).filter((cell) => !THOUSANDS_OR_DECIMAL.test(cell));
  const hasPoint = telling.some((cell) => cell.includes(".") && POINT_DECIMAL.test(cell));
  const hasComma = telling.some((cell) => COMMA_DECIMAL.test(cell));
  return hasPoint === hasComma ? undefined : hasPoint ? "." : ",";
}

/** "1,234" or "1.234": the table's other numbers settle it, else its delimiter. Unsettled, reading it as a number fails. */
function thousandsOrDecimal(text: string, { delimiter, decimalMark }: Dialect): number | string {
  const [asThousands, asDecimal] = [Number(text.replace(/[.,]/, "")), Number(text.replace(",", "."))];
  const written = text.includes(".") ? "." : ",";
  const isUsual = written === (delimiter === ";" ? "," : ".");
  if (decimalMark === written || (isUsual && (written === "." || decimalMark === undefined))) return asDecimal;
  return decimalMark === undefined ? `${text} (${asThousands} or ${asDecimal}?)` : asThousands;
}

export function cellValue(cell: string, dialect: Dialect): unknown {
  if (WORDS.has(cell)) return WORDS.get(cell);
  if (POINT_DECIMAL.test(cell) && dialect.delimiter !== ";") return Number(cell);
  const text = cell.trim().replace(/^\u2212/, "-");
  if (text.length <= 5 && WORDS.has(text.toLowerCase())) return WORDS.get(text.toLowerCase());
  if (THOUSANDS_OR_DECIMAL.test(text)) return thousandsOrDecimal(text, dialect);
  if (POINT_DECIMAL.test(text)) return Number(text);
  if (COMMA_DECIMAL.test(text)) return Number(text.replace(/[. \u00a0\u202f]/g, "").replace(",", "."));
  if (GROUPED_POINT_DECIMAL.test(text)) return Number(text.replace(/[^\d.+-]/g, ""));
  const share = text.length < 30 && text.endsWith("%") ? cellValue(text.slice(0, -1), dialect) : undefined;
  return typeof share === "number" ? share / 100 : text;
}

/** A spreadsheet's line of sums. A task of that name would have an outcome beside it. */
export function isRowOfTotals(row: string[], dialect: Dialect): boolean {
  if (!/^\s*(grand |sub)?totals?:?\s*$/i.test(row[0] ?? "")) return false;
  const outcome = row[dialect.header.map(headerKey).indexOf("success")]?.trim();
  const isSum = (cell: string): boolean => cell.trim() === "" || typeof cellValue(cell, dialect) === "number";
  return /^\s*[A-Z]/.test(row[0]!) && outcome !== "0" && outcome !== "1" && row.slice(1).every(isSum);
}
