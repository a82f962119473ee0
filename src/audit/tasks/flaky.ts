import type { Sum } from "../../run/block.js";
import type { Run } from "../../run/run.js";
import { sameTexts, sameTextsAmong } from "../../run/same-texts.js";

function hasBothOutcomes(run: Run, rows: readonly number[]): boolean {
  return rows.some((row) => run.loggedOutcome(row) === true) && rows.some((row) => run.loggedOutcome(row) === false);
}

/** The generated texts that have both outcomes within a group. */
export const flakyTexts: Sum = (block, into) => {
  for (const { group, rows } of block.once(sameTexts)) into[group]! += Number(hasBothOutcomes(block.run, rows));
};

/** Among one task's rows: for each generated text that has both outcomes, the rows that have it and an outcome. */
export function textsWithBothOutcomes(run: Run, rows: Int32Array): number[][] {
  const firstFailure = (same: number[]): number => same.find((row) => !run.loggedOutcome(row))!;
  return sameTextsAmong(run, rows, Int32Array.of(0, rows.length))
    .filter((same) => hasBothOutcomes(run, same.rows))
    .map((same) => same.rows.filter((row) => run.loggedOutcome(row) !== null))
    .sort((a, b) => firstFailure(a) - firstFailure(b));
}
