import type { Excerpts } from "../../rollout/excerpt.js";
import { splitAtMarks } from "../examples.js";
import { escapeXml, visibleLines } from "../inert.js";
import { disclosure } from "./blocks.js";
import { type Content, html, Markup } from "./markup.js";

/** Log text with its line breaks, at any length. */
export function quoted(text: string, marks?: readonly string[]): Markup {
  const parts = splitAtMarks(text, marks).map((part) => escapeXml(visibleLines(part)));
  const marked = parts.map((part, at) => (at % 2 === 1 ? `<mark>${part}</mark>` : part));
  return html`<pre><samp>${new Markup(marked.join(""))}</samp></pre>`;
}

/** The excerpt gives way to the full text while that is open. */
export function excerpt(name: "prompt" | "reply", excerpts: Excerpts): Content {
  const { [name]: short, full_text } = excerpts;
  const marks = name === "reply" ? excerpts.marks : [];
  if (short === undefined) return undefined;
  const full = full_text?.[name];
  return html`<div class="excerpt">
    ${full === undefined ? html`<span class="note">${name}</span>` : disclosure(`${name}: open the full text`, quoted(full, marks))}
    ${quoted(short || "(blank)", marks)}
  </div>`;
}
