import type { Bytes } from "./bytes.js";
import { cellValue, type Dialect } from "./csv-dialect.js";

const LABELS = "(?:(?:grand |sub)?totals?|sum|average|avg|mean):?";
const LABEL = new RegExp(`^${LABELS}$`, "i");
const LABELLED_LINE = new RegExp(`[\\r\\n][ ,;|\\t]{0,200}${LABELS} *[,;|\\t\\r\\n]`, "i");
const OVERLAP = 256;

/** A quoted cell may hold a line break, and a total is judged by the rows above it. */
export async function mustBeReadWhole(bytes: Bytes): Promise<boolean> {
  let text = "";
  for await (const chunk of bytes.chunks()) {
    text = text.slice(-OVERLAP) + chunk.toString("latin1");
    if (text.includes('"') || LABELLED_LINE.test(text)) return true;
  }
  return false;
}

type Take = (row: string[], line: number) => void;

/** The numbers of each column, over some rows. */
class Sums {
  private readonly sums: Float64Array;
  private readonly counts: Float64Array;

  constructor(width: number) {
    this.sums = new Float64Array(width);
    this.counts = new Float64Array(width);
  }

  add(column: number, value: number): void {
    this.sums[column]! += value;
    this.counts[column]!++;
  }

  /** Whether the numbers are these columns' sums or means, as the label says. A column of words cannot object. */
  explain(numbers: readonly unknown[], label: string): boolean {
    const verdicts = numbers.flatMap((value, column) => {
      const [sum, count] = [this.sums[column]!, this.counts[column]];
      if (typeof value !== "number" || !count) return [];
      const isSum = /total|sum/i.test(label) && roundsTo(sum, value);
      return isSum || (!/sum/i.test(label) && roundsTo(sum / count, value));
    });
    return verdicts.length > 0 && verdicts.every(Boolean);
  }
}

/** To the digits that are shown. The rows were rounded too, and a 1 is no way to write 0.6. */
function roundsTo(exact: number, shown: number): boolean {
  const decimals = String(shown).split(".")[1]?.length ?? 0;
  const rounding = Math.min(0.5 / 10 ** decimals, 0.05 * Math.abs(shown));
  return Math.abs(exact - shown) <= rounding + 1e-3 * Math.abs(shown) + 1e-9;
}

/**
 * Passes on the rollouts of a table, without its empty rows, its header again (in joined files) and its totals.
 * A total has a label such as Total or Mean, then the totals of all the rows above, or of those since the last total.
 */
export class RolloutRows {
  private readonly dialect: Dialect;
  private readonly header: string[];
  private readonly take: Take;
  private readonly mayHoldTotals: boolean;
  private readonly all: Sums;
  private section: Sums;
  /** A section can have several totals, and ends with the rollout after them. */
  private isAfterTotal = false;
  private previousLabel = "";
  /** By label, the rows that are totals unless a later one shows the label to be a task. */
  private readonly totals = new Map<string, { row: string[]; line: number }[]>();
  private readonly tasks = new Set<string>();

  constructor(dialect: Dialect, take: Take, mayHoldTotals = true) {
    this.dialect = dialect;
    this.header = dialect.header.map((cell) => cell.trim());
    this.take = take;
    this.mayHoldTotals = mayHoldTotals;
    this.all = new Sums(dialect.width);
    this.section = new Sums(dialect.width);
  }

  add(row: string[], line: number): void {
    const at = row.findIndex(isFilled);
    if (at < 0) return;
    const label = row[at]!.trim();
    if (this.isHeader(row, at, label)) return;
    const { previousLabel } = this;
    this.previousLabel = label;
    // A spreadsheet names a subtotal after the rows above it.
    if (this.mayHoldTotals && (LABEL.test(label) || label === `${previousLabel} Total`) && !this.tasks.has(label)) {
      const earlier = this.totals.get(label) ?? [];
      if (label !== previousLabel && this.isTotal(row, at, label)) {
        earlier.push({ row, line });
        this.totals.set(label, earlier);
        this.isAfterTotal = true;
        return;
      }
      this.tasks.add(label);
      this.totals.delete(label);
      for (const rollout of earlier) this.addRollout(rollout.row, rollout.line);
    }
    if (this.mayHoldTotals) this.addRollout(row, line);
    else this.take(row, line);
  }

  /** To be asked when all rows have been added. */
  summaries(): { label: string; line: number }[] {
    return [...this.totals].flatMap(([label, rows]) => rows.map(({ line }) => ({ label, line })));
  }

  private addRollout(row: string[], line: number): void {
    if (this.isAfterTotal) this.section = new Sums(this.dialect.width);
    this.isAfterTotal = false;
    for (let column = 0; column < row.length; column++) {
      const value = cellValue(row[column]!, this.dialect);
      if (typeof value !== "number" || Number.isNaN(value)) continue;
      this.all.add(column, value);
      this.section.add(column, value);
    }
    this.take(row, line);
  }

  private isHeader(row: string[], at: number, label: string): boolean {
    // After a byte order mark, the first cell keeps its quotes.
    const name = label.startsWith('"') ? label.slice(1, -1) : label;
    return name === this.header[at] && row.every((cell, index) => index === at || cell.trim() === this.header[index]);
  }

  private isTotal(row: string[], at: number, label: string): boolean {
    const values = row.map((cell, column) =>
      column === at || cell.trim() === "#DIV/0!" ? undefined : cellValue(cell, this.dialect),
    );
    if (values.some((value) => value !== undefined && typeof value !== "number")) return false;
    return this.all.explain(values, label) || this.section.explain(values, label);
  }
}

export function isFilled(cell: string): boolean {
  return cell.trim() !== "";
}
