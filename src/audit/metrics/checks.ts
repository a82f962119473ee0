import type { Run } from "../../run/run.js";
import { type Picker, type RolloutCount, rolloutsPicked } from "./measure.js";
import type { Metric } from "./metric.js";
import { having, known } from "./sums.js";

/** A rollout is kept by adding 0 or 1 to the count, since the processor cannot predict a branch on its outcome. */
function passingAll(outcome: "isSuccess" | "isFailure", passesAll: boolean): Picker {
  return ({ run, scratch, scored: { rows, [outcome]: hasOutcome } }) => {
    const { passed, ran } = run.columns;
    const picked = scratch.integers(rows.length);
    let count = 0;
    for (let at = 0; at < rows.length; at++) {
      const all = ran.at(rows[at]!);
      picked[count] = at;
      count += hasOutcome[at]! & Number(all > 0) & Number((passed.at(rows[at]!) === all) === passesAll);
    }
    return picked.subarray(0, count);
  };
}

const withReport = having(({ report }) => report, "valid", "scored");
const needs = ({ columns }: Run): boolean => columns.report.exists;

/** Where the checks and the outcome disagree. */
export const CHECK_METRICS = {
  all_checks_passed_gate_failed: {
    label: "Failures passing all checks",
    unit: "count",
    meaning: "failures that passed every scenario check that ran",
    ...rolloutsPicked(passingAll("isFailure", true), known, withReport),
    needs,
    defaultLimit: "if measured",
  },
  successes_with_failed_checks: {
    label: "Successes with failed checks",
    unit: "count",
    meaning: "successes that failed a scenario check",
    ...rolloutsPicked(passingAll("isSuccess", false), known, withReport),
    needs,
  },
} satisfies Record<string, Metric & RolloutCount>;
