import type { Report, ScoredRow } from "../audit/report.js";
import { RowBuilder } from "../audit/row-builder.js";
import { type AuditOptions, auditSettings } from "./options.js";
import { readRun, reportOf } from "./run.js";

export interface ScoreOptions extends AuditOptions {
  /** Adds `tasks` to the report. Families and steps are always there. */
  readonly byTask?: boolean | undefined;
}

/** Scores the logs under a spec, and audits the result. */
export async function score(options: ScoreOptions): Promise<Report> {
  auditSettings(options);
  return reportOf(await readRun(options, [options]), 0, options, options.byTask);
}

/** As `score`, and also gives each rollout's reward, advantage and breakdown, in input order. */
export async function scoreRollouts(options: ScoreOptions): Promise<{ report: Report; rows: Iterable<ScoredRow> }> {
  const settings = auditSettings(options);
  const run = await readRun(options, [options], { turns: true });
  const builder = new RowBuilder(run, run.scores[0]!, settings);
  return { report: reportOf(run, 0, options, options.byTask), rows: { [Symbol.iterator]: () => builder.all() } };
}
