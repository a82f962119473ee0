import { clipped } from "../../rollout/wording.js";
import { escapeXml, visibleText } from "../inert.js";

/** Text that is HTML already. Any other string is escaped on its way into the page. */
export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

export type Content = Markup | string | false | null | undefined | readonly Content[];

// Every list on the page is capped too, so its size has a bound whatever the logs hold.
export const LONGEST_TEXT = 800;
const LONGEST_NAME = 200;

/** Keeps both ends, since names and paths often differ only at the last. Escapes count toward the length. */
export function shortText(text: string, length = LONGEST_NAME): string {
  const half = Math.floor(length / 2);
  const ends = (whole: string): string =>
    whole.length > length ? clipped(whole, half) + whole.slice(-half).replace(/^[\udc00-\udfff]/, "") : whole;
  return ends(visibleText(ends(text)));
}

function sourceOf(content: Content): string {
  if (!content) return "";
  if (content instanceof Markup) return content.source;
  return typeof content === "string" ? escapeXml(shortText(content, LONGEST_TEXT)) : content.map(sourceOf).join("");
}

export function html(literals: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(literals.map((text, at) => text.replace(/\n\s+/g, "\n") + sourceOf(contents[at])).join(""));
}

export function note(content: Content): Markup {
  return html`<p class="note">${content}</p>`;
}
