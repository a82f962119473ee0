import { AuditError } from "../../rollout/errors.js";
import type { JsonObject } from "../../rollout/values.js";
import { quoted } from "../../rollout/wording.js";

/** One row of `--labels`. Keys that it does not give are "". */
export interface LabelRow {
  readonly line: number;
  readonly id: string;
  readonly task: string;
  readonly run: string;
  readonly step: string;
  readonly success: boolean | null;
  /** Its other columns, as far as the run reads them. */
  readonly fields: JsonObject | undefined;
}

/** Plain data, so that threads can share it. */
export interface LabelTable {
  readonly file: string;
  readonly rows: readonly LabelRow[];
  /** Whether its `success` column holds verdicts. */
  readonly judges: boolean;
  /** The paths of its other columns. */
  readonly paths: readonly string[];
  /** The names of those that the run reads. */
  readonly columns: readonly string[];
  /** `convert` wrote its rows. */
  readonly isSample: boolean;
  /** For the report's header. */
  readonly remarks: readonly string[];
  /** For each row, the rollouts that it fitted with their whole id or position, and with only the end of one. */
  readonly wholeFits: Fits;
  readonly endFits: Fits;
}

/** In memory that threads share, for each row: 0, a mark of the one rollout that it fitted, or one of these. */
type Fits = Int32Array;
const SEVERAL = -1;
const BARRED = -2;

export function noFits(rows: number): Fits {
  return new Int32Array(new SharedArrayBuffer(4 * rows));
}

/** Notes that a row fits the rollout of this mark. False if it may not. */
export function noteFit(fits: Fits, row: number, mark: number): boolean {
  const earlier = Atomics.compareExchange(fits, row, 0, mark);
  if (earlier > 0 && earlier !== mark) Atomics.store(fits, row, SEVERAL);
  return earlier !== BARRED;
}

/** After a reading: a row that is one rollout's whole id may not fit the end of another's. True if any did. */
export function barEndFits({ wholeFits, endFits }: LabelTable): boolean {
  let isAnyBarred = false;
  for (let row = 0; row < endFits.length; row++) {
    if (wholeFits[row] === 0 || endFits[row] === 0 || endFits[row] === BARRED) continue;
    endFits[row] = BARRED;
    isAnyBarred = true;
  }
  return isAnyBarred;
}

/** Once every rollout has been read. Refuses labels that fit nothing, or more than their one rollout. */
export function countMatches({ file, rows, wholeFits, endFits }: LabelTable): { matched: number; unmatched: number } {
  const fits = wholeFits.map((whole, row) => {
    const end = endFits[row] === BARRED ? 0 : endFits[row]!;
    return whole !== 0 && end !== 0 ? SEVERAL : whole || end;
  });
  const ambiguous = rows[fits.indexOf(SEVERAL)];
  if (ambiguous) {
    throw new AuditError(
      `the id ${quoted(ambiguous.id)} fits several rollouts. Add a task, step or run column, or write the id as FILE:LINE.`,
      { file, line: ambiguous.line },
    );
  }
  const matched = fits.reduce((count, fit) => count + Math.sign(fit), 0);
  if (matched > 0) return { matched, unmatched: rows.length - matched };
  const { id, task, line } = rows[0]!;
  throw new AuditError(
    `no label fits a rollout; the first is for the ${id ? "id" : "task"} ${quoted(id || task)}. \`score --out rows.csv\` lists every id and task.`,
    { file, line },
  );
}
