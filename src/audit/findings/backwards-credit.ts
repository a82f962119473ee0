import { counted, decimal, integer } from "../../rollout/wording.js";
import type { Group } from "../../run/group.js";
import { CHECK_PAIRS } from "../metrics/signs.js";
import { exampleAt, type FindingKind } from "./evidence.js";
import { GROUPS, OUTCOME, REPORTS } from "./needs.js";

const FEWEST_PAIRS = 20;
/**
 * The least lead of backward pairs, in standard errors of Kendall's statistic.
 * A reward that ignores the checks is backwards half the time by chance.
 */
const BEYOND_CHANCE = 2.2;

function reportedFailures({ run, failures }: Group): number[] {
  return failures.list().filter((row) => run.hasReport(row));
}

export const backwardsCredit: FindingKind = {
  topic: "teaching",
  brief: () => "to pass fewer checks",
  needs: [REPORTS, OUTCOME, GROUPS],
  gate: { from: "error", verdict: "fail" },
  measures: Object.values(CHECK_PAIRS),
  find({ run, totals, worstGroups }) {
    const { passed, reward } = run.columns;
    const sum = (name: keyof typeof CHECK_PAIRS): number => totals.of(CHECK_PAIRS[name]) ?? 0;
    const [pairs, backwards] = [sum("all"), sum("backwards")];
    if (pairs < FEWEST_PAIRS || backwards <= pairs / 2 || sum("lead") < BEYOND_CHANCE * Math.sqrt(sum("variance")))
      return undefined;
    const examples = worstGroups(CHECK_PAIRS.backwards).map((group) => {
      const rows = reportedFailures(group).sort((a, b) => passed.at(a) - passed.at(b));
      return exampleAt(run, rows.at(-1)!, `one that passed ${passed.at(rows[0]!)} got ${decimal(reward.at(rows[0]!))}`);
    });
    return {
      severity: "error",
      title: `Passing more checks pays less, in ${integer(backwards)} of ${counted(pairs, "pair")} of failures that differ in them.`,
      advice:
        "Training then moves away from success. Look for a weight with the wrong sign, or a cost for tokens or tool calls that outweighs the credit for progress.",
      examples,
    };
  },
};
