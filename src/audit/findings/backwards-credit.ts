import { counted, decimal, integer } from "../../rollout/wording.js";
import type { Group } from "../../run/group.js";
import { Worst } from "../measure/worst.js";
import { concordanceOf } from "../teaching/concordance.js";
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
  find({ run }) {
    const { passed, reward } = run.columns;
    if (!passed.exists) return undefined;
    let [pairs, backwards, forwards, variance] = [0, 0, 0, 0];
    const worst = new Worst();
    for (const group of run.groups()) {
      const rows = group.failures.length > 1 ? reportedFailures(group) : [];
      const { differing, agreeing, opposed } = concordanceOf(
        rows.length,
        (at) => passed.at(rows[at]!),
        (at) => reward.at(rows[at]!),
      );
      pairs += differing;
      backwards += opposed;
      forwards += agreeing;
      variance += ((agreeing + opposed) * (2 * rows.length + 5)) / 9;
      if (opposed > 0) worst.offer(group.index, opposed - agreeing);
    }
    if (pairs < FEWEST_PAIRS || backwards <= pairs / 2 || backwards - forwards < BEYOND_CHANCE * Math.sqrt(variance))
      return undefined;
    const examples = worst.items.map((index) => {
      const rows = reportedFailures(run.group(index)).sort((a, b) => passed.at(a) - passed.at(b));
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
