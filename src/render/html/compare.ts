import type { Comparison } from "../../audit/investigate/compare.js";
import { METRICS } from "../../audit/metrics/index.js";
import type { Report } from "../../audit/report.js";
import { counted } from "../../rollout/wording.js";
import { changeSentences, comparisonGrid, preference, splitFindings } from "../comparison.js";
import { familyChangeGrid, largestChange } from "../family-changes.js";
import { ON_PAGE } from "../grids.js";
import { tablesOf } from "../tables.js";
import { abreast, badge, card, prose, section } from "./blocks.js";
import { courseCards } from "./charts/course.js";
import { distributionCard } from "./charts/distribution.js";
import { findingBlocks, standingOf } from "./findings.js";
import { type Content, html, type Markup, note, shortText } from "./markup.js";
import { advice, sourceFacts } from "./overview.js";
import { page } from "./page.js";
import { foldedTable, tableCard } from "./table.js";

const MOST_SPECS = 8;
const RUNS_OF_A_SPEC = 2;

/** A fault that all specs share is marked, lest it be read as the price of this one. */
function verdictCards(reports: readonly Report[]): Markup[] {
  const { shared } = splitFindings(reports);
  return reports.map((report) => {
    const { tone, label } = standingOf(report);
    const isShared = shared.some(({ title }) => title === report.conclusion);
    const verdict = html`<p>${isShared && "As under every spec: "}${prose(report.conclusion)}</p>`;
    return card(html`${shortText(report.spec.name)} ${badge(tone, label)}`, "", verdict);
  });
}

function sideBySide(comparison: Comparison): Content {
  const { head, rows, metrics, notes = [] } = comparisonGrid(comparison);
  const meaningAt = (row: number): string => (metrics[row] ? METRICS[metrics[row]].meaning : "");
  return tableCard(
    "Side by side",
    {
      head: [...head, "meaning"],
      rows: rows.map((row, at) => [...row, meaningAt(at).replace("--threshold", "the threshold")]),
      endsInWords: true,
      notes,
    },
    Infinity,
  );
}

function findingSections(reports: readonly Report[]): Content {
  const { own: ofEach, shared } = splitFindings(reports);
  const sections = reports.map((report, at) => {
    const own = ofEach[at]!;
    return section(`Under ${shortText(report.spec.name)}`, [
      own.every(({ severity }) => severity === "info") &&
        note("It adds no error or warning to those that every spec has."),
      findingBlocks(own, report),
      courseCards(report, RUNS_OF_A_SPEC),
      tablesOf(report, ON_PAGE).map((table) => table.topic && foldedTable(table.title, table)),
    ]);
  });
  return [sections, shared.length > 0 && section("Under every spec", findingBlocks(shared, reports[0]))];
}

export function comparisonHtml(whole: Comparison): string {
  const reports = whole.reports.slice(0, MOST_SPECS);
  const comparison = { ...whole, reports, changes: whole.changes.slice(0, MOST_SPECS - 1) };
  const [headline = "", ...others] = changeSentences(comparison);
  const below = [
    others.map((sentence) => html`<p class="advice"><b>${sentence}</b></p>`),
    advice(
      [preference(whole) ?? "No spec is plainly the best: weigh their findings below.", largestChange(comparison)]
        .filter(Boolean)
        .join(" "),
    ),
    sourceFacts(reports),
    whole.reports.length > MOST_SPECS && note(`This page has the first ${MOST_SPECS} specs. Compare the others apart.`),
  ];
  return page({ tone: "plain", label: `${counted(whole.reports.length, "spec")} compared`, headline, below }, [
    abreast(verdictCards(reports)),
    sideBySide(comparison),
    tableCard("By family, the largest change first", familyChangeGrid(comparison, ON_PAGE)),
    distributionCard(reports),
    findingSections(reports),
  ]);
}
