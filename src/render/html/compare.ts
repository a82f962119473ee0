import type { Comparison } from "../../audit/investigate/compare.js";
import type { Report } from "../../audit/report.js";
import { counted } from "../../rollout/wording.js";
import { censusOf, provenanceOf } from "../figures.js";
import { comparisonGrid, comparisonHeadline } from "../grids.js";
import { badge, card, cardColumns, cardRows, table } from "./blocks.js";
import { chartCards } from "./charts/index.js";
import { standingOf } from "./findings.js";
import { html, type Markup, shortText } from "./markup.js";
import { page } from "./page.js";

const MOST_SPECS = 8;

function verdictCard(report: Report): Markup {
  const { tone, label } = standingOf(report);
  return html`<section class="card">
    <h2>${shortText(report.spec.name)} ${badge(tone, label)}</h2><p>${report.conclusion}</p>
  </section>`;
}

export function comparisonHtml(whole: Comparison): string {
  const reports = whole.reports.slice(0, MOST_SPECS);
  const comparison = { ...whole, reports, changes: whole.changes.slice(0, MOST_SPECS - 1) };
  const first = reports[0]!;
  const notes = [
    censusOf(first),
    provenanceOf(first, false).join(" · "),
    ...(whole.reports.length > MOST_SPECS ? [`The first ${MOST_SPECS} specs; the rest are in the JSON report.`] : []),
  ];
  const label = `${counted(whole.reports.length, "spec")} compared`;
  const [distribution, ...otherCharts] = chartCards(reports);
  const figures = card("Side by side", `Changes are against ${first.spec.name}.`, table(comparisonGrid(comparison)));
  return page({ tone: "plain", label, headline: comparisonHeadline(comparison), notes }, [
    cardRows(reports.map(verdictCard)),
    cardRows(distribution, figures),
    cardColumns(otherCharts),
  ]);
}
