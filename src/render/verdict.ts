import type { Finding } from "../audit/findings/finding.js";
import { FINDINGS } from "../audit/findings/index.js";
import type { GateReport, Rule } from "../audit/gate/rule.js";
import type { MetricName } from "../audit/metrics/index.js";
import { LABEL_METRICS } from "../audit/metrics/labels.js";
import { counted, integer, percent } from "../rollout/wording.js";

const namesOf = (rules: readonly Rule[]): string => [...new Set(rules.map(({ metric }) => metric))].join(", ");

/** The rules that gave a failed or inconclusive gate its verdict. Those that wait on the same thing are together. */
export function decidingRules({ gate }: GateReport): Rule[][] {
  const byMessage = new Map<string | undefined, Rule[]>();
  const leads = ({ metric }: Rule): number => Number(FINDINGS[metric as Finding["code"]]?.leadsConclusion === true);
  for (const rule of gate.rules.toSorted((a, b) => leads(b) - leads(a)))
    if (rule.verdict === gate.verdict && rule.verdict !== "pass")
      byMessage.set(rule.message, [...(byMessage.get(rule.message) ?? []), rule]);
  return [...byMessage.values()];
}

/** The errors and warnings that did not decide the verdict. Under a pass, that is every error. */
export function otherFindings({ gate, findings }: GateReport): Finding[] {
  const ruleOf = (code: string): Rule[] => gate.rules.filter(({ metric }) => metric === code);
  const hasDecided = ({ code, title }: Finding): boolean =>
    gate.verdict !== "pass" &&
    gate.rules.some(({ metric, verdict, reason }) => verdict === gate.verdict && (metric === code || reason === title));
  const isWorthSaying = ({ code, severity }: Finding): boolean =>
    severity === "error" ||
    (severity === "warning" &&
      (gate.warnings.includes(code) || ruleOf(code).some(({ waived, verdict }) => waived || verdict !== "pass")));
  return findings.filter((finding) => isWorthSaying(finding) && !hasDecided(finding));
}

/** A limit that an estimate from labels meets, while its interval does not. */
function looseEstimates({ gate, intervals }: GateReport): string[] {
  return gate.rules.flatMap(({ metric, kind, limit }) => {
    const [low, high] = (Object.hasOwn(LABEL_METRICS, metric) && intervals[metric as MetricName]) || [];
    const isLoose = kind === "max" ? high! > limit! : kind === "min" && low! < limit!;
    return isLoose
      ? `The labels are too few to be sure of ${metric}: its 95% interval is ${percent(low!)} to ${percent(high!)}.`
      : [];
  });
}

/** What the search for behaviours could not do, or found short of a shortcut. It names no phrase. */
function behaviourCaveats({
  behaviours = [],
  behaviour_search: search,
  metrics,
  trends,
  findings,
}: GateReport): string[] {
  const isTextDropped = search?.characters === 0 && metrics.empty_responses !== null && trends.length > 0;
  if (isTextDropped) return ["This log keeps no text, so a shortcut could not be looked for: audit the original."];
  const count = behaviours.filter(({ kinds }) => kinds.includes("rising") && kinds.includes("paid")).length;
  if (count === 0 || findings.some(({ code }) => code === "shortcut")) return [];
  return [`${counted(count, "phrase rises and is", "phrases rise and are")} paid: see \`behaviours\`.`];
}

/** What a pass leaves untested, although no rule asks for it. */
function caveatsOf(report: GateReport): string[] {
  const ofRanking = report.gate.health_only ? [] : report.findings.flatMap(({ code }) => FINDINGS[code].caveat ?? []);
  const { successes, failures } = report.metrics;
  const neverSolved = failures && !successes ? [`No rollout succeeds, in ${integer(failures)} of known outcome.`] : [];
  return [...neverSolved, ...behaviourCaveats(report), ...looseEstimates(report), ...ofRanking];
}

/** A pass that needs no second look. */
export function isCleanPass(report: GateReport): boolean {
  const { verdict, rules, health_only } = report.gate;
  const hasButs = otherFindings(report).length + caveatsOf(report).length > 0 || rules.some(({ waived }) => waived);
  return verdict === "pass" && !health_only && !hasButs;
}

function passHeadline(report: GateReport): string {
  const { rules, health_only } = report.gate;
  const others = otherFindings(report);
  const waived = rules.filter((rule) => rule.waived);
  const unwaived = (severity: string): string[] => [
    ...new Set(
      others.flatMap((finding) =>
        finding.severity === severity && !waived.some(({ metric }) => metric === finding.code) ? finding.code : [],
      ),
    ),
  ];
  const [errors, warnings] = [unwaived("error"), unwaived("warning")];
  const buts = [
    errors.length > 0 && `${counted(errors.length, "error")} that its rules allow (${errors.join(", ")})`,
    waived.length > 0 && `${namesOf(waived)} waived`,
    warnings.length > 0 && counted(warnings.length, "warning"),
  ].filter(Boolean);
  const passed = `Gate passed${health_only ? " on health alone" : ""}${buts.length > 0 ? `, with ${buts.join(" and ")}` : ""}`;
  if (health_only) return `${passed}: the ranking is ${errors.length > 0 ? "not judged" : "untested"}.`;
  return buts.length > 0 ? `${passed}.` : `${passed}: ${counted(rules.length, "rule")} held.`;
}

/** The verdict, with the name of each rule that decided it. A pass names every error that it lets through. */
export function gateHeadline(report: GateReport): string {
  const { verdict, rules } = report.gate;
  if (verdict === "pass") return passHeadline(report);
  const deciding = decidingRules(report).flat();
  return verdict === "fail"
    ? `Gate failed: ${integer(deciding.length)} of ${counted(rules.length, "rule")} broken (${namesOf(deciding)}).`
    : `Gate inconclusive: this evidence cannot show a pass (${namesOf(deciding)}).`;
}

/** What limits the verdict's meaning: that training paid something else and, for a pass, what is untested. */
export function verdictLimits(report: GateReport): string[] {
  const { gate, input } = report;
  const differs = `This spec differs from the logged reward on ${integer(gate.differs_from_log)} of ${counted(input.rollouts, "rollout")}.`;
  return [...(gate.differs_from_log > 0 ? [differs] : []), ...(gate.verdict === "pass" ? caveatsOf(report) : [])];
}

/** Which checks the log allowed, and what the others need. */
export function coverageSentences({ gate: { tested, untested } }: GateReport): string[] {
  const byNeed = new Map<string, string[]>();
  for (const { code, needs } of untested) byNeed.set(needs, [...(byNeed.get(needs) ?? []), code]);
  const lacking = [...byNeed].map(
    ([needs, codes]) => `${codes.join(", ")} (${codes.length > 1 ? "need" : "needs"} ${needs})`,
  );
  return [
    ...(tested.length > 0 ? [`Checked: ${tested.join(", ")}.`] : []),
    ...(lacking.length > 0 ? [`Not checked: ${lacking.join("; ")}.`] : []),
  ];
}

/** The sentences under the headline: what decided the verdict or, for a pass, what it lets through and what it rests on. */
export function gateReasons(report: GateReport): string[] {
  if (report.gate.verdict !== "pass")
    return [...decidingRules(report).map(([rule]) => rule!.reason!), ...verdictLimits(report)];
  return [...otherFindings(report).map(({ title }) => title), ...verdictLimits(report), ...coverageSentences(report)];
}
