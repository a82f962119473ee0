import { isNamedLikeOutcome, type OutcomeCandidate, outcomeCandidates } from "../../read/records/outcome-candidates.js";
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

/** The 0/1 fields that could be the outcome. One that this spec pays as it stands would test nothing. */
export function successCandidates(run: Run): OutcomeCandidate[] {
  return outcomeCandidates(run.notes.fieldTallies).filter(({ path }) => {
    const valueAt = loggedValuesAt(run, path);
    return !valueAt || run.rollouts.some((row) => run.isScored(row) && valueAt(row) !== run.columns.reward.at(row));
  });
}

/** The run as judged by a logged term or metric that is named like an outcome and is 0 or 1, if it has one. */
export function withLikelyOutcome(run: Run): { run: Run; name: string } | undefined {
  const names = [run.loggedTerms, run.loggedMetrics].flatMap(({ names }) => names.filter(isNamedLikeOutcome).sort());
  for (const name of names) {
    const valueAt = loggedValuesAt(run, name)!;
    const codeOf = (value: number): number => (Number.isNaN(value) ? 0 : value === 0 || value === 1 ? 1 + value : 3);
    const codes = new Uint8Array(run.records).map((_, row) => codeOf(valueAt(row)));
    if (codes.includes(1) && codes.includes(2) && !codes.includes(3))
      return { run: run.withColumns({ success: new Choices({ values: codes }, [null, false, true]) }), name };
  }
  return undefined;
}
