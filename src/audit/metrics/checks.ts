import type { Sum } from "../../run/block.js";
import type { Run } from "../../run/run.js";
import { type RolloutCount, total } from "./measure.js";
import type { Metric } from "./metric.js";
import { known, type RowTest } from "./sums.js";

const passedAllYetFailed: RowTest = ({ columns: { success, passed, ran } }, row) =>
  passed.at(row) === ran.at(row) && ran.at(row) > 0 && success.at(row) === false;
const failedSomeYetPassed: RowTest = ({ columns: { success, passed, ran } }, row) =>
  success.at(row) === true && passed.at(row) < ran.at(row);

const withReport: Sum = ({ run, scored: { rows, groupOf } }, into) => {
  for (let at = 0; at < rows.length; at++) into[groupOf[at]!]! += Number(run.hasReport(rows[at]!));
};
const perfectFailures: Sum = ({ run, scored: { rows, groupOf } }, into) => {
  for (let at = 0; at < rows.length; at++) if (passedAllYetFailed(run, rows[at]!)) into[groupOf[at]!]!++;
};
const flawedSuccesses: Sum = ({ run, scored: { rows, groupOf } }, into) => {
  for (let at = 0; at < rows.length; at++) if (failedSomeYetPassed(run, rows[at]!)) into[groupOf[at]!]!++;
};
const needs = ({ columns }: Run): boolean => columns.report.exists;

/** Where the checks and the outcome disagree. */
export const CHECK_METRICS = {
  all_checks_passed_gate_failed: {
    label: "Failures passing all checks",
    unit: "count",
    meaning: "failures that passed every scenario check that ran",
    ...total(perfectFailures, known, withReport),
    holds: passedAllYetFailed,
    needs,
    defaultLimit: "if measured",
  },
  successes_with_failed_checks: {
    label: "Successes with failed checks",
    unit: "count",
    meaning: "successes that failed a scenario check",
    ...total(flawedSuccesses, known, withReport),
    holds: failedSomeYetPassed,
    needs,
  },
} satisfies Record<string, Metric & RolloutCount>;
