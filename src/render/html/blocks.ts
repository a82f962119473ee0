import { type Content, html, LONGEST_TEXT, type Markup, note, shortText } from "./markup.js";

/** Each has a sign as well as a colour. */
const SIGNS = { bad: "✕ ", doubt: "! ", good: "✓ ", plain: "" };
export type Tone = keyof typeof SIGNS;

export function badge(tone: Tone, label: string): Markup {
  return html`<span class="badge ${tone}"><span aria-hidden="true">${SIGNS[tone]}</span>${label}</span>`;
}

export function section(title: Content, content: Content): Markup {
  return html`<section><h2>${title}</h2>${content}</section>`;
}

export function card(title: Content, caption: string, content: Content): Markup {
  return html`<section class="card"><h3>${title}</h3>${caption && note(caption)}${content}</section>`;
}

/** Two abreast, where there is room. */
export function abreast(...cards: Content[]): Content {
  return cards.flat().some(Boolean) && html`<div class="abreast">${cards}</div>`;
}

export function disclosure(summary: Content, content: Content): Markup {
  return html`<details><summary>${summary}</summary><div class="inside">${content}</div></details>`;
}

/** A line for each name, with its parts in a row. */
export function facts(parts: Readonly<Record<string, readonly string[]>>): Markup {
  const rows = Object.entries(parts).map(
    ([name, own]) => html`<dt>${name}</dt><dd>${own.map((part, at) => [at > 0 && " · ", part])}</dd>`,
  );
  return html`<dl class="facts">${rows}</dl>`;
}

/** Advice sets commands in backticks. */
export function prose(text: string): Content {
  const parts = shortText(text, LONGEST_TEXT).split(/`([^`]{1,100})`/);
  return parts.map((part, at) => (at % 2 === 1 ? html`<code>${part}</code>` : part));
}

/** A clipped command would run, and do something else. */
export function commandBlock(next: string | undefined): Content {
  if (next === undefined) return undefined;
  return next.length > LONGEST_TEXT
    ? note("The next command is too long to show; `score --verbose` prints it.")
    : html`<p class="next">Next: <code>${next}</code></p>`;
}
