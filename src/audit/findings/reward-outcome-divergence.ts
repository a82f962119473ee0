import { decimal } from "../../rollout/wording.js";
import { findDivergence } from "../course/divergence.js";
import { withLikelyOutcome } from "../course/likely-outcome.js";
import { courseFinding, orByLikelyOutcome, payOf, termName } from "./course-finding.js";
import type { FindingKind } from "./evidence.js";
import { OUTCOME, STEPS } from "./needs.js";
import { changeText } from "./onset.js";

const divergence = courseFinding({
  brief: (_, finding) => `step ${finding?.onset}: ${finding?.component ?? "reward"} outruns success`,
  needs: [
    STEPS,
    { ...OUTCOME, isMet: (figures, run) => OUTCOME.isMet(figures, run) || withLikelyOutcome(run) !== undefined },
  ],
  detect: findDivergence,
  title({ component, gain, success, periods }) {
    const through = component === undefined ? "" : ` through ${termName(component)}`;
    return `reward gains ${decimal(gain)}${through} that success does not account for (success ${changeText(success, periods)})`;
  },
  advice({ component, premium }) {
    const scale = premium === undefined ? "" : ` For scale, a success earns ${decimal(premium)} over a failure.`;
    const culprit = component === undefined ? "what pays them" : termName(component);
    return `The policy may be learning the reward and not the task. Read the best-paid failures, cap or repair ${culprit}, and resume from before the onset.${scale}`;
  },
  badness({ component }, run) {
    const { reward, success } = run.columns;
    const pay = component === undefined ? (row: number) => reward.at(row) : payOf(run, component);
    return (row) => (success.at(row) === false ? pay(row) : Number.NaN);
  },
});

export const rewardOutcomeDivergence: FindingKind = {
  ...orByLikelyOutcome(divergence),
  isGuess: ({ success_candidates }) => success_candidates !== undefined,
};
