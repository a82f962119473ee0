import { sumOf } from "../../rollout/collections.js";
import { type Fault, type Periods, periodsOf, type Shift, shiftOf } from "./fault.js";
import { findChange, LEVEL_STEPS, type LevelChange, levelStepsOf } from "./scan.js";
import { Series, type Window } from "./series.js";
import type { Timeline } from "./timeline.js";

export interface Drift extends Fault {
  readonly length: Shift;
  /** NaN where the outcome is unknown. */
  readonly success: Shift;
  /** The steps that `success` compares: those around the drift. */
  readonly around: Periods;
  /** Success did rise, but at the pace that it kept before and after. */
  readonly risesAnyway: boolean;
}

/** In standard errors. */
const RISES = 2.3;

const isByHalf = (before: Window, after: Window): boolean => Math.abs(after.mean - before.mean) >= before.mean / 2;

/** How much of a series a straight line in `heightAt(step)` explains, in squared standard errors. */
function explainedBy(series: Series, heightAt: (step: number) => number): number {
  const { groups, mean, error } = series.window(0, series.length);
  const points = series.cells.map((cell, position) => ({ cell, height: heightAt(series.steps[position]!) }));
  const centre = sumOf(points, ({ cell, height }) => cell.groups * height) / groups;
  const product = sumOf(points, ({ cell, height }) => (cell.sum - cell.groups * mean) * height);
  const squares = sumOf(points, ({ cell, height }) => cell.groups * (height - centre) ** 2);
  return product ** 2 / squares / (error ** 2 * groups);
}

/** Whether success follows a steady climb clearly better than it follows a brief change of length. */
function keepsOwnPace(success: Series, length: Series, { start, end }: LevelChange): boolean {
  if (end - start > length.length / 5) return false;
  const [from, to] = [length.steps[start - 1]!, length.steps[end]!];
  const withLength = explainedBy(success, (step) => Math.min(to, Math.max(from, step)));
  return explainedBy(success, (step) => step) > withLength + 3;
}

function driftOf(timeline: Timeline, length: Series, direction: 1 | -1): Drift | undefined {
  const change = findChange(length, { direction, matters: isByHalf, lasting: LEVEL_STEPS });
  if (!change || !isByHalf(change.before, change.after)) return undefined;
  // The return from a swing the other way is no drift.
  if (direction * (change.after.mean - length.window(0, levelStepsOf(length)).mean) < change.before.mean / 4)
    return undefined;
  const success = new Series(timeline, (step) => step.success);
  // Only progress around the drift excuses it, not what was learnt long before.
  const inside = Math.floor((change.end - change.start) / 4);
  const outside = Math.max(6, inside, Math.min(20, length.length >>> 3));
  const around = periodsOf(length, {
    before: length.window(change.start - outside, change.start + inside),
    after: length.window(change.end - inside, change.after.to),
  });
  const periods = periodsOf(length, change);
  const progress = shiftOf(success, around);
  const rises = progress.z > RISES;
  if (rises && !keepsOwnPace(success, length, change)) return undefined;
  return {
    severity: "warning",
    onset: change.onset,
    periods,
    length: shiftOf(length, periods),
    success: progress,
    around,
    risesAnyway: rises,
  };
}

/** The earlier of a growth and a shrinking. */
export function findDrift(timeline: Timeline): Drift | undefined {
  const length = new Series(timeline, (step) => step.length.mean);
  const drifts = ([1, -1] as const).flatMap((direction) => driftOf(timeline, length, direction) ?? []);
  return drifts.sort((a, b) => a.onset - b.onset)[0];
}
