import type { GateReport } from "../audit/gate/rule.js";
import type { Comparison } from "../audit/investigate/compare.js";
import type { Report } from "../audit/report.js";
import { changeSentences, comparisonGrid, preference } from "./comparison.js";
import { familyChangeGrid } from "./family-changes.js";
import { figuresOf } from "./figures.js";
import { censusOf, readingOf, rewardOf } from "./header.js";
import { logsOf } from "./inputs.js";
import { behaviourBlocks } from "./markdown/behaviours.js";
import { command, page, prose, ROOM, table, text, titled } from "./markdown/blocks.js";
import { findingBlocks } from "./markdown/findings.js";
import { answersOf } from "./questions.js";
import { ruleGrid, ruleName } from "./rules.js";
import { stepTables, tablesOf } from "./tables.js";
import { gateHeadline, gateReasons } from "./verdict.js";

const SIGNS = { error: "✕ ", warning: "⚠ ", open: "", plain: "", good: "" };

function source(report: Report, rewards: string[]): string {
  return text([logsOf(report), ...rewards, ...readingOf(report), ...censusOf(report)].join(" · "));
}

function body(report: Report): string[] {
  const answers = answersOf(report).map(({ question, standing, parts }) => [
    question,
    SIGNS[standing] + parts.join(", "),
  ]);
  const figures = figuresOf(report).map(({ label, value, note, isBad }) => [
    isBad ? SIGNS.error + label : label,
    value,
    note,
  ]);
  return [
    source(report, rewardOf(report)),
    ...table({ head: ["question", "answer"], rows: answers, endsInWords: true }),
    ...table({ head: ["figure", "value", ""], rows: figures, endsInWords: true }),
    ...(report.behaviours?.length ? ["### Behaviours", ...behaviourBlocks(report.behaviours)] : []),
    ...(report.findings.length > 0 ? ["### Findings", ...findingBlocks(report.findings)] : []),
    ...[
      ...(report.defined && report.by !== "step" ? stepTables(report, { ...ROOM, runs: 2 }) : []),
      ...tablesOf(report, ROOM),
    ].flatMap((one) => titled(one.title, one)),
  ];
}

export function scoreMarkdown(report: Report): string {
  return page([`## ${prose(report.conclusion)}`, ...body(report)]);
}

export function gateMarkdown(report: GateReport): string {
  const open = report.gate.rules.flatMap((rule) =>
    rule.message ? [`**${text(ruleName(rule))}**: ${prose(rule.message)}`, ...command(rule.next)] : [],
  );
  return page([
    `## ${text(gateHeadline(report))}`,
    ...gateReasons(report).map(prose),
    ...table(ruleGrid(report)),
    ...open,
    "## The audit",
    prose(report.conclusion),
    ...body(report),
  ]);
}

export function comparisonMarkdown(comparison: Comparison): string {
  const { reports } = comparison;
  const advice = preference(comparison);
  return page([
    `## ${text(changeSentences(comparison).join(" "))}`,
    ...(advice ? [text(advice)] : []),
    source(reports[0]!, reports.flatMap(rewardOf)),
    ...table(comparisonGrid(comparison)),
    ...titled("By family", familyChangeGrid(comparison, ROOM)),
    ...reports.flatMap(({ spec, conclusion, findings }) => [
      `### ${prose(`${spec.name}: ${conclusion}`)}`,
      ...findingBlocks(findings.filter(({ severity }) => severity !== "info")),
    ]),
  ]);
}
