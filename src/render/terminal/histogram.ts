import type { ChalkInstance } from "chalk";
import type { Report } from "../../audit/report.js";
import { plain } from "../../rollout/wording.js";

const BARS = " ▁▂▃▄▅▆▇█";
const LABEL_WIDTH = 14;

/** Failures and successes on one reward axis, each scaled to its own tallest bar. Any rollout at all shows. */
export function histogramLines({ distribution, settings: { threshold } }: Report, paint: ChalkInstance): string[] {
  const { low, high, failures, successes, unknown } = distribution;
  if (!(high > low)) return [];
  const hasOutcomes = [...failures, ...successes].some(Boolean);
  const series: [string, number[], ChalkInstance][] = hasOutcomes
    ? [
        ["failures", failures, paint.red],
        ["successes", successes, paint.blue],
      ]
    : [["rollouts", unknown, paint]];
  const bars = series.map(([label, counts, colour]) => {
    const tallest = Math.max(1, ...counts);
    return (
      `  ${label}`.padEnd(LABEL_WIDTH) +
      colour(
        counts
          .map((count) => BARS[Math.ceil((8 * count) / tallest)])
          .join("")
          .trimEnd(),
      )
    );
  });
  const short = (value: number): string => plain(Number(value.toPrecision(3)));
  const axis = failures.map(() => "─");
  const isInside = hasOutcomes && threshold >= low && threshold <= high;
  if (isInside)
    axis[Math.min(axis.length - 1, Math.floor(((threshold - low) / (high - low)) * axis.length + 1e-9))] = "┴";
  const legend = isInside ? `  ┴ is ${plain(threshold)}` : "";
  return [
    ...bars.map((line) => line.trimEnd()),
    paint.dim(`${`${short(low)} `.padStart(LABEL_WIDTH)}${axis.join("")} ${short(high)}${legend}`),
  ];
}
