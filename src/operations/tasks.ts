import { auditTasks } from "../audit/tasks/audit-tasks.js";
import type { VerifierOutput } from "../audit/tasks/broken.js";
import { type TaskReport, withoutLogText } from "../audit/tasks/task-report.js";
import { formatsRead } from "../read/formats/index.js";
import { AuditError } from "../rollout/errors.js";
import type { Run } from "../run/run.js";
import type { AuditOptions } from "./options.js";
import { readRuns } from "./run.js";

export interface TasksOptions extends AuditOptions {
  /** Adds log text to the rows: `verifier_output` and `prompt`. */
  readonly showText?: boolean | undefined;
}

export function verifierOutputIn({ notes, columns }: Run): VerifierOutput {
  const format = formatsRead(notes.files).find(({ verifierOutput }) => verifierOutput);
  return (row) => format?.verifierOutput?.(columns.file.at(row));
}

/** Which tasks to repair or drop: a row for each, the worst first. */
export async function tasks(options: TasksOptions): Promise<TaskReport> {
  const [run] = await readRuns(options, [options], { checks: true, prompts: options.showText === true });
  const { task, group } = run.columns;
  if (!task.exists && !group.exists)
    throw new AuditError("no rollout has a task, a prompt or a group. Name the task with --field task=PATH.");
  const report = { ...auditTasks(run, verifierOutputIn(run)), inputs: options.inputs, where: options.where };
  return options.showText === true ? report : withoutLogText(report);
}
