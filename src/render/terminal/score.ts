import type { ChalkInstance } from "chalk";
import { topicOf } from "../../audit/findings/index.js";
import type { Report } from "../../audit/report.js";
import { IN_FULL, ON_SCREEN } from "../grids.js";
import { inert } from "../inert.js";
import { askedTables, type TitledGrid, tablesOf } from "../tables.js";
import { briefExample, findingLines, pointerLines, titleLines } from "./findings.js";
import { histogramLines } from "./histogram.js";
import { fitsScreen, gridLines, nextCommand, paintFor, screen, type TerminalOptions, wrapped } from "./layout.js";
import { answerLines, digestLines, figureLines, headerLines } from "./summary.js";

export interface ScoreTableOptions extends TerminalOptions {
  /** The command to suggest if no finding has one. */
  readonly next?: string | undefined;
}

/** What the screen shows if it has room, the most wanted first. */
const EXTRAS = [
  "title",
  "advice",
  "next",
  "caveats",
  "gap",
  "example",
  "whole answers",
  "histogram",
  "digests",
] as const;
type Extra = (typeof EXTRAS)[number];

function topLines(report: Report, paint: ChalkInstance): string[] {
  return [...wrapped(inert(report.conclusion)).map((line) => paint.bold(line)), ...headerLines(report, paint)];
}

function tableBlocks(report: Report, tables: TitledGrid[], paint: ChalkInstance): string[][] {
  const isMissing = report.by !== undefined && !tables.some(({ isAsked }) => isAsked);
  return [
    isMissing ? wrapped(inert(`No rollout has a ${report.by}.`), "  ") : [],
    ...inert(tables).map((table) => [
      ...wrapped(table.title).map((line) => paint.bold(line)),
      ...gridLines(table, paint, 1, false),
    ]),
  ];
}

/** The blocks of the screen with these extras. The last is what to do. */
function layoutOf(report: Report, options: ScoreTableOptions): (extras: Extra[]) => string[][] {
  const paint = paintFor(options);
  const findings = inert(report.findings);
  const lead = findings.find(({ severity }) => severity !== "info");
  // No question's line speaks for these.
  const caveats = findings.filter(
    (finding) => finding !== lead && finding.severity !== "info" && topicOf(finding.code) === undefined,
  );
  const [top, figures] = [topLines(report, paint), figureLines(report, paint)];
  const [short, whole] = [answerLines(report, paint, false), answerLines(report, paint, true)];
  const isLeadSaid = lead === undefined || inert(report.conclusion).includes(lead.title);
  const lines = {
    title: isLeadSaid ? [] : titleLines(lead, paint),
    advice: lead ? wrapped(isLeadSaid ? `Advice: ${lead.advice}` : lead.advice, "  ") : [],
    example: lead?.examples.slice(0, 1).flatMap(briefExample) ?? [],
    next: nextCommand(lead?.next ?? inert(options.next)),
    caveats: caveats.flatMap((finding) => titleLines(finding, paint)),
    histogram: histogramLines(report, paint),
    digests: digestLines(report),
  };
  return (extras) => {
    const some = (...names: (keyof typeof lines)[]): string[] =>
      names.flatMap((name) => (extras.includes(name) ? lines[name] : []));
    const said = [(isLeadSaid || extras.includes("title")) && lead, ...(extras.includes("caveats") ? caveats : [])];
    const unsaid = findings.filter((finding) => !said.includes(finding));
    const answers = extras.includes("whole answers") ? whole : short;
    const paid = [...figures, ...some("digests", "histogram")];
    const end = [...some("title", "advice", "example", "next", "caveats"), ...pointerLines(unsaid, paint, "--verbose")];
    return extras.includes("gap") ? [top, answers, paid, end] : [top, [...answers, ...paid], end];
  };
}

export function scoreTable(report: Report, options: ScoreTableOptions): string {
  const paint = paintFor(options);
  if (options.verbose) {
    return screen(
      topLines(report, paint),
      answerLines(report, paint, true),
      [...figureLines(report, paint), ...digestLines(report), ...histogramLines(report, paint)],
      ...report.findings.map((finding) => findingLines(finding, paint)),
      ...tableBlocks(report, tablesOf(report, IN_FULL), paint),
    );
  }
  const layOut = layoutOf(report, options);
  const extras: Extra[] = [];
  for (const extra of EXTRAS) if (fitsScreen(layOut([...extras, extra]))) extras.push(extra);
  const blocks = layOut(extras);
  return screen(...blocks.slice(0, -1), ...tableBlocks(report, askedTables(report, ON_SCREEN), paint), blocks.at(-1)!);
}
