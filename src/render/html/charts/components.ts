import type { Report } from "../../../audit/report.js";
import { percent } from "../../../rollout/wording.js";
import { orNone } from "../../figures.js";
import { card, subheading } from "../blocks.js";
import { type Content, leftOut, type Markup, note } from "../markup.js";
import { MOST_BARS, shareBars } from "./bars.js";
import { PAINT, type Span, spanOf } from "./plot.js";

const TITLE = "Which component does the ranking";

function componentBars({ components }: Report, shares: Span): Content {
  if (components.every(({ variance_share }) => variance_share === null))
    return note("None: no group has rollouts with different rewards.");
  const bars = components
    .map(({ name, variance_share: share }) => ({ name, share, value: orNone(share, percent) }))
    .sort((a, b) => Math.abs(b.share ?? 0) - Math.abs(a.share ?? 0));
  return [shareBars(TITLE, bars.slice(0, MOST_BARS), PAINT.neutral, shares), leftOut(bars.length, MOST_BARS)];
}

export function componentCard(reports: readonly Report[]): Markup {
  const shares = reports.flatMap(({ components }) => components.map(({ variance_share }) => variance_share ?? 0));
  const span = spanOf([0, 1, ...shares]);
  const opposed = span[0] < 0 ? " A negative share works against the others." : "";
  return card(
    TITLE,
    `Its share of the reward's variance within groups.${opposed}`,
    reports.map((report) => [reports.length > 1 && subheading(report.spec.name), componentBars(report, span)]),
  );
}
