import { counted } from "../../rollout/wording.js";
import { METRICS } from "../metrics/index.js";
import { type FindingKind, searchAmong } from "./evidence.js";
import { mostChecksByTask } from "./missing-checks.js";
import { OUTCOME, REPORTS } from "./needs.js";

export const allChecksPassedGateFailed: FindingKind = {
  topic: "truth",
  brief: (m) => `${counted(m.all_checks_passed_gate_failed!, "failure")} passed every check`,
  needs: [REPORTS, OUTCOME],
  isAboutRanking: true,
  find(evidence) {
    const found = searchAmong(evidence.run, evidence.totals.rowsOf(METRICS.all_checks_passed_gate_failed));
    if (!found) return undefined;
    const { hasMergedCases, checksRan, task, summaryDisagrees } = evidence.run.columns;
    const most = mostChecksByTask(evidence.run);
    const countWith = (holds: (row: number) => boolean): number => found.rows.filter(holds).length;
    const traps: [number, string][] = [
      [
        countWith((row) => hasMergedCases.at(row)),
        "`retries`: pytest-json-ctrf before 0.5 merges parametrized cases into one entry, which can hide a failed case",
      ],
      [
        countWith((row) => checksRan.at(row) < most[task.numberAt(row)]!),
        "fewer checks than a sibling: a module that fails to load vanishes from the report, and -x drops the tests not reached",
      ],
      [countWith((row) => summaryDisagrees.at(row)), "a summary that disagrees with the tests listed"],
    ];
    const marks = traps
      .filter(([count]) => count > 0)
      .map(([count, trap]) => ` ${counted(count, "report has", "reports have")} ${trap}.`);
    return {
      severity: "error",
      title: `${counted(found.count, "failure")} passed every check that ran.`,
      advice: `The checks miss something that the outcome sees, so a policy can earn full credit and still fail. Add a check for it.${marks.join("")}`,
      examples: found.examples,
    };
  },
};
