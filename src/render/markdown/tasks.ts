import type { TaskReport } from "../../audit/tasks/task-report.js";
import { logsOf } from "../inputs.js";
import { taskFacts, taskSections } from "../task-notes.js";
import { command, page, ROOM, table, text } from "./blocks.js";

/** `next` is the command that opens the worst task. */
export function tasksMarkdown(report: TaskReport, next: string | undefined): string {
  return page([
    `## ${text(report.conclusion)}`,
    text([logsOf(report), ...taskFacts(report)].join(" · ")),
    ...taskSections(report, ROOM.rows).flatMap(({ title, advice, grid }) => [`### ${title}`, advice, ...table(grid)]),
    ...command(next),
  ]);
}
