import { FirstSeen } from "../../run/first-seen.js";
import type { Run } from "../../run/run.js";

const seen = new FirstSeen();

/** Among one task's rows: for each generated text that has both outcomes, the rows that have it and an outcome. */
export function textsWithBothOutcomes(run: Run, rows: Int32Array): number[][] {
  const { textHash, isBlank } = run.columns;
  if (!textHash.exists || rows.length < 2) return [];
  // Blank texts are all alike, whatever the agent did.
  const counts = (row: number): boolean => textHash.has(row) && !isBlank.at(row) && run.loggedOutcome(row) !== null;
  const texts = new Map<number, number[]>();
  seen.clear(rows.length);
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at]!;
    if (!counts(row)) continue;
    const first = seen.firstWith(textHash.at(row), row);
    if (first !== row && run.loggedOutcome(first) !== run.loggedOutcome(row)) texts.set(textHash.at(row), []);
  }
  if (texts.size === 0) return [];
  for (const row of rows) if (counts(row)) texts.get(textHash.at(row))?.push(row);
  const firstFailure = (same: number[]): number => same.find((row) => !run.loggedOutcome(row))!;
  return [...texts.values()].sort((a, b) => firstFailure(a) - firstFailure(b));
}
