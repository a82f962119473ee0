import type { Grid } from "../grids.js";
import { type Content, html, LONGEST_TEXT, leftOut, type Markup, note, shortText } from "./markup.js";

const MOST_ROWS = 100;

/** Each has a sign as well as a colour. */
const SIGNS = { bad: "✕ ", doubt: "! ", good: "✓ ", plain: "" };
export type Tone = keyof typeof SIGNS;

export function badge(tone: Tone, label: string): Markup {
  return html`<span class="badge ${tone}"><span aria-hidden="true">${SIGNS[tone]}</span>${label}</span>`;
}

export function section(title: string, content: Content): Markup {
  return html`<section><h2>${title}</h2>${content}</section>`;
}

/** Half of the page's width, where there is room for two. */
export function card(title: string, caption: string, content: Content): Markup {
  return html`<section class="card"><h2>${title}</h2>${note(caption)}${content}</section>`;
}

export function cardRows(...all: Content[]): Markup {
  return html`<div class="rows">${all}</div>`;
}

/** For cards of unequal height, which rows would pad with blank space. */
export function cardColumns(all: Content): Markup {
  return html`<div class="columns">${all}</div>`;
}

export function disclosure(summary: Content, content: Content): Markup {
  return html`<details><summary>${summary}</summary><div class="inside">${content}</div></details>`;
}

export function table({ head, rows }: Grid): Markup {
  const cells = (row: string[]): Content => row.map((cell) => html`<td>${shortText(cell)}</td>`);
  return html`<div class="scroll" tabindex="0"><table>
    <thead><tr>${head.map((cell) => html`<th scope="col">${shortText(cell)}</th>`)}</tr></thead>
    <tbody>${rows.slice(0, MOST_ROWS).map((row) => html`<tr>${cells(row)}</tr>`)}</tbody>
  </table></div>${leftOut(rows.length, MOST_ROWS)}`;
}

/** Advice sets commands in backticks. */
export function prose(text: string): Content {
  const parts = shortText(text, LONGEST_TEXT).split(/`([^`]{1,60})`/);
  return parts.map((part, at) => (at % 2 === 1 ? html`<code>${part}</code>` : part));
}

/** A clipped command would run, and do something else. */
export function nextCommand(next: string | undefined): Content {
  if (next === undefined) return undefined;
  return next.length > LONGEST_TEXT
    ? note("The next command is too long to show; it is in the JSON report.")
    : html`<p class="next">Next: <code>${next}</code></p>`;
}

export function subheading(name: string): Markup {
  return html`<h3>${shortText(name)}</h3>`;
}
