import { counted, decimal, integer } from "../../rollout/wording.js";
import type { Group } from "../../run/group.js";
import type { Run } from "../../run/run.js";
import { type Measure, total } from "../metrics/metric.js";
import { slackOf } from "../teaching/logged-advantages.js";
import { exampleAt, type FindingKind } from "./evidence.js";
import { ADVANTAGES, GROUPS } from "./needs.js";

/** A mean advantage counts as 0 below this share of the root mean square of the group's advantages. */
const NEGLIGIBLE = 0.05;
const MANY = 0.1;

/** NaN unless the whole group was logged and trained on: only then must it sum to 0. */
function meanAdvantage({ run, scored, unscored, hasRivals }: Group): number {
  return hasRivals && unscored.length === 0
    ? scored.sum((_, row) => run.columns.loggedAdvantage.at(row)) / scored.length
    : Number.NaN;
}

function isUncentred(group: Group): boolean {
  const { run, scored } = group;
  const size = Math.sqrt(scored.sum((_, row) => run.columns.loggedAdvantage.at(row) ** 2) / scored.length);
  return Math.abs(meanAdvantage(group)) > slackOf(run).advantage + NEGLIGIBLE * size;
}

const needs = ({ columns }: Run): boolean => columns.loggedAdvantage.exists;
const wholeGroups: Measure = { ...total((group) => Number(Number.isFinite(meanAdvantage(group)))), needs };
const uncentred: Measure = {
  ...total((group) => Number(isUncentred(group))),
  needs,
  badness: (group) => Math.abs(meanAdvantage(group)),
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
      exampleAt(run, group.first, `its group's mean advantage ${decimal(meanAdvantage(group))}`),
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
