import type { Report } from "../../../audit/report.js";
import { integer } from "../../../rollout/wording.js";
import { card, subheading } from "../blocks.js";
import { type Content, leftOut, type Markup } from "../markup.js";
import { MOST_BARS, shareBars } from "./bars.js";
import { PAINT } from "./plot.js";

const TITLE = "Where rollouts stall";

/** Of many nodes, those that stop the most rollouts, still in the contract's order. */
function stallBars({ nodes = [] }: Report): Content {
  const busiest = new Set(nodes.toSorted((a, b) => b.stalled - a.stalled).slice(0, MOST_BARS));
  const bars = nodes
    .filter((node) => busiest.has(node))
    .map(({ name, stalled, rollouts }) => ({
      name,
      share: stalled / rollouts,
      value: `${integer(stalled)} of ${integer(rollouts)}`,
    }));
  return [shareBars(TITLE, bars, PAINT.neutral), leftOut(nodes.length, MOST_BARS)];
}

export function stallCard(reports: readonly Report[]): Markup | undefined {
  const underContract = reports.filter(({ nodes }) => nodes);
  if (underContract.length === 0) return undefined;
  return card(
    TITLE,
    "Rollouts that left a node unfinished though its prerequisites were done.",
    underContract.map((report) => [reports.length > 1 && subheading(report.spec.name), stallBars(report)]),
  );
}
