import type { Block } from "./block.js";
import { FirstSeen } from "./first-seen.js";
import type { Run } from "./run.js";

/** Two or more rollouts of one group that have the same text, not blank. */
export interface SameText {
  /** Its position in the block. */
  readonly group: number;
  readonly rows: number[];
}

const seen = new FirstSeen();

/** Group `g` is `rows` from `starts[g]` up to `starts[g + 1]`. */
export function sameTextsAmong(run: Run, rows: Int32Array, starts: Int32Array): SameText[] {
  const hashes = run.columns.textHash.values;
  const isBlank = run.codesOf(run.columns.isBlank);
  let sets: Map<number, SameText> | undefined;
  for (let group = 0, at = 0; group + 1 < starts.length && hashes.length > 0; group++) {
    const end = starts[group + 1]!;
    for (seen.clear(end - at); at < end; at++) {
      const row = rows[at]!;
      // Blank texts are all alike, whatever the agent did.
      if (isBlank[row] === 1 || Number.isNaN(hashes[row])) continue;
      const first = seen.firstWith(hashes[row]!, row);
      if (first === row) continue;
      sets ??= new Map();
      if (!sets.get(first)?.rows.push(row)) sets.set(first, { group, rows: [first, row] });
    }
  }
  return sets ? [...sets.values()] : [];
}

/** Most groups have none, so this one loop spares every other look at the texts. */
export function sameTexts({ run, all }: Block): SameText[] {
  return sameTextsAmong(run, all.rows, all.starts);
}
