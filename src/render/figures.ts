import { isAllChecks } from "../audit/findings/outcome-from-checks.js";
import { METRICS, type MetricName } from "../audit/metrics/index.js";
import { LABEL_METRICS } from "../audit/metrics/labels.js";
import type { Report } from "../audit/report.js";
import { counted, decimal, integer, percent, plain } from "../rollout/wording.js";
import { changeOf, changeText, seriesOf } from "./trends.js";

/** One of a report's headline figures, in words that every format shares. */
export interface Figure {
  readonly name: string;
  readonly label: string;
  readonly meaning: string;
  readonly value: string;
  readonly note: string;
  readonly isBad: boolean;
}

export const NOT_AVAILABLE = "n/a";

export function orNone(value: number | null | undefined, show: (value: number) => string): string {
  return value === null || value === undefined ? NOT_AVAILABLE : show(value);
}

export function metricText(name: MetricName, value: number | null | undefined): string {
  return orNone(value, { count: integer, share: percent, reward: decimal }[METRICS[name].unit]);
}

export function metricLabel(name: MetricName, { settings }: Pick<Report, "settings">): string {
  return METRICS[name].label.replace("threshold", plain(settings.threshold));
}

export function intervalText(name: MetricName, { intervals }: Report): string | undefined {
  const ends = intervals[name];
  return ends && `${ends.map((end) => (end * 100).toFixed(ends[1] - ends[0] < 0.05 ? 1 : 0)).join("–")}%`;
}

export function hasOutcome({ metrics }: Report): boolean {
  return Boolean(metrics.successes || metrics.failures);
}

/** No failure passed every check, and none was likely to. */
export function isOutcomeTheChecks({ metrics, input }: Report): boolean {
  return (
    metrics.all_checks_passed_gate_failed === 0 &&
    input.formats.every(({ gates_on_checks, success }) => gates_on_checks || isAllChecks(success))
  );
}

export function hasError({ findings }: Report, code: string): boolean {
  return findings.some((finding) => finding.code === code && finding.severity === "error");
}

/** People label mostly passes, so a figure of the labelled rollouts is none of the whole log. */
function isPartlyLabelled({ labels, input }: Report): boolean {
  return labels !== undefined && input.unknown_outcome > 0;
}

function massNote(report: Report): string {
  if (report.metrics.failure_reward_mass === null) return "no reward is above 0";
  if (isPartlyLabelled(report)) return "of the labelled rollouts only";
  const interval = intervalText("failure_reward_mass", report);
  const rate = `failure rate ${metricText("failure_rate", report.metrics.failure_rate)}`;
  return interval ? `(95% CI ${interval}); ${rate}` : rate;
}

function highNote(report: Report): string {
  const { failures, high_scoring_failures: high, wrong_pass_share: wrongPasses } = report.metrics;
  if (isPartlyLabelled(report)) return `of ${counted(failures ?? 0, "labelled failure")}`;
  if (!high || wrongPasses || hasError(report, "high_scoring_failures"))
    return `of ${counted(failures ?? 0, "failure")}`;
  return report.spec.has_fixed_scale
    ? "harmless: every success earns more"
    : "no fault: training sees only differences";
}

function allPassedNote(report: Report): string {
  return isOutcomeTheChecks(report) ? "expected: the outcome is these tests" : "failures that no check caught";
}

function figureOf(name: MetricName, report: Report, note: string): Figure {
  const { metrics } = report;
  return {
    name,
    label: metricLabel(name, report),
    meaning: METRICS[name].meaning.replace("--threshold", "the threshold"),
    value: metrics[name] === null ? "–" : metricText(name, metrics[name]),
    note,
    isBad: hasError(report, name),
  };
}

function intervalNote(name: MetricName, report: Report): string {
  return report.intervals[name] ? `(95% CI ${intervalText(name, report)})` : "";
}

/** An estimate never stands without its interval: no error seen is not an error rate of 0. */
export function labelFigures(report: Report): Figure[] {
  const names = Object.keys(LABEL_METRICS) as MetricName[];
  if (names.every((name) => typeof report.metrics[name] !== "number")) return [];
  const { wrong_pass_share, true_success_rate } = report.metrics;
  const lack =
    true_success_rate === null
      ? `needs labels of logged ${wrong_pass_share === null ? "passes" : "failures"}`
      : "no such rollout was seen";
  return names.map((name) => figureOf(name, report, intervalNote(name, report) || lack));
}

export function definedFigures({ defined = {}, trends }: Report): Figure[] {
  return Object.entries(defined).map(([name, mean]) => {
    const series = trends.length === 1 ? seriesOf(trends[0]!, (point) => point.defined?.[name]) : [];
    return {
      name: `defined.${name}`,
      label: `Mean ${name}`,
      meaning: "watched with --define",
      value: mean === null ? "–" : decimal(mean),
      note:
        mean === null ? "no rollout gives a number" : series.length > 1 ? changeText(changeOf(series)!, decimal) : "",
      isBad: false,
    };
  });
}

/** Shown only where a spec reads what they need. */
const EXTRAS: readonly MetricName[] = [
  "full_potential_failures",
  "partial_potential_successes",
  "potential_regressions",
  "unanchored_starts",
  "confession_rate",
  "wrong_majority_rate",
];

/** Who is paid. */
export function payFigures(report: Report): Figure[] {
  const { metrics, distribution, reports, settings } = report;
  const figure = (name: MetricName, note: string): Figure => figureOf(name, report, note);
  const extras = EXTRAS.filter((name) => metrics[name] || (metrics[name] === 0 && METRICS[name].unit === "share")).map(
    (name) => figure(name, intervalNote(name, report)),
  );
  if (!hasOutcome(report)) {
    const range = `from ${decimal(distribution.low)} to ${decimal(distribution.high)}`;
    return metrics.mean_reward === null ? extras : [figure("mean_reward", range), ...extras];
  }
  const signal = figure(
    "signal_to_failures",
    `of positive advantage (${settings.advantage})${isPartlyLabelled(report) ? ", labelled only" : ""}`,
  );
  return [
    figure("failure_reward_mass", massNote(report)),
    ...(typeof metrics.signal_to_failures === "number" ? [signal] : []),
    figure("high_scoring_failures", highNote(report)),
    ...(reports.valid > 0 ? [figure("all_checks_passed_gate_failed", allPassedNote(report))] : []),
    ...extras,
  ];
}

export function figuresOf(report: Report): Figure[] {
  return [...labelFigures(report), ...payFigures(report), ...definedFigures(report)];
}
