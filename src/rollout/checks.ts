import { fields, type Selection, Tally } from "./selection.js";
import { asNumber, asTruth, isAbsent, isObject, type JsonObject } from "./values.js";

export const REPORT_STATES = ["missing", "valid", "malformed", "empty"] as const;
export type ReportState = (typeof REPORT_STATES)[number];

export const CHECK_STATUSES = ["passed", "failed", "other", "skipped"] as const;
export type CheckStatus = (typeof CHECK_STATUSES)[number];

export interface CheckCounts {
  /** Called P in formulas and reports. */
  readonly passed: number;
  /** N: all but the skipped and pending. */
  readonly ran: number;
  readonly listed: number;
}

/** A CTRF report, read leniently. Its counts include hygiene checks. */
class Report implements CheckCounts {
  state: ReportState;
  passed = 0;
  ran = 0;
  listed = 0;
  readonly summary: JsonObject | undefined;
  summaryDisagrees = false;
  /** Some test has `retries`, the mark of parametrized cases merged into one entry. */
  hasMergedCases = false;
  hasTags = false;
  hasUnknownStatus = false;
  private readonly written: Tally | readonly unknown[];

  constructor(state: ReportState, written: Tally | readonly unknown[] = [], summary?: JsonObject) {
    this.state = state;
    this.written = written;
    this.summary = summary;
  }

  /** As the reporter wrote them, and in its order if their names were read. Empty if only a summary was given. */
  get tests(): readonly JsonObject[] {
    const { written } = this;
    if (!(written instanceof Tally)) return written as JsonObject[];
    const tests: JsonObject[] = [];
    for (const [index, test] of written.values.entries())
      for (let copy = 0; copy < written.counts[index]!; copy++) tests.push(test as JsonObject);
    return tests;
  }
}

export type CheckReport = Readonly<Report>;

export const MISSING_REPORT: CheckReport = new Report("missing");
export const MALFORMED_REPORT: CheckReport = new Report("malformed");

/** To count tests it is enough to know which times are 0. Exact ones would keep equal tests from being tallied. */
const ZERO_OR_NOT: Selection = { ...fields({}, true), coarse: true };

export function selectChecks(withNames: boolean): Selection {
  const time = withNames || ZERO_OR_NOT;
  const marks = { raw_status: true, start: time, stop: time, retries: true };
  return { ...fields({ name: withNames, status: true, tags: true, hygiene: true, ...marks }), tallied: !withNames };
}

export function selectReport(withNames: boolean): Selection {
  const summary = fields({ tests: true, passed: true, failed: true, skipped: true, pending: true, other: true });
  return fields({ results: fields({ tests: selectChecks(withNames), summary }) });
}

function writtenStatus(status: unknown): CheckStatus {
  if (status === "passed") return "passed";
  if (status === "failed") return "failed";
  if (status === "skipped" || status === "pending") return "skipped";
  const truth = asTruth(status);
  if (typeof truth === "boolean") return truth ? "passed" : "failed";
  return /^\s*(skip|skipped|pending)\s*$/i.test(String(status)) ? "skipped" : "other";
}

export function statusOf(test: JsonObject): CheckStatus {
  return corrected(writtenStatus(test.status), test);
}

/** Corrects two known faults of pytest-json-ctrf. */
function corrected(status: CheckStatus, test: JsonObject): CheckStatus {
  if (status === "failed") return status;
  if (typeof test.raw_status === "string" && test.raw_status.endsWith("_failed")) return "failed";
  const wasInterrupted = status === "passed" && test.stop === 0 && Boolean(test.start);
  return wasInterrupted ? "other" : status;
}

/** The name without the folder of its file, which varies between rollouts of one task. */
export function checkName(test: JsonObject): string {
  const name = String(test.name ?? "");
  const fileEnd = name.indexOf("::");
  return fileEnd < 0 ? name : name.slice(Math.max(name.lastIndexOf("/", fileEnd), name.lastIndexOf("\\", fileEnd)) + 1);
}

function testsIn(written: unknown): unknown {
  return written instanceof Tally ? written.values : written;
}

export function readReport(ctrf: unknown): CheckReport {
  if (!isObject(ctrf) || !isObject(ctrf.results)) return MALFORMED_REPORT;
  const { tests: written, summary } = ctrf.results;
  if (!isObject(summary)) return readChecks(written, undefined);
  const tests = testsIn(written);
  const hasOnlySummary = isAbsent(tests) || (Array.isArray(tests) && tests.length === 0);
  return hasOnlySummary ? readSummary(summary) : readChecks(written, summary);
}

export function readChecks(written: unknown, summary: JsonObject | undefined): CheckReport {
  const tests = testsIn(written);
  if (!Array.isArray(tests)) return MALFORMED_REPORT;
  const counts = written instanceof Tally ? written.counts : undefined;
  const report = new Report("empty", counts ? (written as Tally) : tests, summary);
  let passedAsWritten = 0;
  let failedAsWritten = 0;
  for (let index = 0; index < tests.length; index++) {
    const test: unknown = tests[index];
    if (!isObject(test) || test instanceof Tally) return MALFORMED_REPORT;
    const count = counts?.[index] ?? 1;
    const asWritten = writtenStatus(test.status);
    const status = corrected(asWritten, test);
    report.listed += count;
    if (status !== "skipped") report.ran += count;
    if (status === "passed") report.passed += count;
    if (asWritten === "passed") passedAsWritten += count;
    else if (asWritten === "failed") failedAsWritten += count;
    else if (status === "other") report.hasUnknownStatus ||= String(test.status).toLowerCase() !== "other";
    if (test.retries) report.hasMergedCases = true;
    if (test.tags !== undefined || test.hygiene !== undefined) report.hasTags = true;
  }
  const { passed, ran, listed } = report;
  report.state = ran > 0 ? "valid" : "empty";
  // A summary may count the statuses as they are written, or as they are corrected.
  report.summaryDisagrees =
    summary !== undefined &&
    (isNeither(summary.tests, listed, listed) ||
      isNeither(summary.passed, passed, passedAsWritten) ||
      isNeither(summary.failed, ran - passed, failedAsWritten));
  return report;
}

function isNeither(stated: unknown, one: number, other: number): boolean {
  const count = asNumber(stated);
  return count !== undefined && count !== one && count !== other;
}

function readSummary(summary: JsonObject): CheckReport {
  const counts = ["tests", "passed", "failed", "other", "skipped", "pending"].map((key) => asNumber(summary[key] ?? 0));
  if (!counts.every((count) => Number.isInteger(count) && count! >= 0 && count! < 2 ** 28)) return MALFORMED_REPORT;
  const [total = 0, passed = 0, failed = 0, other = 0, skipped = 0, pending = 0] = counts;
  const ran = Math.max(passed + failed + other, total - skipped - pending);
  const report = new Report(ran > 0 ? "valid" : "empty", [], summary);
  return Object.assign(report, { passed, ran, listed: ran + skipped + pending });
}
