import { findCollapse } from "../course/collapse.js";
import { courseFinding, moved, termName } from "./course-finding.js";
import { STEPS } from "./needs.js";

export const rewardCollapse = courseFinding({
  brief: (_, finding) => `step ${finding?.onset}: reward collapses`,
  needs: [STEPS],
  detect: findCollapse,
  title({ component, reward }) {
    const through = component === undefined ? "" : ` through ${termName(component)}`;
    return `mean reward falls${through} (${moved(reward)}) and stays down`;
  },
  advice: () =>
    "If the replies have degenerated, resume from before the onset with a lower learning rate or a stronger KL penalty. If they look sound, see what changed in the grader or the tasks.",
  badness: (_fault, run) => (row) => -run.columns.reward.at(row),
});
