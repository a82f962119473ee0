import { dot, ruleY } from "@observablehq/plot";
import type { GroupDetail } from "../../../audit/report.js";
import type { Markup } from "../markup.js";
import { chart, PAINT, type Span } from "./plot.js";

/** A group's rewards on one line: successes above it and failures below, as in the histogram. */
export function groupStrip({ rollouts }: GroupDetail, rewards: Span): Markup {
  const withOutcome = (outcome: boolean) => rollouts.filter(({ success }) => success === outcome);
  return chart("The group's rewards", {
    height: 36,
    margin: 0,
    x: { domain: rewards, inset: 8, axis: null },
    y: { domain: [-2, 2], axis: null },
    marks: [
      ruleY([0], { stroke: PAINT.line }),
      dot(withOutcome(true), { x: "reward", y: () => 1, r: 4.5, fill: PAINT.success }),
      dot(withOutcome(false), {
        x: "reward",
        y: () => -1,
        r: 5,
        symbol: "times",
        stroke: PAINT.failure,
        strokeWidth: 2,
      }),
    ],
  });
}
