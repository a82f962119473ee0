import type { Report } from "../audit/report.js";
import { formatNamed } from "../read/formats/index.js";
import { counted, integer, listed, plain } from "../rollout/wording.js";
import { hasOutcome } from "./figures.js";

/** The spec, and all that was changed in it or in how it is measured. */
export function rewardOf({ spec, settings }: Report): string[] {
  const fitted = Object.entries(spec.fitted_weights ?? {}).map(([name, weight]) => `${name}=${plain(weight)}`);
  const formula = spec.formula?.replace(/\s+/g, " ");
  return [
    formula && /^formula(_\d+)?$/.test(spec.name) ? `${spec.name}: ${formula}` : `spec ${spec.name}`,
    fitted.length > 0 && `the trainer's weights, fitted to its advantages: ${fitted.join(", ")}`,
    spec.divisors && `divisors ${spec.divisors}`,
    ...spec.overrides,
    settings.advantage !== "mean" && `--advantage ${settings.advantage}`,
    settings.threshold !== 1 && `--threshold ${plain(settings.threshold)}`,
  ].filter((part) => typeof part === "string");
}

/** What was read, and what was taken as success, group and reward. */
export function readingOf({ input, spec, success_candidates }: Report): string[] {
  const formats = input.formats.flatMap(({ name, title, files, success, group, reward }) => [
    files > 1 && !formatNamed(name).folders ? `${title} (${counted(files, "file")})` : title,
    success_candidates && success === "success" ? "success: none" : `success: ${listed(success.split(", "), 3)}`,
    `group: ${group}`,
    ...(spec.reads_logged_reward && reward !== "none" ? [`reward: ${reward}`] : []),
  ]);
  return [...formats, ...input.remarks];
}

/** Accounts for every record. */
export function censusOf(report: Report): string[] {
  const { input, metrics, labels } = report;
  const unknown = input.unaudited - input.unscored;
  const kinds = [
    hasOutcome(report) && counted(metrics.successes!, "success", "successes"),
    hasOutcome(report) && counted(metrics.failures!, "failure"),
    hasOutcome(report) && unknown > 0 && `${integer(unknown)} ${labels ? "unlabelled" : "of unknown outcome"}`,
    input.unscored > 0 && `${integer(input.unscored)} unscored (left out)`,
  ].filter(Boolean);
  const runs = input.runs > 1 ? ` in ${counted(input.runs, "run")}` : "";
  return [
    `${counted(input.rollouts, "rollout")}${runs}${kinds.length > 0 ? `: ${kinds.join(", ")}` : ""}`,
    labels?.unmatched && `${counted(labels.unmatched, "label")} matched nothing`,
    input.duplicates && `${counted(input.duplicates, "duplicate")} counted once`,
    input.copied_files && `${counted(input.copied_files, "copied file")} skipped`,
    input.copied_records && `${counted(input.copied_records, "copied record")} skipped`,
    input.malformed && `${counted(input.malformed, "malformed line")} left out`,
    input.passed_over && `${counted(input.passed_over, "file")} passed over`,
  ].filter((part) => typeof part === "string");
}
