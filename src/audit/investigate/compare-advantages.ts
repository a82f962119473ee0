import { TOLERANCE } from "../../rollout/values.js";
import { groupsOf } from "../../run/group.js";
import type { Run } from "../../run/run.js";

/** As a share of a group's spread. Trainers log 32-bit floats. */
const ROUNDING = 1e-5;

/**
 * Whether another reward gives the same advantages as the run's, up to the learning rate: within every group it is the
 * run's times a positive factor, plus a constant. The factor is one for all groups, unless the estimator divides by the deviation.
 */
export function hasSameAdvantages(run: Run, other: (row: number) => number): boolean {
  const dividesByDeviation = ["grpo", "trl"].includes(run.settings.advantage);
  const { reward } = run.columns;
  let factor: number | undefined;
  for (const { scored, isFlat } of groupsOf(run)) {
    if (scored.length === 0) continue;
    const best = scored.best();
    const worst = scored.rows[scored.rewards.indexOf(scored.least)]!;
    const spread = other(best) - other(worst);
    if (!isFlat && !(spread > TOLERANCE)) return false;
    if (!isFlat && (dividesByDeviation || factor === undefined)) factor = spread / (scored.most - scored.least);
    for (let at = 0; at < scored.length; at++) {
      const row = scored.rows[at]!;
      const error = other(row) - other(worst) - (isFlat ? 0 : factor! * (reward.at(row) - scored.least));
      if (!(Math.abs(error) <= TOLERANCE + ROUNDING * spread)) return false;
    }
  }
  return true;
}
