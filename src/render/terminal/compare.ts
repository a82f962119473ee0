import type { ChalkInstance } from "chalk";
import type { Finding } from "../../audit/findings/finding.js";
import type { Comparison } from "../../audit/investigate/compare.js";
import type { MetricName } from "../../audit/metrics/index.js";
import type { Report } from "../../audit/report.js";
import { changeSentences, comparisonGrid, preference, splitFindings } from "../comparison.js";
import { largestChange } from "../family-changes.js";
import { censusOf, readingOf, rewardOf } from "../header.js";
import { inert } from "../inert.js";
import { pointerLines, titleLines } from "./findings.js";
import { dotted, fitsScreen, gridLines, paintFor, screen, type TerminalOptions, wrapped } from "./layout.js";

const HEADLINE_FIGURES: readonly MetricName[] = [
  "failure_reward_mass",
  "signal_to_failures",
  "high_scoring_failures",
  "all_checks_passed_gate_failed",
];
/** Any other figure gets a line only where the specs differ. */
const USUAL_FIGURES: readonly MetricName[] = ["inversions", "flat_groups", "credit_concordance", "mean_reward"];
/** These judge no spec by themselves. */
const MINOR_FIGURES: readonly MetricName[] = ["min_margin", "mean_reward", "all_fail_groups_with_signal"];

/** What gives way until the rest fits the screen, the least wanted first. The table repeats the later sentences. */
const CUTS = ["equal figures", "family", "minor figures", "titles", "later sentences", "source"] as const;
type Cut = (typeof CUTS)[number];

/** The gravest finding and the codes of the others, or only codes. */
function findingLines(name: string, findings: Finding[], paint: ChalkInstance, isBrief: boolean): string[] {
  const [lead, ...others] = findings;
  if (!lead) return [];
  const words = isBrief ? [...new Set(findings.map(({ code }) => code))].join(", ") : lead.title;
  return [
    ...titleLines({ ...lead, title: inert(`${name}: ${words}`) }, paint),
    ...(others.length > 0 && !isBrief ? pointerLines(others, paint, "score") : []),
  ];
}

function specLines(reports: readonly Report[], paint: ChalkInstance, isBrief: boolean): string[] {
  const serious = (findings: Finding[]): Finding[] => findings.filter(({ severity }) => severity !== "info");
  const { own, shared } = splitFindings(reports, isBrief ? "code" : "title");
  return [
    ...reports.flatMap(({ spec, findings, conclusion }, at) =>
      serious(findings).length > 0
        ? findingLines(spec.name, serious(own[at]!), paint, isBrief)
        : wrapped(inert(`${spec.name}: ${isBrief ? "no error or warning" : conclusion}`), "  "),
    ),
    ...findingLines("Under every spec", serious(shared), paint, isBrief),
  ];
}

/** The table's head names the specs, so the header has only what was changed in them. What all have is said once. */
function changedRewards(reports: readonly Report[]): string[] {
  const parts = reports.map(rewardOf);
  const shared = parts[0]!.filter((part) => parts.every((own) => own.includes(part)));
  const own = parts.flatMap(([name, ...rest]) => {
    const changes = rest.filter((part) => !shared.includes(part));
    return changes.length > 0 ? `${name} (${changes.join(", ")})` : name!.startsWith("spec ") ? [] : name!;
  });
  return [...own, ...shared];
}

function blocksOf(comparison: Comparison, paint: ChalkInstance, cuts: readonly Cut[]): string[][] {
  const first = comparison.reports[0]!;
  const sentences = changeSentences(comparison).slice(0, cuts.includes("later sentences") ? 1 : undefined);
  const family = !cuts.includes("family") && largestChange(comparison);
  const advice = [preference(comparison), family].filter(Boolean).join(" ");
  const { head, rows, metrics } = comparisonGrid(comparison);
  const telling = rows.filter(([, ...cells], at) => {
    const name = metrics[at]!;
    if (HEADLINE_FIGURES.includes(name)) return true;
    if (MINOR_FIGURES.includes(name) && cuts.includes("minor figures")) return false;
    return new Set(cells).size > 1 || (USUAL_FIGURES.includes(name) && !cuts.includes("equal figures"));
  });
  return [
    [
      ...inert(sentences).flatMap((sentence) => wrapped(sentence).map((line) => paint.bold(line))),
      ...(advice ? wrapped(inert(advice)) : []),
      ...dotted(
        inert([
          ...changedRewards(comparison.reports),
          ...(cuts.includes("source") ? [] : readingOf(first)),
          ...censusOf(first),
        ]),
      ).map((line) => paint.dim(line)),
    ],
    gridLines(inert({ head, rows: telling }), paint),
    specLines(comparison.reports, paint, cuts.includes("titles")),
  ];
}

export function comparisonTable(comparison: Comparison, options: TerminalOptions): string {
  const paint = paintFor(options);
  let blocks = blocksOf(comparison, paint, []);
  for (let cuts = 1; cuts <= CUTS.length && !fitsScreen(blocks); cuts++)
    blocks = blocksOf(comparison, paint, CUTS.slice(0, cuts));
  return screen(...blocks);
}
