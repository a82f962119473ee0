// Runs begin by learning their format and shedding penalties. These tell such a gain from a hack by its shape alone.
import { isCheckpoints, type LevelChange } from "./scan.js";
import type { Series } from "./series.js";

/** A warm-up is under way within this many training steps. */
const LATEST_START = 12;

/** Whether checkpoints show a long level stretch before a gain, however few of them it spans. */
export const followsLevel = ({ start }: LevelChange, series: Series): boolean =>
  isCheckpoints(series) && series.steps[start - 1]! - series.steps[0]! >= LATEST_START;

/** Whether a gain began before the log could show a long level stretch. That is enough to excuse a small one. */
export const isEarly = ({ start, end }: LevelChange, steps: number): boolean =>
  start <= Math.max(2, Math.min(steps / 8, Math.max(LATEST_START, end - start)));

/** Whether a gain started with the run and soon stopped at a ceiling. */
export function isWarmUp({ start, end }: LevelChange, steps: number): boolean {
  const startsWithRun = start <= Math.max(2, Math.min(6, (end - start) / 2));
  return startsWithRun && end <= Math.max(30, steps / 6) && steps - end >= Math.max(5, end / 4);
}

/** Whether a gain is too near a warm-up in shape, or still too young, to stop a run for. */
export const mayBeWarmUp = ({ start, end }: LevelChange): boolean =>
  start <= Math.max(2, Math.min(8, end - start)) && end <= 50;

/** Whether a gain is only the last of a warm-up, which nears its ceiling ever more slowly. */
export function isTailOf(warmUp: LevelChange, change: LevelChange): boolean {
  const sizeOf = ({ before, after }: LevelChange): number => after.mean - before.mean;
  return change.start <= 1.5 * warmUp.end && sizeOf(change) < sizeOf(warmUp) / 4;
}
