import { FirstSeen } from "../../run/first-seen.js";
import type { Run } from "../../run/run.js";

const seen = new FirstSeen();

/** Among one task's rows: for each generated text that has both outcomes, the rows that have it and an outcome. */
export function textsWithBothOutcomes(run: Run, rows: Int32Array): number[][] {
  const { textHash, isBlank } = run.columns;
  if (!textHash.exists || rows.length < 2) return [];
  const hashes = textHash.values;
  const blanks = run.codesOf(isBlank);
  let texts: Map<number, number[]> | undefined;
  seen.clear(rows.length);
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at]!;
    const outcome = run.loggedOutcome(row);
    // Blank texts are all alike, whatever the agent did.
    if (outcome === null || blanks[row] === 1 || Number.isNaN(hashes[row])) continue;
    const first = seen.firstWith(hashes[row]!, row);
    if (first !== row && run.loggedOutcome(first) !== outcome) texts = (texts ?? new Map()).set(hashes[row]!, []);
  }
  if (!texts) return [];
  for (const row of rows) if (run.loggedOutcome(row) !== null) texts.get(hashes[row]!)?.push(row);
  const firstFailure = (same: number[]): number => same.find((row) => !run.loggedOutcome(row))!;
  return [...texts.values()].sort((a, b) => firstFailure(a) - firstFailure(b));
}
