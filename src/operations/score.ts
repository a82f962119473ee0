import { describeAll } from "../audit/describe.js";
import { hasOwnColumn } from "../audit/measure/summaries.js";
import type { Report, ScoredRow } from "../audit/report.js";
import { AuditError } from "../rollout/errors.js";
import type { Detail } from "../run/rollout-columns.js";
import type { Run } from "../run/run.js";
import type { AuditOptions } from "./options.js";
import { definitionAt } from "./questions.js";
import { readRuns, reportOf } from "./run.js";
import { type TextOptions, withRuns } from "./show-text.js";
import { verifyField } from "./verify.js";

export interface ScoreOptions extends AuditOptions, TextOptions {
  /** Adds `breakdown` to the report: by `run`, `task`, `family`, `step`, or any field or path. */
  readonly by?: string | undefined;
  /** Short for `by: "task"`. */
  readonly byTask?: boolean | undefined;
}

async function audited(options: ScoreOptions, detail: Detail): Promise<{ run: Run; report: Report }> {
  const by = options.by ?? (options.byTask ? "task" : undefined);
  if (by !== undefined && (typeof by !== "string" || by === ""))
    throw new AuditError("--by needs a name: run, task, family, step, or a field or path of the records.");
  if (options.byTask && by !== "task") throw new AuditError("byTask and by name two breakdowns. Keep one.");
  const defined = definitionAt(by, options);
  const field = by === undefined || hasOwnColumn(by) ? undefined : defined ? `defined.${defined}` : by;
  return withRuns(options, [options], { ...detail, field }, async ([run], withText) => {
    if (field !== undefined) verifyField(run, field, options);
    return { run, report: await withText(await reportOf(run, options, by)) };
  });
}

/** Scores the logs under a spec, and audits the result. */
export async function score(options: ScoreOptions): Promise<Report> {
  return (await audited(options, {})).report;
}

/** Only the rows of `scoreRollouts`, for a trainer that pays what was audited. Nothing is audited, so it is quick. */
export async function scoreRows(options: AuditOptions): Promise<Iterable<ScoredRow>> {
  const [run] = await readRuns(options, [options], { turns: true, allowsNoScore: true });
  return { [Symbol.iterator]: () => describeAll(run) };
}

/** As `score`, and also gives each rollout's reward, advantage and breakdown, in input order. */
export async function scoreRollouts(options: ScoreOptions): Promise<{ report: Report; rows: Iterable<ScoredRow> }> {
  const { run, report } = await audited(options, { turns: true });
  return { report, rows: { [Symbol.iterator]: () => describeAll(run) } };
}
