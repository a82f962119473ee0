import { type Place, placeName } from "../../rollout/errors.js";
import { clipped, integer } from "../../rollout/wording.js";
import { escapeXml, inertText } from "../inert.js";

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
const LONGEST_NAME = 80;

/** Clipped before, so that a huge text costs no time, and after, because escapes are longer than what they replace. */
export function shortText(text: string, length = LONGEST_NAME): string {
  return clipped(inertText(clipped(text, length)), length);
}

/** Ids and paths differ at their ends. */
export function shortPath(path: string): string {
  return shortText(path.length > LONGEST_NAME ? `…${path.slice(1 - LONGEST_NAME)}` : path);
}

/** Rollouts without an id of their own are named after their place. */
export function placeUnlessInId(rollout: Place & { readonly id: string }): string {
  const place = placeName(rollout);
  return place === rollout.id || place.startsWith(`${rollout.id}/`) ? "" : shortPath(place);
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

/** Owns up to a cap. */
export function leftOut(total: number, most: number): Content {
  return total > most && note(`And ${integer(total - most)} more, in the JSON report.`);
}
