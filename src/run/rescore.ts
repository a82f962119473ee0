import { needsOf } from "../reward/needs.js";
import type { Spec } from "../reward/spec.js";
import { MISSING_REPORT } from "../rollout/checks.js";
import type { Hygiene } from "../rollout/hygiene.js";
import type { Rollout } from "../rollout/rollout.js";
import type { JsonObject } from "../rollout/values.js";
import { joinedAlone } from "../store/join.js";
import { readersOf } from "../store/table.js";
import { runOf } from "./build.js";
import type { RolloutColumns } from "./rollout-columns.js";
import type { Run } from "./run.js";
import { completedScores, PAY_COLUMNS } from "./score-columns.js";
import { ScoreWriter } from "./score-writer.js";

/** The spec reads nothing but the outcome, the checks and the divisor, all of which a run can keep. */
export function canRescore(spec: Spec): boolean {
  return (
    needsOf(spec).paths.every((path) => path === "success") &&
    spec.components.every(({ cadence }) => cadence === "terminal")
  );
}

/** What the engine needs of a rollout under such a spec. Its report is without the checks that are hygiene already. */
function keptRollout(run: Run, row: number): Rollout {
  const { task, family, report, passed, ran, listed, checks } = run.columns;
  const success = run.loggedOutcome(row);
  const { name, status, isHygiene } = checks.items;
  const tests: JsonObject[] = [];
  for (let item = checks.start(row), end = checks.end(row); item < end; item++)
    if (!isHygiene.at(item)) tests.push({ name: name.at(item), status: status.at(item) });
  const kept: Partial<Rollout> = {
    task: task.at(row),
    family: family.at(row),
    success,
    report: {
      ...MISSING_REPORT,
      passed: passed.at(row),
      ran: ran.at(row),
      listed: listed.at(row),
      state: report.at(row),
      tests,
    },
    record: { success },
  };
  return kept as Rollout;
}

/** The run as paid if these checks were hygiene too. It must have kept its checks, and pass `canRescore`. */
export function withMoreHygiene(run: Run, names: Hygiene["names"]): Run {
  const writer = new ScoreWriter({ ...run.spec, hygiene: { tags: [], names } }, run.registry, {});
  for (let row = 0; row < run.records; row++) writer.add(keptRollout(run, row));
  return run.withColumns(readersOf(PAY_COLUMNS, completedScores(joinedAlone(writer.part()))));
}

function partsOf(list: RolloutColumns["loggedTerms"], row: number): JsonObject {
  return Object.fromEntries(
    list.map(row, (item, { name, value, weight }) => [
      name.at(item),
      { score: value.at(item), weight: weight.get(item) },
    ]),
  );
}

/** The run as paid under `--weight` for each of these terms. Its spec must be one sum of logged terms. */
export function withTermWeights(run: Run, weights: Record<string, number>): Run {
  const stored = run.stored!;
  const { loggedTerms, loggedMetrics, unscored } = run.columns;
  const components = run.spec.components.map(({ params, writtenParams, ...component }) => {
    const all = { weights: { ...(params.weights as JsonObject), ...weights } };
    return { ...component, params: { ...params, ...all }, writtenParams: { ...writtenParams, ...all } };
  });
  const spec = { ...run.spec, components, fittedWeights: weights };
  const writer = new ScoreWriter(spec, run.registry, stored.detail);
  for (let row = 0; row < run.records; row++) {
    // A term that is not finite was not kept, and must still leave its rollout unscored.
    const reward = unscored.at(row) === "not finite" ? Number.NaN : undefined;
    const record = { reward, rewards: partsOf(loggedTerms, row), metrics: partsOf(loggedMetrics, row) };
    writer.add({ ...keptRollout(run, row), record });
  }
  const { table, terms } = writer.scored();
  return runOf({ ...stored, spec, scored: { table: completedScores(joinedAlone(table)), terms, seen: run.seen } }, run);
}
