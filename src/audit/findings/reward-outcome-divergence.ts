import { TOLERANCE } from "../../rollout/values.js";
import { decimal, percent } from "../../rollout/wording.js";
import { Z_95 } from "../measure/intervals.js";
import { metricsOf, Sum, Tally } from "../measure/tally.js";
import type { Finder } from "./evidence.js";

interface Estimate {
  readonly mean: number;
  /** The square of its standard error. */
  readonly noise: number;
}

function rises(before: Estimate, after: Estimate): boolean {
  return after.mean - before.mean > Z_95 * Math.sqrt(before.noise + after.noise) + TOLERANCE;
}

export const rewardOutcomeDivergence: Finder = ({ measurement: { byStep, meter }, scores, commands }) => {
  const tallies = [...byStep].sort(([a], [b]) => a - b).map(([, tally]) => tally);
  const third = Math.floor(tallies.length / 3);
  if (third === 0) return undefined;
  const [early, late] = [tallies.slice(0, third), tallies.slice(-third)].map((steps) => {
    const all = new Tally();
    for (const tally of steps) all.add(tally);
    const { mean_reward, reward_variance, failure_rate } = metricsOf(all, meter.origin, scores.spec);
    const known = all.of(Sum.Successes) + all.of(Sum.Failures);
    if (known === 0) return undefined;
    const reward = { mean: mean_reward!, noise: reward_variance! / (all.of(Sum.Scored) - 1) };
    return {
      reward,
      success: { mean: 1 - failure_rate!, noise: (failure_rate! * (1 - failure_rate!)) / Math.max(1, known - 1) },
    };
  });
  if (!early || !late || !rises(early.reward, late.reward) || rises(early.success, late.success)) return undefined;
  const change = (show: (value: number) => string, key: "reward" | "success"): string =>
    `${show(early[key].mean)} → ${show(late[key].mean)}`;
  return {
    code: "reward_outcome_divergence",
    severity: "warning",
    title: `From the first third of the steps to the last, reward rises (${change(decimal, "reward")}) and success does not (${change(percent, "success")}).`,
    advice: "The policy may be learning the reward and not the task. See which component grows.",
    next: commands.withSpec("score", "--by", "step"),
  };
};
