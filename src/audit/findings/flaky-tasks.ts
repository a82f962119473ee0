import { highestBy } from "../../rollout/collections.js";
import { compareText } from "../../rollout/values.js";
import { counted, integer } from "../../rollout/wording.js";
import { Gaps, isBroken } from "../tasks/broken.js";
import { textsWithBothOutcomes } from "../tasks/flaky.js";
import { rowsOfNamedTasks } from "../tasks/task-index.js";
import { EXAMPLES, exampleAt, type FindingKind } from "./evidence.js";
import { OUTCOME, REPLIES, TASKS } from "./needs.js";

export const flakyTasks: FindingKind = {
  topic: "tasks",
  needs: [TASKS, REPLIES, OUTCOME],
  find({ run, figures: { task_summary: summary }, commands }) {
    if (!summary?.counts.flaky) return undefined;
    const { task: names } = run.columns;
    const gaps = new Gaps(run);
    const flaky: { name: string; texts: number[][] }[] = [];
    for (const [task, rows] of rowsOfNamedTasks(run)) {
      const texts = textsWithBothOutcomes(run, rows);
      if (texts.length > 0 && !isBroken(gaps.countIn(rows), rows.length))
        flaky.push({ name: names.texts.at(task), texts });
    }
    flaky.sort((a, b) => b.texts.length - a.texts.length || compareText(a.name, b.name));
    return {
      severity: "warning",
      title: `${integer(flaky.length)} of ${counted(summary.total, "task")} ${flaky.length === 1 ? "is" : "are"} flaky: the same generated text both succeeds and fails.`,
      advice:
        "Their outcome is partly luck, which training takes for skill. Repair the checks that differ, or drop the tasks.",
      next: commands.withSpec("tasks"),
      examples: flaky.slice(0, EXAMPLES).map(({ texts }) => {
        const same = highestBy(texts, ({ length }) => length);
        const failed = same.filter((row) => !run.loggedOutcome(row));
        return exampleAt(run, failed[0]!, `fails ${failed.length} of ${same.length} tries`);
      }),
    };
  },
};
