import type { Sum } from "../../run/block.js";
import type { Run } from "../../run/run.js";
import { shareOf } from "./measure.js";
import type { Metric } from "./metric.js";
import { countWhere, successes } from "./sums.js";

export function isInMajority({ terms, paid, columns }: Run, row: number): boolean {
  return columns.payments
    .map(row, (item, { raw }) => raw.at(item) === 1 && terms[paid.nameAt(item)]!.component.isVote)
    .includes(true);
}

const votesOf = (outcome: boolean): Sum =>
  countWhere((run, row) => run.columns.success.at(row) === outcome && isInMajority(run, row));
const [rightVotes, wrongVotes] = [votesOf(true), votesOf(false)];

/** Groups of two or more with a known outcome in their majority. */
const judged: Sum = (block, into) => {
  const [right, wrong] = [block.of(rightVotes), block.of(wrongVotes)];
  for (let group = 0; group < into.length; group++)
    into[group] = Number(block.size[group]! >= 2 && right[group]! + wrong[group]! > 0);
};

/** The share of failures in the majority. */
const wrongShare: Sum = (block, into) => {
  const [right, wrong, counts] = [block.of(rightVotes), block.of(wrongVotes), block.of(judged)];
  for (let group = 0; group < into.length; group++)
    if (counts[group]) into[group] = wrong[group]! / (wrong[group]! + right[group]!);
};

export const wrongMajorityRate: Metric = {
  label: "Majority is wrong",
  unit: "share",
  meaning: "the share of groups whose most common response failed",
  needsGroups: true,
  isReported: ({ spec }) => spec.components.some(({ isVote }) => isVote),
  ...shareOf(wrongShare, judged),
  worstBy: successes,
};
