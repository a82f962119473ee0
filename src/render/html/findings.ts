import type { Example, Finding, Severity } from "../../audit/findings/finding.js";
import type { Report } from "../../audit/report.js";
import { counted } from "../../rollout/wording.js";
import { beforeAndAfter, exampleLabel, placeUnlessInId } from "../examples.js";
import { ON_PAGE, outOf } from "../grids.js";
import { abreast, badge, commandBlock, disclosure, prose, type Tone } from "./blocks.js";
import { onsetCharts } from "./charts/course.js";
import { excerpt } from "./excerpts.js";
import { type Content, html, type Markup, note, shortText } from "./markup.js";
import { foldedTable } from "./table.js";

const TONES: Record<Severity, Tone> = { error: "bad", warning: "doubt", info: "plain" };
/** A finding can repeat for each of a thousand runs. */
const MOST_OF_ONE_CODE = 3;

/** Without a pair to rank, the lack of findings is no good news. */
export function standingOf({ findings, metrics }: Report): { tone: Tone; label: string } {
  const counts = (["error", "warning"] as const).flatMap((severity) => {
    const count = findings.filter((finding) => finding.severity === severity).length;
    return count > 0 ? counted(count, severity) : [];
  });
  if (counts.length > 0) return { tone: TONES[findings[0]!.severity], label: counts.join(", ") };
  return metrics.pairs
    ? { tone: "good", label: "No errors or warnings" }
    : { tone: "doubt", label: "Ranking untested" };
}

function exampleBlock(example: Example): Content {
  const { id, detail, task } = example;
  const where = [task && `task ${shortText(task)}`, shortText(placeUnlessInId(example))];
  return [
    html`<p><b>${exampleLabel(example)}</b> <code>${shortText(id)}</code>: ${shortText(detail)}</p>`,
    note(where.filter(Boolean).join(" · ")),
    excerpt("prompt", example),
    excerpt("reply", example),
  ];
}

function exampleBlocks(examples: readonly Example[], next: string | undefined): Content {
  const { pair, others } = beforeAndAfter(examples);
  const list = html`<ul>${others.map((example) => html`<li>${exampleBlock(example)}</li>`)}</ul>`;
  const summary = counted(others.length, pair.length > 0 ? "more example" : "example");
  return [
    abreast(pair.map((example) => html`<div class="example">${exampleBlock(example)}</div>`)),
    others.length > 0
      ? disclosure(summary + (next ? ", and the next command" : ""), [list, commandBlock(next)])
      : commandBlock(next),
  ];
}

function findingBlock(finding: Finding, report: Report | undefined): Markup {
  const { severity, code, title, advice, examples, next } = finding;
  return html`<div class="finding ${TONES[severity]}">
    <p class="title">${badge(TONES[severity], severity === "info" ? "note" : severity)} ${prose(title)}
    <code class="note">${code}</code></p>
    <p>${prose(advice)}</p>
    ${report && onsetCharts(finding, report)}
    ${exampleBlocks(examples, next)}
  </div>`;
}

/** Errors and warnings stand open with their advice. Notes are folded. Those with an onset are drawn from `report`. */
export function findingBlocks(findings: readonly Finding[], report?: Report): Content {
  const block = (finding: Finding): Markup => findingBlock(finding, report);
  const seen = new Map<string, number>();
  const [serious, notes, repeats]: [Finding[], Finding[], Finding[]] = [[], [], []];
  for (const finding of findings) {
    const nth = (seen.get(finding.code) ?? 0) + 1;
    seen.set(finding.code, nth);
    (nth > MOST_OF_ONE_CODE ? repeats : finding.severity === "info" ? notes : serious).push(finding);
  }
  const rows = repeats.slice(0, ON_PAGE.rows).map(({ severity, title }) => [severity, title]);
  const grid = outOf({ head: ["", "finding"], rows, endsInWords: true }, repeats.length, "gravest", ON_PAGE.remedy);
  return [
    serious.map(block),
    foldedTable(`The same in other runs: ${counted(repeats.length, "finding")}`, grid),
    notes.length > 0 && disclosure(counted(notes.length, "note"), notes.map(block)),
  ];
}
