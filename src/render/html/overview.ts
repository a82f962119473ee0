import type { Report } from "../../audit/report.js";
import { definedFigures, type Figure, payFigures } from "../figures.js";
import { censusOf, readingOf, rewardOf } from "../header.js";
import { logsOf } from "../inputs.js";
import { answersOf, type Standing } from "../questions.js";
import { badge, facts, prose, type Tone } from "./blocks.js";
import { type Content, html, type Markup, shortText } from "./markup.js";

const BADGES: Record<Standing, [Tone, string] | undefined> = {
  error: ["bad", "error"],
  warning: ["doubt", "warning"],
  open: ["plain", "open"],
  good: ["good", "sound"],
  plain: undefined,
};
const MOST_PARTS = 6;

export function advice(text: string | undefined): Content {
  return text !== undefined && html`<p class="advice"><b>What to do.</b> ${prose(text)}</p>`;
}

/** Which log this is, and how it was read. */
export function sourceFacts(reports: readonly Report[]): Markup {
  const first = reports[0]!;
  return facts({
    Log: [logsOf(first), ...censusOf(first)],
    [reports.length > 1 ? "Rewards" : "Reward"]: reports.flatMap(rewardOf),
    "Read as": readingOf(first),
  });
}

export function answerList(report: Report): Markup {
  const rows = answersOf(report).map(({ topic, question, standing, parts }) => {
    const own = BADGES[standing];
    const shown = parts.slice(0, MOST_PARTS).map((part) => shortText(part));
    if (parts.length > MOST_PARTS) shown.push(`and ${parts.length - MOST_PARTS} more`);
    const separator = topic === "behaviour" ? html`<br>` : ", ";
    return html`<div><dt>${question}</dt><dd>${own && badge(...own)} ${shown.map((part, at) => [at > 0 && separator, part])}</dd></div>`;
  });
  return html`<dl class="answers card">${rows}</dl>`;
}

function tile({ meaning, label, value, note, isBad }: Figure): Markup {
  return html`<div class="tile${isBad && " bad"}">
    <dt>${label}</dt>
    <dd><span class="value">${value}</span> <span class="note">${note}</span> ${isBad && badge("bad", "error")}</dd>
    ${value !== "–" && html`<dd class="note">${meaning}</dd>`}
  </div>`;
}

/** A page that says "Gate passed" has no red tile: its rules have judged these figures. */
export function tiles(report: Report, isPassed: boolean): Markup {
  const figures = [...payFigures(report), ...definedFigures(report)].map((figure) => ({
    ...figure,
    isBad: figure.isBad && !isPassed,
  }));
  return html`<dl class="tiles">${figures.map(tile)}</dl>`;
}
