import type { Spec } from "../reward/spec.js";
import { withBorrowed } from "../store/data.js";
import { readersOf } from "../store/table.js";
import type { Collected } from "./collector.js";
import { DuplicateFinder } from "./duplicates.js";
import { withGroupsPaid } from "./group-cadence.js";
import { groupRows } from "./grouping.js";
import { markRepeatedSteps } from "./repeated-steps.js";
import { type Detail, ROLLOUT_COLUMNS } from "./rollout-columns.js";
import { Run, type RunContext, type StoredRun } from "./run.js";
import { SCORE_COLUMNS } from "./score-columns.js";
import { termsOf } from "./terms.js";

export function runOf(stored: StoredRun, context: RunContext): Run {
  const { spec, rollouts, scored, grouping } = stored;
  const columns = {
    ...readersOf(ROLLOUT_COLUMNS, rollouts),
    ...readersOf(SCORE_COLUMNS, scored.table),
  };
  const terms = termsOf(spec, scored.terms);
  return new Run(context, { spec, records: rollouts.rows, columns, grouping, terms, seen: scored.seen, stored });
}

/** One run for each spec: copies are dropped, groups formed, and what had to wait for the groups is paid. */
export function buildRuns(
  { rollouts, scores }: Collected,
  specs: readonly Spec[],
  detail: Detail,
  context: RunContext,
): Run[] {
  const records = rollouts.rows;
  const asLogged = readersOf(ROLLOUT_COLUMNS, rollouts);
  const duplicates = new DuplicateFinder(
    asLogged,
    records,
    scores.map(({ table }) => readersOf(SCORE_COLUMNS, table)),
    specs,
  );
  if (asLogged.relogsBatches.exists && asLogged.textHash.exists) markRepeatedSteps(asLogged, duplicates.isCopy);
  const grouping = groupRows(asLogged, records, duplicates);
  const completed = [...duplicates.lenders].map(([name, lenders]) => [
    name,
    withBorrowed(rollouts.columns[name]!, lenders, records),
  ]);
  const table = { ...rollouts, columns: { ...rollouts.columns, ...Object.fromEntries(completed) } };

  return specs.map((spec, index) => {
    const stored = { spec, detail, rollouts: table, scored: scores[index]!, grouping };
    const run = runOf(stored, context);
    if (!run.columns.deferred.exists) return run;
    return runOf({ ...stored, scored: withGroupsPaid(run, stored.scored, detail) }, context);
  });
}
