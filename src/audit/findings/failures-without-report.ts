import { formatsRead } from "../../read/formats/index.js";
import { specUses } from "../../reward/spec.js";
import { TOLERANCE } from "../../rollout/values.js";
import { counted, integer } from "../../rollout/wording.js";
import { groupsOf } from "../../run/group.js";
import type { Run } from "../../run/run.js";
import { isAllFail } from "../metrics/groups.js";
import { type FindingKind, search } from "./evidence.js";
import { OUTCOME, REPORTS } from "./needs.js";

/** All-fail groups whose rewards differ only through the rollouts that `isSuspect` picks. */
function signalRestingOn(run: Run, isSuspect: (row: number) => boolean): number {
  let count = 0;
  for (const group of groupsOf(run)) {
    if (!isAllFail(group) || group.isFlat) continue;
    const others = group.scored
      .list()
      .filter((row) => !isSuspect(row))
      .map((row) => run.columns.reward.at(row));
    if (others.every((reward) => Math.abs(reward - others[0]!) <= TOLERANCE)) count++;
  }
  return count;
}

export const failuresWithoutReport: FindingKind = {
  topic: "grading",
  brief: () => "failures without a test report",
  needs: [REPORTS, OUTCOME],
  find({ run, figures }) {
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
        ? `; the signal of ${integer(signalRestingOn(run, lacksReport))} of ${counted(withSignal, "all-fail group")} rests on them`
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
