import { meanOf } from "../../rollout/collections.js";
import { counted, decimal, integer } from "../../rollout/wording.js";
import type { Block, Sum } from "../../run/block.js";
import type { Run } from "../../run/run.js";
import { type Measure, total } from "../metrics/measure.js";
import { slackOf } from "../teaching/logged-advantages.js";
import { exampleAt, type FindingKind } from "./evidence.js";
import { ADVANTAGES, GROUPS } from "./needs.js";

/** A mean advantage counts as 0 below this share of the root mean square of the group's advantages. */
const NEGLIGIBLE = 0.05;
const MANY = 0.1;

/** For each group, the mean and the root mean square of its logged advantages. NaN unless the whole group was logged and trained on. */
function advantageMoments({ run, scored: { rows, groupOf }, all, size, groupCount, scratch }: Block) {
  const [mean, magnitude] = [scratch.floats(groupCount).fill(0), scratch.floats(groupCount).fill(0)];
  for (let at = 0; at < rows.length; at++) {
    const advantage = run.columns.loggedAdvantage.at(rows[at]!);
    mean[groupOf[at]!]! += advantage;
    magnitude[groupOf[at]!]! += advantage * advantage;
  }
  for (let group = 0; group < groupCount; group++) {
    const isWhole = size[group]! >= 2 && size[group] === all.starts[group + 1]! - all.starts[group]!;
    mean[group] = isWhole ? mean[group]! / size[group]! : Number.NaN;
    magnitude[group] = Math.sqrt(magnitude[group]! / size[group]!);
  }
  return { mean, magnitude };
}

const ofMean =
  (valueFor: (mean: number, magnitude: number, run: Run) => number): Sum =>
  (block, into) => {
    const { mean, magnitude } = block.once(advantageMoments);
    for (let group = 0; group < into.length; group++)
      into[group] = valueFor(mean[group]!, magnitude[group]!, block.run);
  };

const needs = ({ columns }: Run): boolean => columns.loggedAdvantage.exists;
const wholeGroups: Measure = { ...total(ofMean((mean) => Number(Number.isFinite(mean)))), needs };
const uncentred: Measure = {
  ...total(ofMean((mean, magnitude, run) => Number(Math.abs(mean) > slackOf(run).advantage + NEGLIGIBLE * magnitude))),
  needs,
  worstBy: ofMean(Math.abs),
};

export const uncentredAdvantage: FindingKind = {
  topic: "grading",
  brief: () => "advantages are not centred",
  needs: [ADVANTAGES, GROUPS],
  measures: [wholeGroups, uncentred],
  find({ run, totals, worstGroups }) {
    const [count, groups] = [totals.of(uncentred), totals.of(wholeGroups)!];
    if (!count || count < MANY * groups) return undefined;
    const examples = worstGroups(uncentred).map((group) =>
      exampleAt(
        run,
        group.first,
        `its group's mean advantage ${decimal(meanOf(group.scored.rows, (row) => run.columns.loggedAdvantage.at(row)))}`,
      ),
    );
    return {
      severity: "warning",
      title: `The logged advantages do not sum to 0 in ${integer(count)} of ${counted(groups, "group")}, so easy tasks can be pushed up and hard ones down whatever the reply.`,
      advice:
        "Check that the baseline is the group's mean and not the batch's, and that the trainer's group size is the number of samples. If a critic gives the baseline, or the log has only part of each group, this is expected.",
      examples,
    };
  },
};
