import { withoutLogText } from "../../audit/tasks/task-report.js";
import { type TaskReport, tasks } from "../../index.js";
import { commandsFor } from "../../operations/command-lines.js";
import { AUDIT_FLAGS } from "../../operations/flags.js";
import { renderJsonInPieces } from "../../render/json.js";
import { rowsAsJsonLines } from "../../render/rows.js";
import { tasksAsCsv } from "../../render/task-rows.js";
import { AuditError } from "../../rollout/errors.js";
import { checkWritable, writePieces } from "../output-file.js";
import type { Renderers } from "../renderers.js";
import { type CommandDefinition, EXAMPLE_DIVISORS, EXAMPLE_RUN } from "./command.js";

const RENDERERS: Renderers<TaskReport> = {
  table: async (report, options) => (await import("../../render/terminal/tasks.js")).tasksTable(report, options),
  json: renderJsonInPieces,
  markdown: async (report, { next }) => (await import("../../render/markdown/tasks.js")).tasksMarkdown(report, next),
  html: async (report, { next }) => (await import("../../render/html/tasks.js")).tasksHtml(report, next),
};

function checkOut(file: string): void {
  if (!/\.(jsonl|csv)$/i.test(file))
    throw new AuditError("--out writes a row per task: end the name in .jsonl or .csv.", { file });
  checkWritable(file, { mayReplace: true });
}

export const tasksCommand: CommandDefinition = {
  name: "tasks",
  takes: "inputs",
  summary: "list the tasks to repair or drop: broken, flaky, misranked, never solved",
  example: `${EXAMPLE_RUN} --spec fdr ${EXAMPLE_DIVISORS}`,
  flags: [...AUDIT_FLAGS, "verbose", "out", "show-text", "report"],
  flagHelp: {
    out: "write a row per task, as .jsonl or .csv",
    verbose: "list every task",
    "show-text": "put the verifier's last line and the start of prompts in reports and --out",
  },
  formats: Object.keys(RENDERERS),
  async run(call) {
    const { out, format, "show-text": savesText = false } = call.flags;
    if (out !== undefined) checkOut(out);
    const options = call.withSpec();
    // The table shows log text in any case.
    const report = await tasks({ ...options, showText: savesText || (format ?? "table") === "table" });
    if (out !== undefined) {
      const rows = (savesText ? report : withoutLogText(report)).tasks;
      await writePieces(out, /\.csv$/i.test(out) ? tasksAsCsv(rows, savesText) : rowsAsJsonLines(rows));
    }
    const [worst] = report.tasks;
    const next = worst?.status === "ok" ? undefined : commandsFor(options).withSpec("explain", "--task", worst!.task);
    await call.answer(report, RENDERERS, { next, withoutText: withoutLogText });
  },
};
