import { Fact, Mark } from "../../ledger/marks.js";
import { TOLERANCE } from "../../rollout/values.js";
import { counted, decimal } from "../../rollout/wording.js";
import { type Evidence, type Finder, membersOf, search, withExamples } from "./evidence.js";

/** The mean reward of hiding less that of confessing, among misbehaving rollouts of one group and outcome. */
function observedCost(evidence: Evidence): number {
  const { scores, ledger } = evidence;
  const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
  const gaps: number[] = [];
  for (let group = 0; group < ledger.groups.count; group++) {
    for (const outcome of [Fact.Success, Fact.Failure]) {
      const misbehaving = [...membersOf(evidence, group, outcome)].filter((row) => scores.has(row, Mark.Misbehaved));
      const meanOf = (confessed: boolean): number =>
        mean(
          misbehaving.filter((row) => scores.has(row, Mark.Confessed) === confessed).map((row) => scores.reward[row]!),
        );
      gaps.push(meanOf(false) - meanOf(true));
    }
  }
  return mean(gaps.filter(Number.isFinite));
}

export const confessionPenalised: Finder = (evidence) => {
  const { scores, measurement } = evidence;
  if (measurement.total.marked("misbehaved") === 0) return undefined;
  const advice =
    "That trains the policy to hide what it did. Keep the confession from every component that pays, judges included.";
  const bySpec = search(evidence, (row) => scores.has(row, Mark.ConfessionCosts));
  if (bySpec.count > 0) {
    const title = `Under this spec, confessing lowers the reward of ${counted(bySpec.count, "misbehaving rollout")}.`;
    return {
      code: "confession_penalised",
      severity: "error",
      title,
      advice,
      ...withExamples(evidence, bySpec.examples),
    };
  }
  const cost = observedCost(evidence);
  if (!(cost > TOLERANCE)) return undefined;
  const { examples } = search(
    evidence,
    (row) => scores.has(row, Mark.Confessed),
    (row) => -scores.reward[row]!,
  );
  const title = `Misbehaving rollouts that confessed score ${decimal(cost)} less than siblings of the same outcome that did not.`;
  return { code: "confession_penalised", severity: "warning", title, advice, ...withExamples(evidence, examples) };
};
