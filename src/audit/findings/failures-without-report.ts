import { rowsOf } from "../../ledger/groups.js";
import { Fact, Mark } from "../../ledger/marks.js";
import { specUses } from "../../reward/spec.js";
import { TOLERANCE } from "../../rollout/values.js";
import { counted, integer } from "../../rollout/wording.js";
import { Sum } from "../measure/tally.js";
import { type Evidence, type Finder, search, withExamples } from "./evidence.js";

/** All-fail groups whose rewards differ only through the rollouts that `isSuspect` picks. */
function signalRestingOn({ ledger: { rows, groups }, scores }: Evidence, isSuspect: (row: number) => boolean): number {
  const isFlat = (members: Int32Array): boolean =>
    members.every((row) => Math.abs(scores.reward[row]! - scores.reward[members[0]!]!) <= TOLERANCE);
  let count = 0;
  for (let group = 0; group < groups.count; group++) {
    const all = rowsOf(groups, group);
    if (!all.some(isSuspect)) continue;
    const members = all.filter((row) => scores.isScored(row));
    if (
      members.every((row) => rows.has(row, Fact.Failure)) &&
      !isFlat(members) &&
      isFlat(members.filter((row) => !isSuspect(row)))
    )
      count++;
  }
  return count;
}

export const failuresWithoutReport: Finder = (evidence) => {
  const { scores, ledger, figures, measurement } = evidence;
  const isHarbor = ledger.notes.files.has("harbor");
  const isExpected = specUses(scores.spec, "checks")
    ? isHarbor || figures.reports.missing < figures.input.rollouts
    : isHarbor && figures.reports.valid > 0;
  if (!isExpected || figures.reports.valid === figures.input.rollouts) return undefined;
  const lacksReport = (row: number): boolean => ledger.rows.has(row, Fact.Failure) && !scores.has(row, Mark.HasReport);
  const { count, examples } = search(
    evidence,
    lacksReport,
    undefined,
    (row) => `report ${ledger.rows.reportStateOf(row)}`,
  );
  if (count === 0) return undefined;
  const withSignal = measurement.total.of(Sum.AllFailGroupsWithSignal);
  const signal =
    withSignal > 0
      ? `; the signal of ${integer(signalRestingOn(evidence, lacksReport))} of ${counted(withSignal, "all-fail group")} rests on them`
      : "";
  return {
    code: "failures_without_report",
    severity: specUses(scores.spec, "checks") ? "warning" : "info",
    title: `${counted(count, "failure has", "failures have")} no valid report${signal}.`,
    advice: `${isHarbor ? "In Harbor this mostly means that the test runner never started" : "The test runner may never have started"}, so the reward can be ranking the infrastructure and not the policy. Read their verifier logs.`,
    ...withExamples(evidence, examples),
  };
};
