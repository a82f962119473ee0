import type { Finding } from "../findings/finding.js";
import { FINDINGS, isAtLeast } from "../findings/index.js";
import { isMetricName, METRICS } from "../metrics/index.js";
import { coverageOf, healthRule, unauditedRules, untestableRules } from "./evidence-rules.js";
import { limitRules } from "./limits.js";
import { differencesFromLog } from "./logged-reward.js";
import { explained, type Gate, type GatePolicy, plainRule, type Rule, type Subject, type Verdict } from "./rule.js";

/** What the finding does to the gate, by its own declaration or by `--fail-on`. */
function verdictOn(
  finding: Finding,
  { report, run }: Subject,
  policy: GatePolicy,
  limits: readonly Rule[],
): Verdict | undefined {
  const { gate, isAboutRanking, isGuess } = FINDINGS[finding.code];
  if (policy.failOn.includes(finding.code)) return "fail";
  if (policy.healthOnly && isAboutRanking && finding.severity !== "error") return undefined;
  const declared =
    gate && isAtLeast(finding, gate.from) && (gate.when?.(report, run) ?? true) ? gate.verdict : undefined;
  // A limit on the metric of the same name has the last word.
  const isLimited = limits.some(({ metric, kind }) => metric === finding.code && kind === "max");
  if (isLimited) return undefined;
  if (policy.failOn.includes("warning") && isAtLeast(finding, "warning")) return "fail";
  if (policy.defaultLimits && isGuess?.(report)) return "inconclusive";
  return declared === "fail" && !policy.defaultLimits ? undefined : declared;
}

/** `--allow` waives findings and default limits, but never a limit that the user gave. */
function waived(rule: Rule, { allow, max }: GatePolicy): Rule {
  const isOwnLimit =
    rule.limit !== null &&
    !(rule.kind === "max" && isMetricName(rule.metric) && METRICS[rule.metric].defaultLimit && !max.has(rule.metric));
  const isBroken =
    rule.verdict === "fail" || (rule.verdict === "inconclusive" && (rule.kind === "evidence" || rule.value !== null));
  return allow.includes(rule.metric) && isBroken && !isOwnLimit
    ? { ...rule, verdict: "pass", waived: true, message: undefined, reason: undefined, next: undefined }
    : rule;
}

export function judge(subject: Subject, policy: GatePolicy): Gate {
  const { report, run } = subject;
  const { baseline, healthOnly } = policy;
  const limits = limitRules(subject, policy);
  const ofFindings = report.findings.flatMap((finding) => {
    const verdict = verdictOn(finding, subject, policy, limits);
    const kind = verdict === "fail" ? "finding" : "evidence";
    return verdict ? { ...plainRule(finding.code, kind, verdict), ...explained(finding) } : [];
  });
  const isFault = ({ kind }: Rule): boolean => kind === "finding";
  const coverage = coverageOf(subject, policy);
  const isHealthy = healthOnly && ofFindings.filter(isFault).every(({ metric }) => policy.allow.includes(metric));
  const rules = [
    ...ofFindings.filter(isFault),
    ...(isHealthy ? [healthRule(subject)] : []),
    ...limits,
    ...ofFindings.filter((rule) => !isFault(rule)),
    ...untestableRules(coverage.untested, policy),
    ...unauditedRules(subject, policy),
  ].map((rule) => waived(rule, policy));
  const isUnsaid = ({ code, severity }: Finding): boolean =>
    severity !== "info" &&
    !(healthOnly && FINDINGS[code].isAboutRanking && severity !== "error") &&
    !rules.some(({ metric }) => metric === code);
  return {
    verdict:
      (["fail", "inconclusive"] as const).find((worst) => rules.some((rule) => rule.verdict === worst)) ?? "pass",
    rules,
    health_only: healthOnly || undefined,
    warnings: [...new Set(report.findings.filter(isUnsaid).map(({ code }) => code))],
    ...coverage,
    differs_from_log: differencesFromLog(run, report),
    baseline: baseline && { hash: baseline.hash, same_spec: baseline.hash === run.spec.hash },
  };
}
