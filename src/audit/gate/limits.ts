import { AuditError } from "../../rollout/errors.js";
import { TOLERANCE } from "../../rollout/values.js";
import { counted, integer, plain } from "../../rollout/wording.js";
import type { Finding } from "../findings/finding.js";
import { isThresholdLimit } from "../findings/high-scoring-failures.js";
import { isMetricName, METRIC_NAMES, METRICS, type MetricName } from "../metrics/index.js";
import type { Metric } from "../metrics/metric.js";
import { paidLikeSuccess } from "../metrics/pay.js";
import type { Report } from "../report.js";
import { countOf } from "../tasks/task-index.js";
import { lacksWeights } from "../teaching/trained-weights.js";
import { type Baseline, explained, type GatePolicy, type Measured, type Rule, type Subject } from "./rule.js";
import { toleranceOffer, toleratedCounts } from "./tolerance.js";

export const DEFINED = "defined.";

export function findingOf({ findings }: Report, wanted: string): Finding | undefined {
  return findings.find(({ code }) => code === wanted);
}

/** A metric, or the mean of a definition, as far as a limit cares. */
function definitionOf(name: string): Pick<Metric, "meaning" | "needsGroups" | "isGuaranteed" | "finding"> {
  return isMetricName(name) ? METRICS[name] : { meaning: `the mean of ${name.slice(DEFINED.length)}` };
}

function figureOf({ metrics, defined = {} }: Measured, name: string): number | null {
  if (isMetricName(name)) return metrics[name] ?? null;
  const key = name.slice(DEFINED.length);
  return Object.hasOwn(defined, key) ? defined[key]! : null;
}

/** Without any group, a metric that counts within groups is 0 for lack of evidence, so it is taken as unmeasured. */
function measured(figures: Measured, name: string): number | null {
  return definitionOf(name).needsGroups && figures.metrics.groups === 0 ? null : figureOf(figures, name);
}

function whyUnmeasured(report: Report, name: string): Parameters<typeof explained>[0] {
  const { meaning, needsGroups } = definitionOf(name);
  const cause =
    isMetricName(name) && (findingOf(report, "no_outcome") ?? (needsGroups && findingOf(report, "no_pairs")));
  return (
    cause || {
      title: `Nothing in this input measures ${name} (${meaning}).`,
      advice: "Audit logs that do, or drop the limit.",
    }
  );
}

function commandToLook({ report, commands }: Subject, name: string): string {
  if (!isMetricName(name)) return commands.withSpec("explain", "--where", name.slice(DEFINED.length));
  if (name === "failure_reward_mass" && report.reports.valid > 0) return commands.withSpec("checks");
  return commands.withSpec("score", "--by", "task");
}

function limitRule(subject: Subject, kind: Rule["kind"], metric: string, limit: number, value: number | null): Rule {
  const { report, run } = subject;
  const { meaning, isGuaranteed, finding = metric } = definitionOf(metric);
  const by_construction = kind !== "min" && (isGuaranteed?.(run.bounds, run.settings) ?? false);
  const rule = { metric, kind, limit, value, by_construction };
  if (value === null) return { ...rule, verdict: "inconclusive", ...explained(whyUnmeasured(report, metric)) };
  if ((kind === "min" ? limit - value : value - limit) <= TOLERANCE) return { ...rule, verdict: "pass" };
  const found = kind === "min" ? undefined : findingOf(report, finding);
  const shown = (number: number): string =>
    isMetricName(metric) && METRICS[metric].unit === "share"
      ? `${plain(Number((100 * number).toPrecision(3)))}%`
      : plain(number);
  const general = {
    title: `${metric} ${kind === "max_increase" ? "rose by" : "is"} ${shown(value)}, ${kind === "min" ? "below" : "above"} the limit of ${shown(limit)}.`,
    advice: `This is ${meaning}. See where it comes from, then change the spec or the limit.`,
    next: commandToLook(subject, metric),
  };
  // Information says why a figure is no fault, which a limit of the user's own has overruled.
  const cause = found?.severity === "info" ? { ...general, next: found.next ?? general.next } : (found ?? general);
  return { ...rule, verdict: "fail", ...explained(cause) };
}

function increaseRule(subject: Subject, metric: string, limit: number, baseline: Baseline): Rule {
  const [before, now] = [measured(baseline, metric), measured(subject.report, metric)];
  const rule = limitRule(subject, "max_increase", metric, limit, before === null || now === null ? null : now - before);
  if (before === null) {
    const advice = "Make a new one, on data that measures it, with `score --format json`.";
    return { ...rule, ...explained({ title: `The baseline has no ${metric}.`, advice }) };
  }
  if (rule.verdict !== "fail") return rule;
  const rise = `It rose from ${plain(before)} to ${plain(now!)}.`;
  return { ...rule, message: `${rise} ${rule.message}`, reason: `${rise} ${rule.reason}` };
}

/** The limits that hold unless the user gives another. Those on the ranking come first. */
function defaultRules(subject: Subject, { max, tolerate, allow }: GatePolicy): Rule[] {
  const { report, run } = subject;
  const tolerated = toleratedCounts(report.metrics, tolerate ?? 0);
  const isLimited = (name: MetricName): boolean => {
    if (name === "high_scoring_failures") return isThresholdLimit(run, report);
    const { defaultLimit } = METRICS[name];
    return defaultLimit === "required" || (defaultLimit === "if measured" && measured(report, name) !== null);
  };
  const names = METRIC_NAMES.filter((name) => isLimited(name) && !max.has(name));
  if (tolerate !== undefined && !names.some((name) => name in tolerated && !allow.includes(name)))
    throw new AuditError(
      "--tolerate has no rule to loosen: --max or --allow takes the place of each. Drop one of them.",
    );
  const rules = names
    .sort((a, b) => Number(!METRICS[a].needsGroups) - Number(!METRICS[b].needsGroups))
    .map((name) => {
      const value = measured(report, name);
      const count =
        value && name === "high_scoring_failures" ? run.rollouts.filter(paidLikeSuccess(run)).length : value;
      return limitRule(subject, "max", name, tolerated[name] ?? 0, count);
    });
  const offer = tolerate === undefined ? toleranceOffer(subject, rules) : undefined;
  const first = rules.find(({ verdict }) => verdict === "fail");
  return rules.map((rule) => (offer && rule === first ? { ...rule, message: `${rule.message} ${offer}` } : rule));
}

/** The finding that the audited reward stands in for one that the log does not have, unless the user accepts that. */
function otherRewardTrained({ report, run }: Subject, { allow }: GatePolicy): Finding | undefined {
  const found = allow.includes("untrained_reward") ? undefined : findingOf(report, "untrained_reward");
  const areWeightsGuessed = lacksWeights(run) && run.spec.weightedTerms.size === 0;
  return found?.severity === "error" || areWeightsGuessed ? found : undefined;
}

/** Whether a limit judges how the reward ranks rollouts. The checks and the labels do not depend on its weights. */
function judgesRanking({ metric }: Rule): boolean {
  const { isGuaranteed } = definitionOf(metric);
  return isGuaranteed !== undefined || RANKING_SHARES.includes(metric);
}

const RANKING_SHARES: readonly string[] = [
  "min_margin",
  "failure_reward_mass",
  "failure_advantage_share",
  "signal_to_failures",
] satisfies MetricName[];

/** A mean says nothing of the rollouts that have no value, such as those without text. */
function unlessOftenUnknown(rule: Rule, { run }: Subject, { maxUnaudited }: GatePolicy): Rule {
  if (rule.verdict !== "pass" || isMetricName(rule.metric)) return rule;
  const name = rule.metric.slice(DEFINED.length);
  const position = run.defined.names.indexOf(name);
  const unknown = countOf(run.rollouts, (row) => run.defined.itemOf(row, position) < 0);
  if (unknown <= maxUnaudited * run.rollouts.length + TOLERANCE) return rule;
  const title = `${name} has no value on ${integer(unknown)} of ${counted(run.rollouts.length, "rollout")}.`;
  const advice = "Log what it reads, or accept that with --max-unaudited.";
  return { ...rule, verdict: "inconclusive", ...explained({ title, advice }) };
}

export function limitRules(subject: Subject, policy: GatePolicy): Rule[] {
  const { report } = subject;
  const { baseline } = policy;
  const rules = [
    ...(policy.defaultLimits && !policy.healthOnly ? defaultRules(subject, policy) : []),
    ...[...policy.max].map(([name, limit]) => limitRule(subject, "max", name, limit, measured(report, name))),
    ...[...policy.min].map(([name, limit]) => limitRule(subject, "min", name, limit, figureOf(report, name))),
    ...(baseline ? [...policy.maxIncrease].map(([name, limit]) => increaseRule(subject, name, limit, baseline)) : []),
  ];
  const doubt = otherRewardTrained(subject, policy);
  return rules.map((rule) =>
    doubt && rule.verdict === "fail" && judgesRanking(rule)
      ? { ...rule, verdict: "inconclusive", ...explained(doubt) }
      : unlessOftenUnknown(rule, subject, policy),
  );
}
