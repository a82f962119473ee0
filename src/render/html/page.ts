import { createHash } from "node:crypto";
import { inertMarkup } from "../inert.js";
import { badge, prose, type Tone } from "./blocks.js";
import { FAILURE_PATTERN } from "./charts/plot.js";
import { glossaryOf } from "./glossary.js";
import { type Content, html, Markup } from "./markup.js";
import { STYLE } from "./style.js";

/** What the page leads with. */
export interface Lead {
  readonly tone: Tone;
  readonly label: string;
  readonly headline: string;
  readonly below: Content;
}

// The page may use its own style sheet and nothing else, so even a slip in escaping could run and fetch nothing.
const POLICY = `default-src 'none'; style-src 'sha256-${createHash("sha256").update(STYLE).digest("base64")}'; base-uri 'none'; form-action 'none'`;

export function page({ tone, label, headline, below }: Lead, body: Content): string {
  const whole = html`<!doctype html>
    <html lang="en">
    <head>
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="${new Markup(POLICY)}">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>${headline}</title>
      <style>${new Markup(STYLE)}</style>
    </head>
    <body><main>
      <header class="${tone}">
        <p class="masthead">${badge(tone, label)} <span>reward-audit</span></p>
        <h1>${prose(headline)}</h1>
        ${below}
      </header>
      ${body}
      ${glossaryOf(html`${headline} ${below} ${body}`)}
      ${FAILURE_PATTERN}
    </main></body>
    </html>
`;
  return inertMarkup(whole.source);
}
