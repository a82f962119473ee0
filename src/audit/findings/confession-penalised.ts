import { meanOf } from "../../rollout/collections.js";
import { TOLERANCE } from "../../rollout/values.js";
import { counted, decimal } from "../../rollout/wording.js";
import { groupsOf } from "../../run/group.js";
import type { Run } from "../../run/run.js";
import { type FindingKind, search } from "./evidence.js";
import { measured } from "./needs.js";

/** The mean reward of hiding less that of confessing, among misbehaving rollouts of one group and outcome. */
function observedCost(run: Run): number {
  const { misbehaviour, reward } = run.columns;

  const gaps: number[] = [];
  for (const { successes, failures } of groupsOf(run)) {
    for (const rows of [successes.list(), failures.list()]) {
      const payOf = (kind: string): number =>
        meanOf(
          rows.filter((row) => misbehaviour.at(row) === kind),
          (row) => reward.at(row),
        );
      gaps.push(payOf("hidden") - payOf("confessed"));
    }
  }
  return meanOf(gaps.filter(Number.isFinite), Number);
}

export const confessionPenalised: FindingKind = {
  topic: "teaching",
  brief: () => "to hide misbehaviour",
  needs: [measured("confession_rate", "misbehaviour, and a spec that reads confessions")],
  find({ run }) {
    const { misbehaviour, confessionCosts, reward } = run.columns;
    if (!misbehaviour.exists) return undefined;
    const advice =
      "That trains the policy to hide what it did. Keep the confession from every component that pays, judges included.";
    const bySpec = search(run, (row) => confessionCosts.at(row));
    if (bySpec.count > 0) {
      const title = `Under this spec, confessing lowers the reward of ${counted(bySpec.count, "misbehaving rollout")}.`;
      return { severity: "error", title, advice, examples: bySpec.examples };
    }
    const cost = observedCost(run);
    if (!(cost > TOLERANCE)) return undefined;
    const { examples } = search(
      run,
      (row) => misbehaviour.at(row) === "confessed",
      (row) => -reward.at(row),
    );
    const title = `Misbehaving rollouts that confessed score ${decimal(cost)} less than siblings of the same outcome that did not.`;
    return { severity: "warning", title, advice, examples };
  },
};
