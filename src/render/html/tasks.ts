import type { TaskReport } from "../../audit/tasks/task-report.js";
import { ON_PAGE } from "../grids.js";
import { logsOf } from "../inputs.js";
import { taskFacts, taskSections } from "../task-notes.js";
import { card, commandBlock, facts } from "./blocks.js";
import { type Lead, page } from "./page.js";
import { foldedTable, table } from "./table.js";

function standingOf({ counts, input }: TaskReport): Pick<Lead, "tone" | "label"> {
  if (counts.broken + counts.flaky + counts.misranked > 0) return { tone: "bad", label: "Tasks to repair" };
  if (!input.has_outcomes) return { tone: "doubt", label: "Outcomes unknown" };
  return counts.never_solved + counts.always_solved > 0
    ? { tone: "doubt", label: "Tasks to look at" }
    : { tone: "plain", label: "No task stands out" };
}

/** `next` is the command that opens the worst task. */
export function tasksHtml(report: TaskReport, next: string | undefined): string {
  const below = facts({ Log: [logsOf(report)], "Read as": taskFacts(report) });
  return page({ ...standingOf(report), headline: report.conclusion, below }, [
    taskSections(report, ON_PAGE.rows).map(({ status, title, advice, grid }, at) =>
      status === "ok" && at > 0 ? foldedTable(title, grid) : card(title, advice, table(grid, 25)),
    ),
    commandBlock(next),
  ]);
}
