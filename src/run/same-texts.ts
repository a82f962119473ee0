import type { Block } from "./block.js";
import { FirstSeen } from "./first-seen.js";

/** Two or more rollouts of one group that have the same text, not blank. */
export interface SameText {
  /** Its position in the block. */
  readonly group: number;
  readonly rows: number[];
}

/** Most groups have none, so this one loop spares every other look at the texts. */
export function sameTexts({ run, groupCount, all: { rows, starts } }: Block): SameText[] {
  const hashes = run.columns.textHash.values;
  const isBlank = run.codesOf(run.columns.isBlank);
  const sets = new Map<number, SameText>();
  const seen = new FirstSeen();
  for (let group = 0, at = 0; group < groupCount && hashes.length > 0; group++) {
    const end = starts[group + 1]!;
    for (seen.clear(end - at); at < end; at++) {
      const row = rows[at]!;
      if (isBlank[row] === 1 || Number.isNaN(hashes[row])) continue;
      const first = seen.firstWith(hashes[row]!, row);
      if (first !== row && !sets.get(first)?.rows.push(row)) sets.set(first, { group, rows: [first, row] });
    }
  }
  return [...sets.values()];
}
