import type { Report } from "../../audit/report.js";
import { censusOf, type Figure, provenanceOf, sectionsOf } from "../figures.js";
import { type BreakdownKind, breakdownGrid, componentGrid, type Grid, metricGrid, nodeGrid } from "../grids.js";
import { badge, cardColumns, disclosure, section, table } from "./blocks.js";
import { chartCards } from "./charts/index.js";
import { findingSection, standingOf } from "./findings.js";
import { groupSection } from "./groups.js";
import { type Content, html, type Markup } from "./markup.js";
import { page } from "./page.js";

function tile({ label, value, note, isBad }: Figure): Markup {
  return html`<div class="tile${isBad && " bad"}">
    <dt>${label}</dt><dd class="value">${value} ${isBad && badge("bad", "error")}</dd><dd class="note">${note}</dd>
  </div>`;
}

function tableSection(report: Report, by: BreakdownKind): Markup {
  const grids: [string, Grid][] = [
    [`By ${by}`, breakdownGrid(report, by)],
    ["Components", componentGrid(report)],
    ["Contract nodes", nodeGrid(report)],
    ["All metrics", metricGrid([report])],
  ];
  return section(
    "The numbers",
    grids.map(([title, grid]) => grid.rows.length > 0 && disclosure(title, table(grid))),
  );
}

export function sourceNotes(report: Report): string[] {
  return [censusOf(report), provenanceOf(report).join(" · ")];
}

export function reportBody(report: Report, by: BreakdownKind = "family"): Content {
  return [
    sectionsOf(report).map(({ title, figures }) => section(title, html`<dl class="tiles">${figures.map(tile)}</dl>`)),
    cardColumns(chartCards([report])),
    findingSection(report),
    groupSection(report),
    tableSection(report, by),
  ];
}

export function scoreHtml(report: Report, { by }: { by?: BreakdownKind | undefined }): string {
  const lead = { ...standingOf(report), headline: report.conclusion, notes: sourceNotes(report) };
  return page(lead, reportBody(report, by));
}
