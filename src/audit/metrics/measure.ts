import type { Block, Sum } from "../../run/block.js";
import type { Run } from "../../run/run.js";
import type { RowTest } from "./sums.js";

/** A figure that any set of groups has: the whole run, a step, a task. */
export interface Measure {
  /** Measures that name the same sum share the work. */
  readonly adds: readonly Sum[];
  /** From the totals of `adds`; null without a basis. */
  value(totals: readonly number[], run: Run): number | null;
  /** Where this is false the figure is null, and costs nothing. */
  needs?(run: Run): boolean;
  /** Ranks the groups that add to its first sum. The worst few are kept, as examples. */
  readonly worstBy?: Sum;
}

/** The total of `count`, once every total of `basis` is above 0. */
export function total(count: Sum, ...basis: Sum[]): Measure {
  return { adds: [count, ...basis], value: ([own, ...others]) => (others.every((sum) => sum > 0) ? own! : null) };
}

export function ratio(part: number, whole: number): number | null {
  return whole > 0 ? part / whole : null;
}

export function shareOf(part: Sum, whole: Sum): Measure {
  return { adds: [part, whole], value: ([own, all]) => ratio(own!, all!) };
}

/** The positions, among a block's scored rollouts, of those that count. */
export type Picker = (block: Block) => Int32Array;

/** A count of scored rollouts. A finding takes its examples from among them. */
export interface RolloutCount extends Measure {
  readonly pick: Picker;
}

export function isRolloutCount(measure: Measure): measure is RolloutCount {
  return "pick" in measure;
}

export function countOfPicked(pick: Picker): Sum {
  return (block, into) => {
    const picked = block.once(pick);
    const { groupOf } = block.scored;
    for (let at = 0; at < picked.length; at++) into[groupOf[picked[at]!]!]!++;
  };
}

export function rolloutsPicked(pick: Picker, ...basis: Sum[]): RolloutCount {
  return { ...total(countOfPicked(pick), ...basis), pick };
}

/** As slow as `countWhere`, and for the same reason. */
export function rolloutsThat(holds: RowTest, ...basis: Sum[]): RolloutCount {
  const pick: Picker = ({ run, scratch, scored: { rows } }) => {
    const picked = scratch.integers(rows.length);
    let count = 0;
    for (let at = 0; at < rows.length; at++) if (holds(run, rows[at]!)) picked[count++] = at;
    return picked.subarray(0, count);
  };
  return rolloutsPicked(pick, ...basis);
}
