import { type CsvSyntax, firstRows } from "./csv-scanner.js";

/** How a spreadsheet or a script happened to write a table. */
export interface Dialect extends CsvSyntax {
  readonly header: string[];
  /** Rows up to and including the header, titles among them. */
  readonly rowsBeforeData: number;
  /** Up to a hundred rows from below the header. */
  readonly firstRows: string[][];
  /** How many cells a row has, which a delimiter at its end makes one more than the header's. */
  readonly width: number;
  /** Known if the first rows hold numbers that only one of the two marks explains. */
  readonly decimalMark: "." | "," | undefined;
}

const SEARCHED_ROWS = 100;
const LONGEST_NAME = 256;

/** "Tool Calls " and "tool_calls" are one header. */
export function headerKey(header: string): string {
  return header
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, "_");
}

/** Spares the search most of a wide table's cells, and its long texts. */
function mayBeName(cell: string): boolean {
  return cell.length <= LONGEST_NAME && !POINT_DECIMAL.test(cell);
}

/** The header is the row, and the delimiter the one, with the most expected column names. Titles have few. */
export function findDialect(head: string, isExpected: (key: string) => boolean): Dialect | undefined {
  const hasBareCr = /^[^\r\n]*\r+[^\r\n]/.test(head);
  let best: { delimiter: string; rows: string[][]; index: number } | undefined;
  let bestScore = 0;
  for (const delimiter of [",", ...["\t", ";", "|"].filter((other) => head.includes(other))]) {
    const rows = firstRows(head, { delimiter, hasBareCr }, SEARCHED_ROWS);
    for (const [index, row] of rows.entries()) {
      const score = new Set(row.filter(mayBeName).map(headerKey).filter(isExpected)).size;
      if (score > bestScore) [best, bestScore] = [{ delimiter, rows, index }, score];
    }
  }
  if (!best) return undefined;
  const { delimiter, rows, index } = best;
  const [header, below] = [rows[index]!, rows.slice(index + 1)];
  return {
    delimiter,
    hasBareCr,
    header,
    rowsBeforeData: index + 1,
    firstRows: below,
    width: Math.max(header.length, below[0]?.length ?? 0),
    decimalMark: decimalMarkOf(below.flat()),
  };
}

const WORDS = new Map<string, boolean | number | null>([
  ...["null", "none", "na", "n/a", "#n/a", "<na>"].map((word) => [word, null] as const),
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
  if (decimalMark === written || (isUsual && decimalMark === undefined)) return asDecimal;
  // Without semicolons, a cell such as "1,5" may be a reply, and is too little to make 1.125 a thousand times larger.
  const isSettled = decimalMark !== undefined && (written === "," || delimiter === ";");
  return isSettled ? asThousands : `${text} (${asThousands} or ${asDecimal}?)`;
}

function numberWritten(text: string, dialect: Dialect): number | string | undefined {
  if (THOUSANDS_OR_DECIMAL.test(text)) return thousandsOrDecimal(text, dialect);
  if (POINT_DECIMAL.test(text)) return Number(text);
  if (COMMA_DECIMAL.test(text)) return Number(text.replace(/[. \u00a0\u202f]/g, "").replace(",", "."));
  if (GROUPED_POINT_DECIMAL.test(text)) return Number(text.replace(/[^\d.+-]/g, ""));
  const share = text.length < 30 && text.endsWith("%") ? cellValue(text.slice(0, -1), dialect) : undefined;
  return typeof share === "number" ? share / 100 : undefined;
}

/** Digits and perhaps a point, as most cells are. Up to 15 digits, the one division is rounded as Number would. */
function plainNumber(cell: string): number | undefined {
  let digits = 0;
  let scale = 0;
  for (let at = 0; at < cell.length; at++) {
    const code = cell.charCodeAt(at);
    if (code === 0x2e && scale === 0 && at > 0) scale = 1;
    else if (code < 0x30 || code > 0x39 || at >= 15) return undefined;
    else {
      digits = 10 * digits + (code - 0x30);
      scale *= 10;
    }
  }
  return cell === "" ? undefined : digits / (scale || 1);
}

export function cellValue(cell: string, dialect: Dialect): unknown {
  const isPointDecimal = dialect.delimiter === "," || (dialect.delimiter !== ";" && dialect.decimalMark !== ",");
  const plain = isPointDecimal ? plainNumber(cell) : undefined;
  if (plain !== undefined) return plain;
  const text = cell.trim();
  if (text === "") return undefined;
  // Digits, signs and marks come before the letters in ASCII.
  if (text.charCodeAt(0) <= 0x39 && isPointDecimal && POINT_DECIMAL.test(text)) return Number(text);
  const word = text.length <= 5 ? (WORDS.get(text) ?? WORDS.get(text.toLowerCase())) : undefined;
  if (word !== undefined) return word ?? undefined;
  const signed = text.startsWith("\u2212") ? `-${text.slice(1)}` : text;
  return (signed.charCodeAt(0) <= 0x39 ? numberWritten(signed, dialect) : undefined) ?? signed;
}
