import type { Run } from "./run.js";
import type { Scratch } from "./scratch.js";

/** Rollouts in the order of their groups. Group `g` has the positions from `starts[g]` up to `starts[g + 1]`. */
export interface Rollouts {
  readonly rows: Int32Array;
  readonly groupOf: Int32Array;
  readonly starts: Int32Array;
}

export interface ScoredRollouts extends Rollouts {
  readonly reward: Float64Array;
  readonly advantage: Float64Array;
  /** 1 or 0. Both are 0 where the outcome is unknown. */
  readonly isSuccess: Int32Array;
  readonly isFailure: Int32Array;
}

/** Group `g` is `rows` from `bounds[g]` up to `bounds[g + 1]`. */
export function inGroups(rows: Int32Array, bounds: Int32Array, scratch: Scratch): Rollouts {
  const own = rows.subarray(bounds[0], bounds[bounds.length - 1]);
  const groupOf = scratch.integers(own.length);
  const starts = scratch.integers(bounds.length);
  for (let group = 0, at = 0; group < bounds.length - 1; group++) {
    const end = bounds[group + 1]! - bounds[0]!;
    while (at < end) groupOf[at++] = group;
    starts[group + 1] = end;
  }
  return { rows: own, groupOf, starts };
}

export function scoredAmong(run: Run, all: Rollouts, scratch: Scratch): Rollouts {
  if (!run.columns.unscored.exists) return all;
  const [rows, groupOf] = [scratch.integers(all.rows.length), scratch.integers(all.rows.length)];
  const starts = scratch.integers(all.starts.length);
  let count = 0;
  for (let at = 0; at < rows.length; at++) {
    rows[count] = all.rows[at]!;
    groupOf[count] = all.groupOf[at]!;
    count += Number(run.isScored(all.rows[at]!));
    starts[all.groupOf[at]! + 1] = count;
  }
  return { rows: rows.subarray(0, count), groupOf: groupOf.subarray(0, count), starts };
}
