// Figures that findings look for, and that the report does not list.
import { TOLERANCE } from "../../rollout/values.js";
import { advantageOf, type Block, type Sum } from "../../run/block.js";
import type { Run } from "../../run/run.js";
import { concordanceIn } from "../teaching/concordance.js";
import { type Measure, total } from "./measure.js";
import { withRightAnswer } from "./replies.js";

const TINY_SPREAD = 1e-3;
const REAL_ADVANTAGE = 0.1;

/** Rollouts of known outcome that are not paid exactly that, 1 or 0. */
export const offOutcome: Measure = total(({ scored: { reward, isSuccess, isFailure, starts } }, into) => {
  for (let group = 0, at = 0; group < into.length; group++) {
    let count = 0;
    for (const end = starts[group + 1]!; at < end; at++)
      count += (isSuccess[at]! | isFailure[at]!) & Number(Math.abs(reward[at]! - isSuccess[at]!) > TOLERANCE);
    into[group] = count;
  }
});

export const lone: Measure = total(({ size }, into) => {
  for (let group = 0; group < into.length; group++) into[group] = Number(size[group] === 1);
});

/** Groups of two or more that draw on several files, where nothing names the run. */
export const spanning: Measure = {
  ...total(({ run: { columns }, size, all: { rows, groupOf } }, into) => {
    for (let at = 1; at < rows.length; at++) {
      const group = groupOf[at]!;
      if (
        group === groupOf[at - 1] &&
        size[group]! >= 2 &&
        columns.file.numberAt(rows[at]!) !== columns.file.numberAt(rows[at - 1]!)
      )
        into[group] = 1;
    }
  }),
  needs: ({ columns }) => !columns.run.exists && columns.file.texts.count > 2,
};

/** Groups whose rewards hardly differ, and whose advantages are large all the same. */
export const noisyGroups: Measure = {
  ...total(({ least, most, mean, scale }, into) => {
    for (let group = 0; group < into.length; group++) {
      if (!(most[group]! - least[group]! < TINY_SPREAD)) continue;
      const lead = Math.max(most[group]! - mean[group]!, mean[group]! - least[group]!);
      into[group] = Number(advantageOf(lead, scale[group]!) > REAL_ADVANTAGE);
    }
  }),
  worstBy({ least, most }, into) {
    for (let group = 0; group < into.length; group++) into[group] = least[group]! - most[group]!;
  },
};

/** Scored replies whose final answer is the reference. */
export const rightAnswers: Measure = {
  ...total(withRightAnswer),
  needs: ({ columns }) => columns.matchesAnswer.exists,
};

/** For each group: how passed checks go with the reward, over the pairs of its failures that have a report. */
function checksAgainstReward({ run, scored, groupCount, scratch }: Block) {
  const { rows, starts, reward, isFailure } = scored;
  const passed = scratch.floats(rows.length);
  const paid = scratch.floats(rows.length);
  const differing = scratch.floats(groupCount);
  const backwards = scratch.floats(groupCount);
  const lead = scratch.floats(groupCount);
  const variance = scratch.floats(groupCount);
  for (let group = 0; group < groupCount; group++) {
    let count = 0;
    for (let at = starts[group]!; at < starts[group + 1]!; at++) {
      passed[count] = run.columns.passed.at(rows[at]!);
      paid[count] = reward[at]!;
      count += isFailure[at]! & Number(run.hasReport(rows[at]!));
    }
    const own = concordanceIn(passed, paid, 0, count);
    differing[group] = own.differing;
    backwards[group] = own.opposed;
    lead[group] = own.opposed - own.agreeing;
    variance[group] = ((own.agreeing + own.opposed) * (2 * count + 5)) / 9;
  }
  return { differing, backwards, lead, variance };
}

const ofPairs =
  (key: keyof ReturnType<typeof checksAgainstReward>): Sum =>
  (block, into) =>
    into.set(block.once(checksAgainstReward)[key]);
const needs = ({ columns }: Run): boolean => columns.passed.exists;
const backwardLead = ofPairs("lead");

/** Of the pairs of failures in one group that differ in passed checks. */
export const CHECK_PAIRS = {
  all: { ...total(ofPairs("differing")), needs },
  /** Those in which more checks pay less. */
  backwards: { ...total(ofPairs("backwards")), needs, worstBy: backwardLead },
  /** Those, less the pairs in which more checks pay more; and the variance of that by chance (Kendall's). */
  lead: { ...total(backwardLead), needs },
  variance: { ...total(ofPairs("variance")), needs },
} satisfies Record<string, Measure>;
