import { highestBy } from "../../rollout/collections.js";
import { counted, integer } from "../../rollout/wording.js";
import { textsWithBothOutcomes } from "../tasks/flaky.js";
import { Tasks } from "../tasks/task-sums.js";
import { EXAMPLES, exampleAt, type FindingKind } from "./evidence.js";
import { OUTCOME, REPLIES, TASKS } from "./needs.js";

export const flakyTasks: FindingKind = {
  topic: "tasks",
  needs: [TASKS, REPLIES, OUTCOME],
  find({ run, flakiest, figures: { task_summary: summary }, commands }) {
    if (!summary?.counts.flaky) return undefined;
    const { flaky } = summary.counts;
    const tasks = new Tasks(run, run.columns.task);
    return {
      severity: "warning",
      title: `${integer(flaky)} of ${counted(summary.total, "task")} ${flaky === 1 ? "is" : "are"} flaky: the same generated text both succeeds and fails.`,
      advice:
        "Their outcome is partly luck, which training takes for skill. Repair the checks that differ, or drop the tasks.",
      next: commands.withSpec("tasks"),
      examples: flakiest.slice(0, EXAMPLES).map((task) => {
        const same = highestBy(textsWithBothOutcomes(run, tasks.rowsOf(task)), ({ length }) => length);
        const failed = same.filter((row) => !run.loggedOutcome(row));
        return exampleAt(run, failed[0]!, `fails ${failed.length} of ${same.length} tries`);
      }),
    };
  },
};
