import { sumOf } from "../../rollout/collections.js";
import { compareText } from "../../rollout/values.js";
import type { Trend, TrendPoint } from "../report.js";
import type { Course } from "./courses.js";
import { addParts } from "./fault.js";
import type { StepTotals, Timeline } from "./timeline.js";

const MOST_POINTS = 60;

function pointOf(steps: Timeline, definitions: readonly string[]): TrendPoint {
  const mean = (sumIn: (step: StepTotals) => number, countIn: (step: StepTotals) => number): number | null => {
    const count = sumOf(steps, countIn);
    return count === 0 ? null : sumOf(steps, sumIn) / count;
  };
  const definedMean = (at: number): number | null =>
    mean(
      (step) => step.defined[at]?.sum ?? 0,
      (step) => step.defined[at]?.rollouts ?? 0,
    );
  const rollouts = sumOf(steps, ({ reward }) => reward.rollouts);
  const paid = new Map<string, number>();
  addParts(paid, steps, (term) => term.sum);
  return {
    step: steps[0]!.step,
    last_step: steps.at(-1)!.step,
    rollouts,
    reward: sumOf(steps, ({ reward }) => reward.sum) / rollouts,
    success: mean(
      (step) => step.successes,
      (step) => step.successes + step.failures,
    ),
    length: mean(
      (step) => step.length.sum,
      (step) => step.length.rollouts,
    ),
    pairs: sumOf(steps, (step) => step.pairs),
    inversions: sumOf(steps, (step) => step.inversions),
    terms: Object.fromEntries(
      [...paid].sort(([a], [b]) => compareText(a, b)).map(([name, sum]) => [name, sum / rollouts]),
    ),
    defined:
      definitions.length > 0 ? Object.fromEntries(definitions.map((name, at) => [name, definedMean(at)])) : undefined,
  };
}

export function trendOf({ name, timeline }: Course, definitions: readonly string[]): Trend {
  const count = Math.min(MOST_POINTS, timeline.length);
  const edge = (point: number): number => Math.floor((point * timeline.length) / count);
  const points = Array.from({ length: count }, (_, point) =>
    pointOf(timeline.slice(edge(point), edge(point + 1)), definitions),
  );
  return { run: name, points };
}
