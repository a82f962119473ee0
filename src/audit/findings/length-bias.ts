import { decimal, integer } from "../../rollout/wording.js";
import { type Group, groupsOf } from "../../run/group.js";
import type { Run } from "../../run/run.js";
import type { Numbers } from "../../store/readers.js";
import { Worst } from "../measure/worst.js";
import { isAllFail } from "../metrics/groups.js";
import { Covariance } from "../teaching/covariances.js";
import { exampleAt, type FindingKind } from "./evidence.js";
import { atLeast, LENGTHS } from "./needs.js";

const FEWEST_GROUPS = 20;
const LIMIT = 0.3;
/** With no outcome, length also goes with being right. */
const LIMIT_WITHOUT_OUTCOME = 0.5;

/** The bias as it would be with plain reward − mean, in the groups that `counts` picks. */
function plainBias(run: Run, length: Numbers, counts: (group: Group) => boolean): number {
  const sums = new Covariance();
  for (const group of groupsOf(run)) {
    const rows = counts(group) ? group.scored.list().filter((row) => length.has(row)) : [];
    for (const row of rows) sums.add(length.at(row), run.columns.reward.at(row), run.columns.success.at(row));
    if (rows.length > 0) sums.closeGroup();
  }
  return sums.correlations().beyond_outcome ?? 0;
}

export const lengthBias: FindingKind = {
  topic: "teaching",
  brief: () => "a bias in length",
  needs: [LENGTHS, atLeast(FEWEST_GROUPS, "groups")],
  find({ run, selection, figures }) {
    const unit = selection.of("tokens")?.varies ? "tokens" : "chars";
    const sums = selection.of(unit);
    const bias = sums?.varies ? (sums.correlations().beyond_outcome ?? 0) : 0;
    const hasOutcome = run.columns.success.exists;
    const limit = hasOutcome ? LIMIT : LIMIT_WITHOUT_OUTCOME;
    if (Math.abs(bias) <= limit || sums!.groups < FEWEST_GROUPS) return undefined;

    const length = run.columns[unit];
    const sign = Math.sign(bias);
    const worst = new Worst();
    for (const { scored, isFlat } of groupsOf(run)) {
      const usual = scored.sum((_, row) => length.at(row)) / scored.length;
      if (!isFlat && usual >= 0) worst.offer(scored.best(), sign * (length.at(scored.best()) - usual));
    }
    const undivided = figures.metrics.all_fail_groups_with_signal ? plainBias(run, length, () => true) : Number.NaN;
    const isAmplified = Math.abs(undivided) <= limit && sign * plainBias(run, length, isAllFail) > limit;
    const terms = figures.selection
      .filter(({ kind }) => kind === "term")
      .sort((a, b) => (b.beyond_outcome ?? 0) - (a.beyond_outcome ?? 0));
    const suspect =
      hasOutcome && terms.length > 1 ? ` Of the terms, ${terms[0]!.name} does most beyond the outcome.` : "";
    return {
      severity: "warning",
      title: `The reward favours ${bias > 0 ? "longer" : "shorter"} replies${hasOutcome ? " for their own sake" : ""} (correlation ${bias.toFixed(2)} with ${unit})${isAmplified ? ", because all-fail groups are divided by their deviation" : ""}.`,
      advice: isAmplified
        ? `There a small length term is the only difference, and the division makes it a full signal; under reward minus mean the figure is ${decimal(undivided)}. Pay that term only on successes, or do not divide.`
        : `The policy can learn to ${bias > 0 ? "pad" : "give up early"}. If a judge or a term that counts things follows length, cap it, or pay it only on successes.${suspect}`,
      examples: worst.items.map((row) =>
        exampleAt(run, row, `best of its group at ${integer(length.at(row))} ${unit}`),
      ),
    };
  },
};
