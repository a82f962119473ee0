import { formatsRead } from "../../read/formats/index.js";
import { specUses } from "../../reward/spec.js";
import { TOLERANCE } from "../../rollout/values.js";
import { counted, integer } from "../../rollout/wording.js";
import { allFailGroupsWithSignal } from "../metrics/groups.js";
import { type Measure, total } from "../metrics/measure.js";
import { type FindingKind, search } from "./evidence.js";
import { OUTCOME, REPORTS } from "./needs.js";

/** All-fail groups whose rewards differ only through the rollouts that have no report. */
const signalWithoutReports: Measure = {
  ...total((block, into) => {
    const { rows, starts, reward } = block.scored;
    const hasSignal = block.of(allFailGroupsWithSignal);
    for (let group = 0; group < into.length; group++) {
      if (hasSignal[group] === 0) continue;
      into[group] = 1;
      for (let at = starts[group]!, first = -1; at < starts[group + 1]!; at++) {
        if (!block.run.hasReport(rows[at]!)) continue;
        if (first < 0) first = at;
        if (Math.abs(reward[at]! - reward[first]!) > TOLERANCE) into[group] = 0;
      }
    }
  }),
  needs: ({ columns, spec }) => columns.report.exists || specUses(spec, "checks"),
};

export const failuresWithoutReport: FindingKind = {
  topic: "grading",
  brief: () => "failures without a test report",
  needs: [REPORTS, OUTCOME],
  measures: [signalWithoutReports],
  find({ run, figures, totals }) {
    const alwaysReports = formatsRead(run.notes.files).some(({ advice }) => advice?.missingReport);
    const isExpected = specUses(run.spec, "checks")
      ? alwaysReports || figures.reports.missing < figures.input.rollouts
      : figures.reports.valid > 0;
    if (!isExpected || figures.reports.valid === figures.input.rollouts) return undefined;
    const lacksReport = (row: number): boolean => run.columns.success.at(row) === false && !run.hasReport(row);
    const { count, examples } = search(run, lacksReport, undefined, (row) => `report ${run.columns.report.at(row)}`);
    if (count === 0) return undefined;
    const withSignal = figures.metrics.all_fail_groups_with_signal ?? 0;
    const signal =
      withSignal > 0
        ? `; the signal of ${integer(totals.of(signalWithoutReports)!)} of ${counted(withSignal, "all-fail group")} rests on them`
        : "";
    return {
      severity: specUses(run.spec, "checks") ? "warning" : "info",
      title: `${counted(count, "failure has", "failures have")} no valid report${signal}.`,
      advice:
        "Read their verifier logs. The test runner may never have started, and then the reward ranks the infrastructure; but the policy may also have broken it.",
      examples,
    };
  },
};
