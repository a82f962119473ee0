import { TOLERANCE } from "../../rollout/values.js";
import { percent, plain } from "../../rollout/wording.js";
import { findOutage } from "../course/outage.js";
import { courseFinding, payOf, termName } from "./course-finding.js";
import { STEPS } from "./needs.js";

export const componentOutage = courseFinding({
  brief: (_, finding) => `step ${finding?.onset}: ${finding?.component ?? "the reward"} is out`,
  needs: [STEPS],
  detect: findOutage,
  title({ component, floor, share, periods, hasEnded }) {
    const until = hasEnded ? `through step ${periods.after.last}` : "to the last step";
    const state = floor === undefined ? "has no value" : `sits at its floor of ${plain(floor)}`;
    return `${component === undefined ? "the reward" : termName(component)} ${state} in ${percent(share.after)} of rollouts ${until}, against ${percent(share.before)} before`;
  },
  advice: ({ floor }) =>
    `${floor === undefined ? "A term with no value adds nothing to the reward" : "A grader that fails is often scored as the worst answer"}. Read its logs and the replies of those steps, as the policy can cause this too. Retry a failed call, or leave its rollout unscored.`,
  badness({ component, floor }, run) {
    const pay = component === undefined ? (row: number) => run.columns.reward.at(row) : payOf(run, component);
    const isOut = (paid: number): boolean =>
      floor === undefined ? Number.isNaN(paid) : Math.abs(paid - floor) <= TOLERANCE;
    // The best rollouts that were out are the least likely to have deserved it.
    return (row) => (isOut(pay(row)) ? run.columns.reward.at(row) : Number.NaN);
  },
});
