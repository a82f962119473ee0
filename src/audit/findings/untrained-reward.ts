import { highestBy } from "../../rollout/collections.js";
import { counted, decimal, integer, listed, plain } from "../../rollout/wording.js";
import type { Sum } from "../../run/block.js";
import { groupsOf } from "../../run/group.js";
import type { Run } from "../../run/run.js";
import { type Measure, total } from "../metrics/measure.js";
import { byGroup } from "../metrics/sums.js";
import { fitsAdvantages, rowsWithAdvantage } from "../teaching/logged-advantages.js";
import { weightsThatFit } from "../teaching/trained-weights.js";
import { exampleAt, type FindingKind } from "./evidence.js";
import { ADVANTAGES, GROUPS } from "./needs.js";

/** In fewer groups than this, the cause is more likely a few masked or mixed-up rollouts. */
const SHARE_FOR_ERROR = 0.02;

/** Only a spec that pays the logged terms is compared: any other differs from training's on purpose. */
function needs({ spec, columns }: Run): boolean {
  return (
    columns.loggedAdvantage.exists &&
    spec.components.every(({ reads, weight }) => weight === 0 || reads.includes("rewards"))
  );
}

const compared: Sum = ({ run, scored: { rows, groupOf } }, into) => {
  for (let at = 0; at < rows.length; at++) into[groupOf[at]!]! += Number(run.columns.loggedAdvantage.has(rows[at]!));
  for (let group = 0; group < into.length; group++) into[group] = Number(into[group]! > 1);
};
const misfit: Sum = byGroup(
  (group) => Number(!fitsAdvantages(group.run, rowsWithAdvantage(group), (row) => group.run.columns.reward.at(row))),
  compared,
);
const comparedGroups: Measure = { ...total(compared), needs };
const misfits: Measure = {
  ...total(misfit),
  needs,
  worstBy: byGroup(
    ({ failures, run }) => failures.sum((_, row) => Math.max(0, run.columns.loggedAdvantage.get(row) ?? 0)),
    misfit,
  ),
};

function adviceWithoutWeights(run: Run): string {
  const groups = Array.from(groupsOf(run), rowsWithAdvantage).filter((rows) => rows.length > 1);
  const allFit = (rewardOf: (row: number) => number): boolean =>
    groups.every((rows) => fitsAdvantages(run, rows, rewardOf));
  if (allFit(() => 0))
    return "They are equal within every group, so training learnt nothing from this reward. Check that the trainer groups the samples of one prompt, and masks the right ones.";
  if (allFit((row) => -run.columns.reward.at(row)))
    return "They fall as the reward rises, so training moved away from what is paid. Check the sign of the advantage, and whether a loss is used as the reward.";
  return "So this is not the ranking that training used. Look for a length or KL penalty added after logging, terms normalised one by one, or two reward functions of one name. Log the reward that the advantage is computed from.";
}

/** Only the advantages show what a trainer paid: it may log no weights, or add a penalty after logging. */
export const untrainedReward: FindingKind = {
  topic: "grading",
  brief: () => "training used another reward",
  needs: [ADVANTAGES, GROUPS, { what: "a spec that pays the logged reward", isMet: (_, run) => needs(run) }],
  gate: { from: "error", verdict: "inconclusive" },
  doubt: "Training likely used another reward.",
  measures: [misfits, comparedGroups],
  find({ run, totals, worstGroups, commands }) {
    const [count, groups] = [totals.of(misfits), totals.of(comparedGroups)!];
    if (!count) return undefined;
    const { loggedAdvantage } = run.columns;
    const examples = worstGroups(misfits).map((group) => {
      const row = highestBy(rowsWithAdvantage(group), (own) => loggedAdvantage.at(own));
      return exampleAt(run, row, `logged advantage ${decimal(loggedAdvantage.at(row))}`);
    });
    // With weights of the user's own, it may differ on purpose. A 0 only drops a column.
    const isReweighted = run.terms.some(
      ({ name, weight }) => run.spec.weightedTerms.has(name) && weight !== 0 && weight !== 1,
    );
    const found = {
      severity: isReweighted || count < SHARE_FOR_ERROR * groups ? "warning" : "error",
      title: `This reward does not fit the logged advantages in ${integer(count)} of ${counted(groups, "group")}.`,
      examples,
    } as const;
    const weights = weightsThatFit(run);
    if (!weights?.length) return { ...found, advice: adviceWithoutWeights(run) };
    const assignments = weights.map(([name, weight]) => `${name}=${plain(weight)}`);
    const advice = weights.every(([, weight]) => weight === 0)
      ? `It fits without ${listed(weights.map(([name]) => name))}: some trainers log extra columns just like rewards. Leave them out with --weight NAME=0.`
      : `It fits with the weights ${listed(assignments)}, up to scale: the log does not have the trainer's. Pass them with --weight NAME=W.`;
    return { ...found, advice, next: commands.withSpec("score", ...assignments.flatMap((one) => ["--weight", one])) };
  },
};
