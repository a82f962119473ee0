import { type Explanation, explainRollouts, type Wanted } from "../audit/investigate/explain.js";
import { AuditError } from "../rollout/errors.js";
import { type AuditOptions, auditSettings } from "./options.js";
import { readRun } from "./run.js";

export interface ExplainOptions extends AuditOptions, Wanted {}

/** One rollout's arithmetic, beside the rest of its group. */
export async function explain(options: ExplainOptions): Promise<Explanation> {
  if (options.id === undefined && options.task === undefined) {
    throw new AuditError("say what to explain, with --id ID or --task TASK. The findings of `score` list ids.");
  }
  const settings = auditSettings(options);
  const run = await readRun(options, [options], { values: true, turns: true, checks: true });
  return explainRollouts(run, run.scores[0]!, settings, options);
}
