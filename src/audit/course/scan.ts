import { type Series, type Window, zScore } from "./series.js";

/** In standard errors. High, because a run offers thousands of pairs of windows, and is gated again and again. */
export const CERTAIN = 4.5;
export const FEWEST_GROUPS = 6;
/** It takes this many steps to show a level, if the run can spare them. */
export const LEVEL_STEPS = 3;

/** A window of this many groups speaks for itself, where the steps are few. */
const LARGE_WINDOW = 30;
const FEW_STEPS = 10;

/** Whether so many steps, with so many groups in all, could show even a plain change. */
export function showsChange(steps: number, groups: number): boolean {
  if (steps >= FEW_STEPS) return groups >= 2 * FEWEST_GROUPS;
  return steps >= 2 && groups >= LARGE_WINDOW * (steps > 4 ? 2 : steps);
}

/** Whether a window is long enough to trust: `steps` long or, as checkpoints are few and large, a tenth of the run with many groups. */
export function lasts({ from, to, groups }: Window, steps: number, series: Series): boolean {
  return to - from >= steps || (groups >= LARGE_WINDOW && (to - from) * FEW_STEPS >= series.length);
}

/** Whether the steps are checkpoints: few, and each large enough to show a level. */
export function isCheckpoints(series: Series): boolean {
  return series.length <= FEW_STEPS && series.window(0, series.length).groups >= LARGE_WINDOW * series.length;
}

/** How many steps make a level in this series. */
export const levelStepsOf = ({ length }: Series): number => Math.min(LEVEL_STEPS, Math.max(1, Math.floor(length / 4)));

export interface Search {
  readonly direction: 1 | -1;
  /** Whether a move between these windows is large enough to matter. */
  readonly matters?: (before: Window, after: Window) => boolean;
  /** The fewest steps in the later window, unless they are large. */
  readonly lasting?: number;
  /** The fewest steps in the earlier window; by default, enough to show a level. */
  readonly leading?: number;
  /** The positions to search; all by default. */
  readonly from?: number;
  readonly to?: number;
}

/** A move from one level to another. */
export interface LevelChange {
  readonly before: Window;
  readonly after: Window;
  /** The positions of the first step that has left the old level, and of the first at the new one. */
  readonly start: number;
  readonly end: number;
  /** The step at `start`. */
  readonly onset: number;
}

/** Widths grow by half and wide windows are spaced widely, so their number is linear in the steps. */
function forEachWindow(series: Series, from: number, to: number, visit: (window: Window) => void): void {
  for (let width = 1; width < to - from; width = Math.max(width + 1, Math.floor(width * 1.5))) {
    const stride = Math.ceil(width / 4);
    for (let start = from; start < to - width + stride; start += stride) {
      const end = Math.min(start + width, to);
      const window = series.window(end - width, end);
      if (window.groups >= FEWEST_GROUPS) visit(window);
    }
  }
}

/** Compares each window with its baseline, and keeps the pair of highest z. For a rise, the baseline is the earlier
 * window with the lowest upper confidence bound; for a fall, the one with the highest lower bound. */
function clearestPair(series: Series, search: Search): [Window, Window] | undefined {
  const { direction, matters = () => true, lasting = 1, from = 0, to = series.length } = search;
  const bound = (window?: Window): number => (window ? direction * window.mean + 3 * window.error : Infinity);
  const baselines = new Array<Window | undefined>(to + 1).fill(undefined);
  const offer = (end: number, window?: Window): void => {
    if (bound(window) < bound(baselines[end])) baselines[end] = window;
  };
  const fewestSteps = search.leading ?? levelStepsOf(series);
  forEachWindow(series, from, to, (window) => {
    if (window.to - window.from >= fewestSteps) offer(window.to, window);
  });
  for (let end = from + 1; end <= to; end++) offer(end, baselines[end - 1]);

  let clearest: [Window, Window] | undefined;
  let highest = CERTAIN;
  forEachWindow(series, from, to, (after) => {
    const before = baselines[after.from];
    if (!before || !lasts(after, lasting, series)) return;
    const z = direction * zScore(before, after);
    if (z > highest && matters(before, after)) [highest, clearest] = [z, [before, after]];
  });
  return clearest;
}

/** How much of the variance between `from` and `to` is explained by two levels and a straight ramp between them. */
function fitOf(series: Series, from: number, to: number, start: number, end: number): number {
  const { groups, mean } = series.window(from, to);
  const after = series.window(end, to);
  let [sum, squares, product] = [after.groups, after.groups, after.groups * (after.mean - mean)];
  for (let position = start; position < end; position++) {
    const cell = series.cells[position]!;
    const height = (position - start + 1) / (end - start + 1);
    sum += cell.groups * height;
    squares += cell.groups * height * height;
    product += (cell.sum - cell.groups * mean) * height;
  }
  return product ** 2 / (squares - sum ** 2 / groups);
}

/** The ramp of least squares, sought on a coarse grid and then on finer ones around the best so far. */
function bestRamp(series: Series, from: number, to: number): { start: number; end: number } {
  let best = { start: from + 1, end: from + 1, fit: -1 };
  for (let reach = to - from; reach > 1; ) {
    const stride = Math.ceil(reach / 24);
    const near = best;
    for (
      let start = Math.max(from + 1, near.start - reach);
      start < Math.min(to, near.start + reach);
      start += stride
    ) {
      for (let end = Math.max(start, near.end - reach); end < Math.min(to, near.end + reach); end += stride) {
        const fit = fitOf(series, from, to, start, end);
        if (fit > best.fit * (1 + 1e-9)) best = { start, end, fit };
      }
    }
    reach = stride > 1 ? 2 * stride : 0;
  }
  return best;
}

/** The clearest lasting move of a series in one direction, if there is one beyond its noise. */
export function findChange(series: Series, search: Search): LevelChange | undefined {
  const pair = clearestPair(series, search);
  if (!pair) return undefined;
  const [early, late] = pair;
  // A short baseline was picked for being extreme, so the fit looks further back.
  const from = Math.max(search.from ?? 0, Math.min(early.from, early.to - 3 * LEVEL_STEPS));
  const { start, end } = bestRamp(series, from, late.to);
  // A ramp may reach to either edge, and one step is too few to show a level.
  const before = series.window(from, Math.max(start, Math.min(early.to, from + LEVEL_STEPS)));
  const after = series.window(Math.min(end, Math.max(late.from, late.to - LEVEL_STEPS)), late.to);
  return { before, after, start, end, onset: series.steps[start]! };
}
