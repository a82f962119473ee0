import { cellValue, type Dialect, headerKey } from "./csv-dialect.js";

/** A filler is no rollout. A doubtful row could be one, or a spreadsheet's summary. */
type Role = "data" | "filler" | "doubtful";

export const DOUBTFUL_ROW =
  "this looks like a spreadsheet's row of totals or averages, which should be deleted " +
  "(a rollout with such a name needs its success written as true or false)";

const SUMMARY_LABEL = /^(?:(grand total|subtotal)|totals?|sum|average|avg|mean):?$/i;
/** A total may have been rounded. */
const ROUNDING = 0.01;

function labelAt(row: string[]): number {
  let index = 0;
  while (index < row.length && row[index]!.trim() === "") index++;
  return index;
}

/**
 * Tells rollouts from empty rows, the header again (in files that were joined) and rows of totals or averages.
 * It goes by the row and the table's first rows alone, which every thread sees.
 */
export class Fillers {
  private readonly dialect: Dialect;
  private readonly header: string[];
  private readonly successAt: number;
  private readonly taskAt: number;
  private readonly firstRows: string[][];
  /** Those of the first rows that are plainly rollouts. */
  private readonly rollouts: string[][];

  constructor(dialect: Dialect, firstRows: string[][]) {
    this.dialect = dialect;
    this.header = dialect.header.map((cell) => cell.trim());
    this.successAt = dialect.header.map(headerKey).indexOf("success");
    this.taskAt = dialect.header.map(headerKey).indexOf("task");
    this.firstRows = firstRows;
    this.rollouts = firstRows.filter((row) => this.looksOf(row) === "data");
  }

  roleOf(row: string[]): Role {
    const looks = this.looksOf(row);
    return looks === "doubtful" ? this.roleOfSummary(row) : looks;
  }

  private looksOf(row: string[]): Role {
    const at = labelAt(row);
    if (at === row.length) return "filler";
    const label = row[at]!.trim();
    if (label === this.header[at] && row.every((cell, index) => cell.trim() === this.header[index])) return "filler";
    if (!SUMMARY_LABEL.test(label)) return "data";
    const isComputed = (cell: string): boolean => {
      const value = cellValue(cell, this.dialect);
      return value === undefined || typeof value === "number" || cell.trim() === "#DIV/0!";
    };
    return row.slice(at + 1).every(isComputed) ? "doubtful" : "data";
  }

  /** For a row of nothing but numbers after a word such as Total. It is dropped only on evidence. */
  private roleOfSummary(row: string[]): Role {
    const at = labelAt(row);
    const label = row[at]!.trim();
    const outcome = this.valueIn(row, this.successAt);
    const hasOutcome = outcome === 0 || outcome === 1;
    const isCountOrShare = outcome !== undefined && !hasOutcome && !this.hasGradedOutcomes();
    if (SUMMARY_LABEL.exec(label)![1] || isCountOrShare) return "filler";
    if (this.isTask(label, at)) return "data";
    // Spreadsheets start their labels with a capital, and scripts seldom do.
    const isLowerCase = label === label.toLowerCase();
    const lacksTask = this.taskAt >= 0 && (row[this.taskAt] ?? "").trim() === "";
    const mayExceed = !hasOutcome && !isLowerCase && !this.firstRows.some((first) => first.join() === row.join());
    if (lacksTask || this.addsUp(row, at, mayExceed)) return isLowerCase && hasOutcome ? "doubtful" : "filler";
    return isLowerCase ? "data" : "doubtful";
  }

  private valueIn(row: string[], index: number): unknown {
    return cellValue(row[index] ?? "", this.dialect);
  }

  private numbersAt(index: number): number[] {
    const values = this.rollouts.map((row) => this.valueIn(row, index));
    return values.map((value) => (typeof value === "string" ? 0 : Number(value) || 0));
  }

  private hasGradedOutcomes(): boolean {
    return this.numbersAt(this.successAt).some((outcome) => outcome !== 0 && outcome !== 1);
  }

  /** A plain rollout has this name too, or two rows running do. */
  private isTask(label: string, at: number): boolean {
    const hasLabel = (row: string[] | undefined): boolean => row?.[at]?.trim() === label;
    return (
      this.rollouts.some(hasLabel) ||
      this.firstRows.some((row, index, rows) => hasLabel(row) && hasLabel(rows[index + 1]))
    );
  }

  /** Each number is its column's sum over the first rows. A total further down `mayExceed` that. */
  private addsUp(row: string[], at: number, mayExceed: boolean): boolean {
    let isTelling = false;
    for (let index = at + 1; index < row.length; index++) {
      const value = this.valueIn(row, index);
      if (typeof value !== "number") continue;
      const numbers = this.numbersAt(index);
      const sum = numbers.reduce((total, number) => total + number, 0);
      const excess = (value - sum) / (Math.abs(sum) || 1);
      if (excess < -ROUNDING || (!mayExceed && excess > ROUNDING)) return false;
      isTelling ||= Math.abs(sum) > Math.max(0, ...numbers.map(Math.abs));
    }
    return isTelling;
  }
}
