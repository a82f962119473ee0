import { LIKELY_OUTCOME, type OutcomeCandidate, outcomeCandidates } from "../../read/records/outcome-candidates.js";
import type { Run } from "../../run/run.js";
import { Choices } from "../../store/readers.js";

/** The value of a logged term or metric on each row, NaN where it has none. Undefined if the path names neither. */
export function loggedValuesAt(run: Run, path: string): ((row: number) => number) | undefined {
  const name = path.replace(/^(rewards|metrics)\./, "");
  const values = [run.loggedTerms, run.loggedMetrics].find(({ names }) => names.includes(name));
  if (!values) return undefined;
  const position = values.names.indexOf(name);
  return (row) => {
    const item = values.itemOf(row, position);
    return item < 0 ? Number.NaN : values.valueAt(item);
  };
}

/** For a reward of two values: the higher one, and the share of rollouts that get it. */
function asBinary(run: Run): { high: number; share: number } | undefined {
  const counts = new Map<number, number>();
  for (const row of run.rollouts) {
    const reward = run.columns.reward.at(row);
    if (run.isScored(row) && counts.set(reward, (counts.get(reward) ?? 0) + 1).size > 2) return undefined;
  }
  const [low, high] = [...counts].sort(([a], [b]) => a - b);
  return low && high && { high: high[0], share: high[1] / (low[1] + high[1]) };
}

/** The 0/1 fields that could be the outcome. One that only repeats the reward would test nothing. */
export function successCandidates(run: Run): OutcomeCandidate[] {
  const reward = asBinary(run);
  return outcomeCandidates(run.notes.fieldTallies).filter(({ path, pass_rate }) => {
    if (!reward) return true;
    const valueAt = loggedValuesAt(run, path);
    // Of any other field, only the pass rate is kept.
    if (!valueAt) return pass_rate !== reward.share;
    const opposite = (row: number): number => Number(run.columns.reward.at(row) !== reward.high);
    return run.rollouts.some((row) => run.isScored(row) && valueAt(row) === opposite(row));
  });
}

/** The run as judged by a logged 0/1 term or metric whose name says that it is the outcome, if it has one. */
export function withLikelyOutcome(run: Run): { run: Run; path: string } | undefined {
  const path = outcomeCandidates(run.notes.fieldTallies)[0]?.path ?? "";
  const valueAt = LIKELY_OUTCOME.test(path) ? loggedValuesAt(run, path) : undefined;
  if (!valueAt) return undefined;
  const codes = new Uint8Array(run.records).map((_, row) => 1 + valueAt(row) || 0);
  return { run: run.withColumns({ success: new Choices({ values: codes }, [null, false, true]) }), path };
}
