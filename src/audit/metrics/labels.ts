// People label mostly passes. So errors are counted within each logged outcome, and weighted by the whole log's.
import type { Interval } from "../measure/clustered-ratio.js";
import type { IntervalRule, Metric } from "./metric.js";
import { countWhere, plus, type RowTest } from "./sums.js";

/** Of all logged outcomes, the share of passes; of passes, and of failures, the share that are wrong. */
type Shares = readonly [passes: number, wrongPasses: number, wrongFails: number];

/** The shares of the log by logged outcome and truth. One is NaN if it needs an outcome that has no label. */
interface Table {
  readonly rightPass: number;
  readonly wrongPass: number;
  readonly rightFail: number;
  readonly wrongFail: number;
}

const isJudged =
  (logged: boolean, label: boolean): RowTest =>
  ({ columns }, row) =>
    columns.loggedSuccess.at(row) === logged && columns.success.at(row) === label;
const judged = (logged: boolean, label: boolean) => countWhere(isJudged(logged, label), "all");
const loggedAs = (outcome: boolean) => countWhere((run, row) => run.loggedOutcome(row) === outcome, "all");

const [passes, wrongPasses, wrongFails] = [loggedAs(true), judged(true, false), judged(false, true)];

/** Those of `Shares`, in its order. */
const RATIOS: IntervalRule["ratios"] = [
  [passes, plus(passes, loggedAs(false))],
  [wrongPasses, plus(wrongPasses, judged(true, true))],
  [wrongFails, plus(wrongFails, judged(false, false))],
];

function tableOf([passed, wrongPass, wrongFail]: Shares): Table {
  // An outcome that the log never has needs no label.
  const part = (weight: number, share: number): number => (weight === 0 ? 0 : weight * share);
  return {
    rightPass: part(passed, 1 - wrongPass),
    wrongPass: part(passed, wrongPass),
    rightFail: part(1 - passed, 1 - wrongFail),
    wrongFail: part(1 - passed, wrongFail),
  };
}

/**
 * Moves each share in turn to the ends of its own interval, and adds the squares of what that does to the figure, on
 * each side (Zou and Donner's method of variance estimates recovery).
 */
function combined(
  figure: (shares: Shares) => number,
  shares: Shares,
  ends: readonly (Interval | undefined)[],
): Interval | undefined {
  const value = figure(shares);
  if (Number.isNaN(value)) return undefined;
  const moves = ends.map((own = [0, 1], at) => own.map((end) => figure(shares.with(at, end) as never) - value || 0));
  const reach = (side: number): number =>
    Math.hypot(...moves.map((own) => Math.max(0, ...own.map((move) => side * move))));
  return [Math.max(0, value - reach(-1)), Math.min(1, value + reach(1))];
}

function estimate(label: string, meaning: string, of: (table: Table) => number): Metric {
  const figure = (shares: Shares): number => of(tableOf(shares));
  return {
    label,
    unit: "share",
    meaning,
    isReported: (run) => run.isLabelled,
    adds: RATIOS.flat(),
    value(totals) {
      const value = figure([totals[0]! / totals[1]!, totals[2]! / totals[3]!, totals[4]! / totals[5]!]);
      return Number.isNaN(value) ? null : value;
    },
    interval: {
      ratios: RATIOS,
      of: (ratios) =>
        combined(
          figure,
          ratios.map(({ u, v }) => u / v) as never,
          ratios.map((own) => (own.v > 0 ? own.intervalOfCounts() : undefined)),
        ),
    },
  };
}

/** How far the logged outcome is from the labels. */
export const LABEL_METRICS = {
  false_pass_rate: {
    ...estimate(
      "Failures logged as successes",
      "of true failures, the share logged as a success",
      ({ wrongPass, rightFail }) => wrongPass / (wrongPass + rightFail),
    ),
    holds: isJudged(true, false),
  },
  false_fail_rate: {
    ...estimate(
      "Successes logged as failures",
      "of true successes, the share logged as a failure",
      ({ wrongFail, rightPass }) => wrongFail / (wrongFail + rightPass),
    ),
    holds: isJudged(false, true),
  },
  wrong_pass_share: estimate(
    "Logged successes that failed",
    "of logged successes, the share that truly failed",
    ({ wrongPass, rightPass }) => wrongPass / (wrongPass + rightPass),
  ),
  grader_error_rate: estimate(
    "Grader errors",
    "of logged outcomes, the share that are wrong",
    ({ wrongPass, wrongFail }) => wrongPass + wrongFail,
  ),
  true_success_rate: estimate(
    "True success rate",
    "of rollouts with a logged outcome, the share that truly succeed",
    ({ rightPass, wrongFail }) => rightPass + wrongFail,
  ),
} satisfies Record<string, Metric & { holds?: RowTest }>;
