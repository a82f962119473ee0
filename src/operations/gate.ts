import { FINDING_CODES } from "../audit/findings/index.js";
import { judge } from "../audit/gate/gate.js";
import { DEFINED } from "../audit/gate/limits.js";
import type { Baseline, GatePolicy, GateReport, Limits } from "../audit/gate/rule.js";
import { isMetricName, METRICS, type MetricName } from "../audit/metrics/index.js";
import type { Report } from "../audit/report.js";
import { identitiesOf, readText, refuseOutputAsInput } from "../read/files.js";
import { parseEmbeddedJson } from "../read/json-text.js";
import { AuditError } from "../rollout/errors.js";
import { valueAt } from "../rollout/paths.js";
import { isObject } from "../rollout/values.js";
import { nearest } from "../rollout/wording.js";
import { commandsFor } from "./command-lines.js";
import type { AuditOptions } from "./options.js";
import { definitionAt } from "./questions.js";
import { reportOf } from "./run.js";
import { type TextOptions, withRuns } from "./show-text.js";

/** By the name of a metric, or of a definition. */
type MetricLimits = { readonly [Name in MetricName]?: number } & { readonly [definition: string]: number | undefined };

export interface GateOptions extends AuditOptions, TextOptions {
  readonly max?: MetricLimits | undefined;
  readonly min?: MetricLimits | undefined;
  /** Absolute, against `baseline`. */
  readonly maxIncrease?: MetricLimits | undefined;
  /** An earlier report, or the file that holds its JSON. */
  readonly baseline?: string | Report | undefined;
  /** Default true. */
  readonly defaultLimits?: boolean | undefined;
  /** Drops the rules that need an outcome. */
  readonly healthOnly?: boolean | undefined;
  /** Codes of findings that do not count against the gate. */
  readonly allow?: readonly string[] | undefined;
  /** Codes of more findings that fail it, or "warning" for all from a warning up. */
  readonly failOn?: readonly string[] | undefined;
  /** For a noisy judge: the share of pairs that may be inverted or tied, and of failures that may be high-scoring. */
  readonly tolerate?: number | undefined;
  /** The share of records that may be malformed, unscored or of unknown outcome. Default 0.1. */
  readonly maxUnaudited?: number | undefined;
}

function checkedLimits(flag: string, limits: MetricLimits | undefined, options: GateOptions): Limits {
  const entries = Object.entries(limits ?? {}).map(([name, limit]): [string, number] => {
    const defined = definitionAt(name, options);
    if (defined === undefined && !isMetricName(name)) {
      const known = [...Object.keys(options.define ?? {}), ...Object.keys(METRICS)];
      throw new AuditError(`${flag} ${name}: no such metric or definition. ${nearest(name, known)}`);
    }
    if (typeof limit !== "number" || !Number.isFinite(limit))
      throw new AuditError(`${flag} ${name}: the limit must be a finite number.`);
    // Such a limit could never be broken.
    if (isMetricName(name) && METRICS[name].unit === "share" && limit > 1)
      throw new AuditError(`${flag} ${name}=${limit}: a share is at most 1. Write ${limit}% or ${limit / 100}.`);
    return [defined === undefined ? name : DEFINED + defined, limit];
  });
  return new Map(entries);
}

function areFigures(value: unknown): value is Record<string, number | null> {
  return isObject(value) && Object.values(value).every((figure) => figure === null || Number.isFinite(figure));
}

function baselineFrom(given: string | Report, outputs: readonly string[]): Baseline {
  const file = typeof given === "string" ? given : "baseline";
  if (typeof given === "string") refuseOutputAsInput(given, identitiesOf(outputs));
  const report = typeof given === "string" ? parseEmbeddedJson(readText(given)) : given;
  const [version, metrics] = [valueAt(report, "schema_version"), valueAt(report, "metrics")];
  if (typeof version === "number" && version > 1)
    throw new AuditError("a newer reward-audit wrote this baseline. Upgrade to read it.", { file });
  const defined = valueAt(report, "defined") ?? {};
  if (!areFigures(metrics) || !areFigures(defined)) {
    throw new AuditError("this is no report. Make a baseline with `reward-audit score … --format json`.", { file });
  }
  return { hash: String(valueAt(report, "spec.hash")), metrics, defined };
}

function checkedCodes(flag: string, given: readonly string[] = [], valid: readonly string[] = FINDING_CODES): string[] {
  const codes = given.flatMap((list) => list.split(",")).map((code) => code.trim());
  const unknown = codes.find((code) => !valid.includes(code));
  if (unknown !== undefined)
    throw new AuditError(`${flag} ${unknown}: no finding has this code. ${nearest(unknown, valid)}`);
  return codes;
}

/** Flags that undo each other would leave the user believing in a check that is not made. */
function refuseCancellingFlags({ healthOnly, defaultLimits, tolerate, allow, failOn, min, max }: GatePolicy): void {
  if (healthOnly && !defaultLimits)
    throw new AuditError(
      "--health-only keeps only the health checks, and --no-default-limits drops them. Keep one of the two.",
    );
  if (tolerate !== undefined && (healthOnly || !defaultLimits))
    throw new AuditError(
      `--tolerate loosens the default rules on the ranking, which ${healthOnly ? "--health-only" : "--no-default-limits"} drops. Keep one of the two.`,
    );
  const both = failOn.find((code) => allow.includes(code));
  if (both !== undefined)
    throw new AuditError(`--allow ${both} and --fail-on ${both} cancel each other. Keep one of the two.`);
  const impossible = [...min].find(([name, least]) => least > (max.get(name) ?? Infinity))?.[0];
  if (impossible !== undefined)
    throw new AuditError(`--min ${impossible} is above --max ${impossible}, so nothing can pass. Change one.`);
}

function policyOf(options: GateOptions): GatePolicy {
  const { defaultLimits = true, healthOnly = false, tolerate, maxUnaudited = 0.1, baseline, outputs = [] } = options;
  const limits = {
    max: checkedLimits("--max", options.max, options),
    min: checkedLimits("--min", options.min, options),
    maxIncrease: checkedLimits("--max-increase", options.maxIncrease, options),
  };
  if (limits.maxIncrease.size > 0 && baseline === undefined)
    throw new AuditError("--max-increase needs --baseline REPORT.json to compare with.");
  if (limits.maxIncrease.size === 0 && baseline !== undefined)
    options.onWarning?.("--baseline limits nothing without --max-increase METRIC=X.");
  if (!(maxUnaudited >= 0 && maxUnaudited <= 1))
    throw new AuditError("--max-unaudited is a share: write it like 20% or 0.2.");
  if (tolerate !== undefined && !(tolerate >= 0 && tolerate < 1))
    throw new AuditError("--tolerate is a share below 1: write it like 5% or 0.05.");
  const failOn = checkedCodes("--fail-on", options.failOn, ["warning", ...FINDING_CODES]);
  if (!defaultLimits && !healthOnly && failOn.length === 0 && Object.values(limits).every(({ size }) => size === 0)) {
    throw new AuditError(
      "--no-default-limits leaves nothing to check. Add a limit with --max, --min or --max-increase.",
    );
  }
  return {
    ...limits,
    defaultLimits,
    healthOnly,
    tolerate,
    failOn,
    allow: checkedCodes("--allow", options.allow),
    maxUnaudited,
    baseline: baseline === undefined ? undefined : baselineFrom(baseline, outputs),
  };
}

/** The report, with a verdict on it. A gate never passes for lack of evidence. */
export async function gate(options: GateOptions): Promise<GateReport> {
  const policy = policyOf(options);
  refuseCancellingFlags(policy);
  return withRuns(options, [options], {}, async ([run], withText) => {
    const report = await withText(await reportOf(run, options));
    return { ...report, gate: judge({ report, run, commands: commandsFor(options) }, policy) };
  });
}
