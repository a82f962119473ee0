import type { Run } from "../../run/run.js";
import type { FindingCode } from "../findings/code.js";
import type { Commands, Finding } from "../findings/finding.js";
import type { Metrics } from "../metrics/index.js";
import type { Report } from "../report.js";

export type Verdict = "pass" | "fail" | "inconclusive";
/** By the name of a metric, or by `defined.NAME`. */
export type Limits = ReadonlyMap<string, number>;

export interface Rule {
  /** A metric's name, a finding's code or, for a rule about the evidence, what is lacking. */
  readonly metric: string;
  readonly kind: "max" | "min" | "max_increase" | "finding" | "evidence";
  readonly limit: number | null;
  /** For `max_increase`, the increase. */
  readonly value: number | null;
  readonly verdict: Verdict;
  /** The spec alone guarantees it, so passing says nothing about the data. */
  readonly by_construction: boolean;
  /** It would not have passed without `--allow`. */
  readonly waived?: true | undefined;
  /** For a rule that did not pass: what happened and what to do. */
  readonly message?: string | undefined;
  /** The first part of `message`: only what happened. */
  readonly reason?: string | undefined;
  readonly next?: string | undefined;
}

export interface Gate {
  readonly verdict: Verdict;
  readonly rules: Rule[];
  /** The rules that need an outcome were dropped, so a pass leaves the ranking untested. */
  readonly health_only?: true | undefined;
  /** The codes of the findings, from a warning up, that no rule stands for. */
  readonly warnings: FindingCode[];
  /** Of the health checks and the codes of `--fail-on`, those that this log could test. */
  readonly tested: FindingCode[];
  /** And the others, each with what it needs. */
  readonly untested: { readonly code: FindingCode; readonly needs: string }[];
  /** On how many rollouts the spec pays something else than the log says. */
  readonly differs_from_log: number;
  readonly baseline?: { readonly hash: string; readonly same_spec: boolean } | undefined;
}

export interface GateReport extends Report {
  readonly gate: Gate;
}

/** The figures that a limit can name. */
export interface Measured {
  readonly metrics: Metrics;
  readonly defined?: Readonly<Record<string, number | null>> | undefined;
}

export interface Baseline extends Measured {
  readonly hash: string;
}

export interface GatePolicy {
  readonly max: Limits;
  readonly min: Limits;
  readonly maxIncrease: Limits;
  readonly defaultLimits: boolean;
  readonly healthOnly: boolean;
  readonly allow: readonly string[];
  /** Codes of findings, or "warning". */
  readonly failOn: readonly string[];
  /** The share of pairs that may be misranked, and of failures that may be high-scoring. */
  readonly tolerate: number | undefined;
  readonly maxUnaudited: number;
  readonly baseline: Baseline | undefined;
}

export interface Subject {
  readonly report: Report;
  readonly run: Run;
  readonly commands: Commands;
}

/** What happened and what to do, as a rule holds them. */
export function explained({
  title,
  advice,
  next,
}: Pick<Finding, "title" | "advice" | "next">): Pick<Rule, "message" | "reason" | "next"> {
  return { message: `${title} ${advice}`, reason: title, next };
}

/** A rule that has no limit. */
export function plainRule(metric: string, kind: Rule["kind"], verdict: Verdict): Rule {
  return { metric, kind, limit: null, value: null, verdict, by_construction: false };
}
