import { BUILT_IN_SPECS } from "../../reward/specs/index.js";
import { counted, decimal, integer } from "../../rollout/wording.js";
import { METRICS } from "../metrics/index.js";
import { withLoggedReward } from "../metrics/pay.js";
import { type FindingKind, searchAmong } from "./evidence.js";
import { measured } from "./needs.js";

export const loggedRewardDiffers: FindingKind = {
  topic: "grading",
  brief: (m) => `the spec misses ${counted(m.logged_mismatches!, "logged reward")}`,
  needs: [measured("logged_mismatches", "a logged reward")],
  measures: [withLoggedReward],
  find({ run, totals }) {
    const { reward, loggedReward } = run.columns;
    const gap = (row: number): number => Math.abs(reward.at(row) - loggedReward.at(row));
    const found = searchAmong(
      run,
      totals.rowsOf(METRICS.logged_mismatches),
      gap,
      (row) => `logged ${decimal(loggedReward.at(row))}`,
    );
    if (!found) return undefined;
    const { count, examples } = found;
    const logged = totals.of(withLoggedReward)!;
    // A built-in spec meets a 0/1 reward on every clear success and failure, and is a what-if all the same.
    const isWhatIf =
      BUILT_IN_SPECS.has(run.spec.name) &&
      (run.spec.components.every(({ reads, uses }) => uses.length === 0 && reads.join() === "success") ||
        run.rollouts.every((row) => [0, 1].includes(loggedReward.get(row) ?? 0)));
    const isNearMiss = count < logged / 2 && !isWhatIf;
    return {
      severity: isNearMiss ? "warning" : "info",
      title: isNearMiss
        ? `This spec gives the logged reward on most rollouts, but misses it on ${integer(count)} of ${integer(logged)}, by up to ${decimal(gap(examples[0]!.row))}.`
        : `The logged reward differs from this spec's on ${counted(count, "rollout")}.`,
      advice: isNearMiss
        ? "If it should be what training used, it lacks a case, such as a penalty or a clip, and these figures are not training's. --formula can say a condition; --spec logged audits what was paid."
        : "A what-if spec differs on purpose. If this one should be what training used, `spec fit` recovers the weights.",
      examples,
    };
  },
};
