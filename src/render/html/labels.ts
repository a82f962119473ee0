import type { Report } from "../../audit/report.js";
import { counted, integer } from "../../rollout/wording.js";
import { labelFigures } from "../figures.js";
import { gridOf } from "../grids.js";
import { card } from "./blocks.js";
import type { Content } from "./markup.js";
import { table } from "./table.js";

export function labelCard(report: Report): Content {
  const { labels } = report;
  if (!labels) return undefined;
  const figures = labelFigures(report);
  const grid = gridOf(figures, [
    { head: "", cell: ({ label }) => label },
    { head: "estimate", cell: ({ value, note }) => `${value} ${note}` },
    { head: "meaning", isWords: true, cell: ({ meaning }) => meaning },
  ]);
  const matched = `${counted(labels.matched, "label")} matched a rollout, and ${integer(labels.unmatched)} did not.`;
  const meaning =
    figures.length > 0
      ? "They are the truth on this page. These estimates are for the whole log."
      : "The log has no outcome to hold against them.";
  return card("Do the labels agree with the log?", `${matched} ${meaning}`, figures.length > 0 && table(grid));
}
