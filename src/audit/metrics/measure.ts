import type { Sum } from "../../run/block.js";
import type { Run } from "../../run/run.js";
import { countWhere, type RowTest } from "./sums.js";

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

/** A count of scored rollouts. A finding picks its examples by the same test. */
export interface RolloutCount extends Measure {
  readonly holds: RowTest;
}

export function isRolloutCount(measure: Measure & { unit?: string }): measure is RolloutCount {
  return "holds" in measure && measure.unit !== "share";
}

export function rolloutsThat(holds: RowTest, ...basis: Sum[]): RolloutCount {
  return { ...total(countWhere(holds), ...basis), holds };
}
