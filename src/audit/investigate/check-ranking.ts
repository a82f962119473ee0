import { compareText } from "../../rollout/values.js";
import type { Run } from "../../run/run.js";
import type { Metrics } from "../metrics/index.js";
import { Gaps, isBroken } from "../tasks/broken.js";
import { type CheckTally, tallyChecks } from "../tasks/check-tallies.js";
import { rowsByTask } from "../tasks/task-index.js";
import { isNeverSolved } from "../tasks/task-sums.js";

/** Counts of rollouts. A name that repeats within a report is passed only if every entry is. */
export interface CheckStats {
  readonly task: string | null;
  readonly name: string;
  readonly passed_on_failures: number;
  readonly seen_on_failures: number;
  readonly passed_on_successes: number;
  readonly seen_on_successes: number;
  /** Every failure passes it. It may be hygiene, or a real and easy test. */
  readonly is_candidate: boolean;
  /** Why it is no candidate though every failure passes it: on such a task it may be the only progress made. */
  readonly withheld?: "broken" | "never_solved" | undefined;
}

export interface CheckRanking {
  readonly schema_version: 1;
  readonly checks: CheckStats[];
  /** The candidates, as a spec's `hygiene` list. */
  readonly hygiene: { readonly task: string | undefined; readonly name: string }[];
  /** What that list would do to the shares of reward and of advantage that go to failures. */
  readonly effect?: {
    readonly spec: string;
    readonly before: Metrics;
    readonly after: Metrics;
    /** Only if the figures rest on the fallback divisor: its size, and how many rollouts got it. */
    readonly fallback_divisor?: { readonly divisor: number; readonly rollouts: number } | undefined;
  };
}

const FEWEST_FAILURES = 3;
const NOT_RUN: CheckTally = { ran: 0, passed: 0 };

function checksOfTask(run: Run, rows: Int32Array, gaps: Gaps): CheckStats[] {
  const { success, task } = run.columns;
  const failures = rows.filter((row) => success.at(row) === false);
  const successes = rows.filter((row) => success.at(row) === true);
  const onFailures = tallyChecks(run, failures, { withHygiene: false });
  const onSuccesses = tallyChecks(run, successes, { withHygiene: false });
  const neverSolved = isNeverSolved(successes.length, failures.length) ? "never_solved" : undefined;
  const fault = isBroken(gaps.countIn(rows), rows.length) ? "broken" : neverSolved;
  return [...new Set([...onFailures.keys(), ...onSuccesses.keys()])].map((name) => {
    const failed = onFailures.get(name) ?? NOT_RUN;
    const solved = onSuccesses.get(name) ?? NOT_RUN;
    const isFree = failed.passed === failed.ran && failed.ran >= FEWEST_FAILURES;
    return {
      task: task.at(rows[0]!) || null,
      name,
      passed_on_failures: failed.passed,
      seen_on_failures: failed.ran,
      passed_on_successes: solved.passed,
      seen_on_successes: solved.ran,
      is_candidate: isFree && fault === undefined,
      withheld: isFree ? fault : undefined,
    };
  });
}

/** Scenario checks by how many failures they pay. */
export function rankChecks(run: Run): CheckStats[] {
  const gaps = new Gaps(run);
  const checks: CheckStats[] = [];
  for (const [, rows] of rowsByTask(run, run.columns.task))
    for (const check of checksOfTask(run, rows, gaps)) checks.push(check);
  return checks.sort(
    (a, b) =>
      b.passed_on_failures - a.passed_on_failures ||
      a.seen_on_failures - b.seen_on_failures ||
      compareText(a.task ?? "", b.task ?? "") ||
      compareText(a.name, b.name),
  );
}
