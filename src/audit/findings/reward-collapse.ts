import { decimal } from "../../rollout/wording.js";
import { findCollapse } from "../course/collapse.js";
import { courseFinding, termName } from "./course-finding.js";
import { STEPS } from "./needs.js";
import { changeText } from "./onset.js";

export const rewardCollapse = courseFinding({
  brief: (_, finding) => `step ${finding?.onset}: reward collapses`,
  needs: [STEPS],
  detect: findCollapse,
  title({ component, reward, periods }) {
    const through = component === undefined ? "" : ` through ${termName(component)}`;
    return `mean reward falls${through} and stays down (${changeText(reward, periods, decimal)})`;
  },
  advice: () =>
    "If the replies have degenerated, resume from before the onset with a lower learning rate or a stronger KL penalty. If they look sound, see what changed in the grader or the tasks.",
  badness: (_fault, run) => (row) => -run.columns.reward.at(row),
});
