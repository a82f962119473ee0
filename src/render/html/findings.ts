import type { Finding, Severity } from "../../audit/findings/finding.js";
import type { Report } from "../../audit/report.js";
import { counted } from "../../rollout/wording.js";
import { badge, disclosure, nextCommand, prose, section, type Tone } from "./blocks.js";
import { type Content, html, type Markup, note, placeUnlessInId, shortPath, shortText } from "./markup.js";

const TONES: Record<Severity, Tone> = { error: "bad", warning: "doubt", info: "plain" };
const LONGEST_DETAIL = 200;

/** Without a pair to rank, the lack of findings is no good news. */
export function standingOf({ findings, metrics }: Report): { tone: Tone; label: string } {
  for (const severity of ["error", "warning"] as const) {
    const count = findings.filter((finding) => finding.severity === severity).length;
    if (count > 0) return { tone: TONES[severity], label: counted(count, severity) };
  }
  return metrics.pairs
    ? { tone: "good", label: "No errors or warnings" }
    : { tone: "doubt", label: "Ranking untested" };
}

function findingDisclosure({ severity, code, title, advice, examples, next }: Finding): Markup {
  const items = examples.map(
    (example) => html`<li>
      <code>${shortPath(example.id)}</code>: ${shortText(example.detail, LONGEST_DETAIL)}
      ${note(placeUnlessInId(example))}
    </li>`,
  );
  return disclosure(html`${badge(TONES[severity], severity)} ${prose(title)}`, [
    html`<p>${prose(advice)}</p>`,
    items.length > 0 && html`<ul>${items}</ul>`,
    nextCommand(next),
    note(html`Finding code: <code>${code}</code>`),
  ]);
}

export function findingSection({ findings }: Report): Content {
  return findings.length > 0 && section("Findings", findings.map(findingDisclosure));
}
