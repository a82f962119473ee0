import type { ChalkInstance } from "chalk";
import type { GateReport, Rule } from "../../audit/gate/rule.js";
import { counted } from "../../rollout/wording.js";
import { inert } from "../inert.js";
import { planGrid } from "../read-plan.js";
import { ruleGrid } from "../rules.js";
import {
  coverageSentences,
  decidingRules,
  gateHeadline,
  isCleanPass,
  otherFindings,
  verdictLimits,
} from "../verdict.js";
import { titleLines } from "./findings.js";
import { fitsScreen, gridLines, nextCommand, paintFor, screen, type TerminalOptions, wrapped } from "./layout.js";
import { headerLines } from "./summary.js";

/** What gives way until a failed or inconclusive gate fits the screen, the least wanted first. */
const CUTS = ["later advice", "other findings", "rules", "later reasons"] as const;
type Cut = (typeof CUTS)[number];

function reasonLines({ verdict, reason }: Rule, paint: ChalkInstance): string[] {
  const [sign, colour] = verdict === "fail" ? ["! ", paint.red] : ["? ", paint.yellow];
  return wrapped(reason!, sign).map((line) => colour(line));
}

function adviceLines({ message, reason, next }: Rule): string[] {
  return [...wrapped(message!.slice(reason!.length), "  "), ...nextCommand(next)];
}

function headlineLines(report: GateReport, paint: ChalkInstance): string[] {
  const colour = report.gate.verdict === "fail" ? paint.red : isCleanPass(report) ? paint.green : paint.yellow;
  return wrapped(inert(gateHeadline(report))).map((line) => colour.bold(line));
}

function sentenceLines(sentences: string[]): string[] {
  return sentences.flatMap((sentence) => wrapped(sentence));
}

function otherLines(report: GateReport, paint: ChalkInstance): string[] {
  return inert(otherFindings(report)).flatMap((finding) =>
    titleLines({ ...finding, title: `${finding.title} [${finding.code}]` }, paint),
  );
}

function sourceLines(report: GateReport, paint: ChalkInstance): string[] {
  const { pairs, mixed_groups } = report.metrics;
  const basis = pairs ? [`${counted(pairs, "(success, failure) pair")} in ${counted(mixed_groups!, "group")}`] : [];
  return headerLines(report, paint, basis);
}

function ruleLines(report: GateReport, paint: ChalkInstance): string[] {
  const grid = inert(ruleGrid(report));
  return grid.rows.length > 0 ? gridLines(grid, paint, 1, false) : grid.notes!.flatMap((note) => wrapped(note, "  "));
}

function passBlocks(report: GateReport, paint: ChalkInstance): string[][] {
  return [
    [...headlineLines(report, paint), ...sentenceLines(verdictLimits(report)), ...otherLines(report, paint)],
    sourceLines(report, paint),
    ruleLines(report, paint),
    sentenceLines(coverageSentences(report)).map((line) => paint.dim(line)),
  ];
}

function stopBlocks(report: GateReport, paint: ChalkInstance, cuts: readonly Cut[]): string[][] {
  const [first, ...later] = inert(decidingRules(report).map(([rule]) => rule!));
  const keep = (part: Cut, lines: string[]): string[] => (cuts.includes(part) ? [] : lines);
  const codes = [...new Set(otherFindings(report).map(({ code }) => code))];
  const pointer =
    cuts.includes("other findings") && codes.length > 0
      ? `Also: ${codes.join(", ")} (see --verbose)`
      : "For more: --verbose";
  return [
    [
      ...headlineLines(report, paint),
      ...sentenceLines(verdictLimits(report)),
      ...reasonLines(first!, paint),
      ...adviceLines(first!),
      ...keep(
        "later reasons",
        later.flatMap((rule) => [...reasonLines(rule, paint), ...keep("later advice", adviceLines(rule))]),
      ),
    ],
    sourceLines(report, paint),
    keep("rules", ruleLines(report, paint)),
    [
      ...keep("other findings", otherLines(report, paint)),
      ...(cuts.length > 0 ? wrapped(pointer, "  ").map((line) => paint.dim(line)) : []),
    ],
  ].filter((lines) => lines.length > 0);
}

export function gateTable(report: GateReport, options: TerminalOptions): string {
  const paint = paintFor(options);
  const plan = options.verbose ? gridLines(inert(planGrid(report.input.plan)), paint, 1, false) : [];
  if (report.gate.verdict === "pass") return screen(...passBlocks(report, paint), plan);
  let blocks = stopBlocks(report, paint, []);
  for (let cuts = 1; cuts <= CUTS.length && !options.verbose && !fitsScreen(blocks); cuts++)
    blocks = stopBlocks(report, paint, CUTS.slice(0, cuts));
  return screen(...blocks, plan);
}
