import type { GateReport, Rule } from "../audit/gate/rule.js";
import { isMetricName, METRICS } from "../audit/metrics/index.js";
import { integer, plain } from "../rollout/wording.js";
import { isOutcomeTheChecks, orNone } from "./figures.js";
import { type Grid, gridOf } from "./grids.js";

const WAIVED = "It would not have passed, but --allow waives it.";

function ruleNumber({ metric }: Rule, value: number | null): string {
  const isShare = isMetricName(metric) ? METRICS[metric].unit === "share" : metric === "unaudited";
  return orNone(value, isShare ? (share) => `${plain(Number((share * 100).toFixed(2)))}%` : plain);
}

/** A rule as one names it in a test report. */
export function ruleName(rule: Rule): string {
  if (rule.limit === null) return rule.metric;
  return `${rule.metric} ${rule.kind === "min" ? "≥" : rule.kind === "max_increase" ? "rises ≤" : "≤"} ${ruleNumber(rule, rule.limit)}`;
}

export function ruleValue(rule: Rule): string {
  if (rule.limit === null) return "";
  const isCount = isMetricName(rule.metric) && METRICS[rule.metric].unit === "count";
  return isCount ? orNone(rule.value, integer) : ruleNumber(rule, rule.value);
}

/** Says when a pass tells nothing about the data. */
export function ruleVerdict({ metric, verdict, by_construction, waived }: Rule, report: GateReport): string {
  if (waived) return "waived";
  if (verdict !== "pass") return verdict;
  if (by_construction) return "pass, by construction";
  return metric === "all_checks_passed_gate_failed" && isOutcomeTheChecks(report)
    ? "pass, outcome from same tests"
    : "pass";
}

function ruleNotes({ gate: { rules, baseline }, spec }: GateReport): string[] {
  const given = rules.filter(holdsByConstruction).map(({ metric }) => metric);
  return [
    given.length > 0 && `Met by construction, on any log: ${given.join(", ")}.`,
    rules.some(({ waived }) => waived) && "Waived: it would not have passed without --allow.",
    baseline?.same_spec === false &&
      `The baseline's spec hash differs (${baseline.hash}, now ${spec.hash}), so a change may come from the spec and not the data.`,
  ].filter((note) => note !== false);
}

function holdsByConstruction({ by_construction, verdict, waived }: Rule): boolean {
  return by_construction && verdict === "pass" && !waived;
}

/** Rules that hold by construction would look like evidence, so they get no row, only a note. */
export function ruleGrid(report: GateReport): Grid {
  const rules = report.gate.rules.filter((rule) => !holdsByConstruction(rule));
  const grid = gridOf(rules, [
    { head: "rule", cell: ruleName },
    { head: "value", cell: ruleValue },
    { head: "verdict", isWords: true, cell: (rule) => ruleVerdict(rule, report) },
  ]);
  return { ...grid, notes: ruleNotes(report) };
}

/** For a test report: the value, what happened, and the next command. */
export function ruleDetail(rule: Rule): string {
  const value = rule.limit !== null && `The value is ${ruleValue(rule)}.`;
  return [value, rule.waived && WAIVED, rule.message, rule.next && `Next: ${rule.next}`].filter(Boolean).join(" ");
}
