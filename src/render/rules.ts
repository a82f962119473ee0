import type { GateReport, Rule } from "../audit/gate/rule.js";
import { isMetricName, METRICS } from "../audit/metrics/index.js";
import { counted, integer, plain } from "../rollout/wording.js";
import { isOutcomeTheChecks, orNone } from "./figures.js";
import { type Grid, gridOf } from "./grids.js";

const WAIVED = "It would not have passed, but --allow waives it.";

function ruleNumber({ metric }: Rule, value: number | null): string {
  const isShare = !isMetricName(metric) || METRICS[metric].unit === "share";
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

export function ruleNotes({ gate: { rules, baseline }, spec }: GateReport): string[] {
  return [
    rules.some(({ by_construction, verdict }) => by_construction && verdict === "pass") &&
      "By construction: the spec cannot break this rule on any log, so its pass says nothing about this one.",
    rules.some(({ waived }) => waived) && `Waived: ${WAIVED.replace("It", "it")}`,
    baseline?.same_spec === false &&
      `The baseline's spec hash differs (${baseline.hash}, now ${spec.hash}), so a change may come from the spec and not the data.`,
  ].filter((note) => note !== false);
}

export function ruleGrid(report: GateReport): Grid {
  const grid = gridOf(report.gate.rules, [
    { head: "rule", cell: ruleName },
    { head: "value", cell: ruleValue },
    { head: "verdict", isWords: true, cell: (rule) => ruleVerdict(rule, report) },
  ]);
  return { ...grid, notes: ruleNotes(report) };
}

/** A pass that needs no second look. */
export function isCleanPass({ gate }: GateReport): boolean {
  const { verdict, rules, warnings, health_only } = gate;
  return verdict === "pass" && !health_only && warnings.length === 0 && !rules.some(({ waived }) => waived);
}

export function gateHeadline({ gate: { verdict, rules, warnings, health_only } }: GateReport): string {
  const count = rules.filter((rule) => rule.verdict === verdict).length;
  if (verdict === "fail") return `Gate failed: ${integer(count)} of ${counted(rules.length, "rule")} broken.`;
  if (verdict === "inconclusive") return "Gate inconclusive: no limit is broken, but this evidence cannot show a pass.";
  const waived = [...new Set(rules.filter((rule) => rule.waived).map(({ metric }) => metric))];
  const buts = [
    warnings.length > 0 && `with ${counted(warnings.length, "warning")} (${warnings.join(", ")})`,
    waived.length > 0 && `with ${waived.join(", ")} waived`,
  ].filter(Boolean);
  const passed = `Gate passed${health_only ? " on health alone" : ""}${buts.length > 0 ? `, ${buts.join(" and ")}` : ""}`;
  if (health_only) return `${passed}: the ranking is untested.`;
  return buts.length > 0 ? `${passed}.` : `${passed}: ${counted(count, "rule")} held.`;
}

/** What decided the verdict, in sentences. */
export function gateReasons({ gate }: GateReport): string[] {
  return [...new Set(gate.rules.flatMap(({ message }) => message ?? []))];
}

/** For a test report: the value, what happened, and the next command. */
export function ruleDetail(rule: Rule): string {
  const value = rule.limit !== null && `The value is ${ruleValue(rule)}.`;
  return [value, rule.waived && WAIVED, rule.message, rule.next && `Next: ${rule.next}`].filter(Boolean).join(" ");
}
