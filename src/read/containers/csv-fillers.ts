import { cellValue, type Dialect, headerKey } from "./csv-dialect.js";

/** Only data is a rollout. A doubtful row could be one, or a spreadsheet's summary. */
type Role = "data" | "filler" | "summary" | "doubtful";

const SUMMARY_LABEL = /^(?:(?:grand |sub)?totals?|sum|average|avg|mean):?$/i;
/** A total may have been rounded. */
const ROUNDING = 0.01;

function labelAt(row: string[]): number {
  let index = 0;
  while (index < row.length && row[index]!.trim() === "") index++;
  return index;
}

export function labelOf(row: string[]): string {
  return row[labelAt(row)]!.trim();
}

/**
 * Tells rollouts from empty rows, the header again (in files that were joined) and rows of totals or averages.
 * It goes by the row and the table's first rows alone, which every thread sees.
 */
export class Fillers {
  private readonly dialect: Dialect;
  private readonly header: string[];
  private readonly quotedFirstName: string;
  private readonly outcomeAt: number;
  private readonly taskAt: number;
  private readonly firstRows: string[][];
  /** Those of the first rows that are plainly rollouts. */
  private readonly rollouts: string[][];

  constructor(dialect: Dialect, firstRows: string[][], outcomePath: string) {
    this.dialect = dialect;
    this.header = dialect.header.map((cell) => cell.trim());
    this.quotedFirstName = `"${this.header[0]}"`;
    this.outcomeAt = dialect.header.map(headerKey).indexOf(headerKey(outcomePath));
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
    // After a byte order mark, the first cell keeps its quotes.
    const startsAsHeader = label === this.header[at] || label === this.quotedFirstName;
    if (startsAsHeader && row.every((cell, index) => index === at || cell.trim() === this.header[index]))
      return "filler";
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
    const label = labelOf(row);
    if (this.isTask(label, at)) return "data";
    const outcome = this.valueIn(row, this.outcomeAt);
    const hasOutcome = outcome === 0 || outcome === 1;
    const isCountOrShare = outcome !== undefined && !hasOutcome && !this.hasGradedOutcomes();
    const lacksTask = this.taskAt >= 0 && (row[this.taskAt] ?? "").trim() === "";
    const isUnlikeRollouts = isCountOrShare || lacksTask || this.addsUp(row, at, false);
    // Spreadsheets start their labels with a capital, and scripts seldom do.
    if (label === label.toLowerCase()) {
      if (isUnlikeRollouts && (outcome === undefined || (lacksTask && !hasOutcome))) return "summary";
      return isUnlikeRollouts || (hasOutcome && this.addsUp(row, at, true)) ? "doubtful" : "data";
    }
    const isBelowFirstRows = !this.firstRows.some((first) => first.join() === row.join());
    const lacksOutcome = this.outcomeAt >= 0 && outcome === undefined;
    if (isUnlikeRollouts || (lacksOutcome && isBelowFirstRows && this.addsUp(row, at, true))) return "summary";
    return hasOutcome && !/^sub/i.test(label) && this.hasMixedOutcomes() ? "data" : "doubtful";
  }

  private valueIn(row: string[], index: number): unknown {
    return cellValue(row[index] ?? "", this.dialect);
  }

  private numbersAt(index: number): number[] {
    const values = this.rollouts.map((row) => this.valueIn(row, index));
    return values.map((value) => (typeof value === "string" ? 0 : Number(value) || 0));
  }

  private hasGradedOutcomes(): boolean {
    return this.numbersAt(this.outcomeAt).some((outcome) => outcome !== 0 && outcome !== 1);
  }

  /** Then neither the sum nor the mean of the outcomes can be 0 or 1. */
  private hasMixedOutcomes(): boolean {
    const successes = this.numbersAt(this.outcomeAt).filter((outcome) => outcome === 1).length;
    return successes > 1 && successes < this.rollouts.length;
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
