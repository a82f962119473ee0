import { rowsOf } from "../../ledger/groups.js";
import { Fact, Mark } from "../../ledger/marks.js";
import { specUses } from "../../reward/spec.js";
import { TOLERANCE } from "../../rollout/values.js";
import { counted, integer } from "../../rollout/wording.js";
import { Sum } from "../tally.js";
import { type Evidence, type Finder, search, withExamples } from "./evidence.js";

/** The most checks that any rollout of a task ran; 0 for rollouts without a task. */
export function mostChecksByTask({ ledger: { rows, groups } }: Evidence): Float64Array {
  const most = new Float64Array(rows.task.texts.count);
  for (let at = 0; at < groups.order.length; at++) {
    const row = groups.order[at]!;
    const task = rows.task.numbers[row]!;
    if (task !== 0 && rows.checksRan[row]! > most[task]!) most[task] = rows.checksRan[row]!;
  }
  return most;
}

export const missingChecks: Finder = (evidence) => {
  if (evidence.figures.reports.valid === 0) return undefined;
  const { checksRan, task } = evidence.ledger.rows;
  const most = mostChecksByTask(evidence);
  const shortfall = (row: number): number => most[task.numbers[row]!]! - checksRan[row]!;
  const note = (row: number): string => `a sibling ran ${shortfall(row)} more`;
  const { count, examples } = search(evidence, (row) => checksRan[row]! > 0 && shortfall(row) > 0, shortfall, note);
  if (count === 0) return undefined;
  return {
    code: "missing_checks",
    severity: "warning",
    title: `${counted(count, "rollout")} ran fewer checks than a sibling of the same task.`,
    advice:
      "A module that fails to load, or a run that stops early, drops checks unseen, and what is left can all pass. Make the runner report them as failed.",
    ...withExamples(evidence, examples),
  };
};

export const summaryMismatch: Finder = (evidence) => {
  if (!(evidence.facts & Fact.SummaryDisagrees)) return undefined;
  const { count, examples } = search(evidence, (row) => evidence.ledger.rows.has(row, Fact.SummaryDisagrees));
  if (count === 0) return undefined;
  return {
    code: "summary_mismatch",
    severity: "warning",
    title: `In ${counted(count, "report")}, the summary disagrees with the tests listed.`,
    advice:
      "The tests were counted here. A trainer that reads the summary pays something else: make it count the tests.",
    ...withExamples(evidence, examples),
  };
};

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
