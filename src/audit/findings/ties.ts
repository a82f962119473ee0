import { Fact } from "../../ledger/marks.js";
import { TOLERANCE } from "../../rollout/values.js";
import { counted, integer } from "../../rollout/wording.js";
import { type Evidence, exampleAt, type Finder, membersOf, withExamples } from "./evidence.js";

function tiedFailure(evidence: Evidence, group: number): number {
  const { reward } = evidence.scores;
  const sortedRewards = (rows: Int32Array): Float64Array => new Float64Array(rows).map((row) => reward[row]!).sort();
  const failures = membersOf(evidence, group, Fact.Failure);
  const successes = sortedRewards(membersOf(evidence, group, Fact.Success));
  let next = successes.length - 1;
  const highestTie = sortedRewards(failures).findLast((failure) => {
    while (successes[next]! - failure > TOLERANCE) next--;
    return Math.abs(successes[next]! - failure) <= TOLERANCE;
  });
  return failures.find((row) => reward[row] === highestTie)!;
}

export const ties: Finder = (evidence) => {
  const { ties: count, pairs } = evidence.figures.metrics;
  if (!count) return undefined;
  const examples = evidence.measurement.worst.ties.items.map((group) =>
    exampleAt(evidence, tiedFailure(evidence, group), "as a success"),
  );
  return {
    code: "ties",
    severity: "error",
    title: `A failure scores the same as a success in ${integer(count)} of ${counted(pairs ?? 0, "pair")}.`,
    advice:
      "Training cannot tell them apart. Add a `success` component, or lower the weight that closes the gap (see `tune`).",
    ...withExamples(evidence, examples),
  };
};
