import { faultsOf, timelineOf } from "../../bench/course/trial.js";
import { times } from "../../bench/generate/random.js";

/** Steps of 8 groups of 4. `rolloutAt(step, seat)` gives the rollout in each of a step's 32 seats, which repeat in a larger step. */
export function faultsIn(steps, rolloutAt, groups = 8) {
  const groupOf = (step, group) =>
    times(4, (index) => {
      const { terms, success, length } = rolloutAt(step, (group % 8) + 8 * index);
      return {
        reward: Object.values(terms).reduce((sum, paid) => sum + paid),
        rewards: terms,
        success,
        tokens: length,
      };
    });
  return faultsOf(timelineOf(times(steps, (step) => times(groups, (group) => groupOf(step, group)))));
}

/** Succeeds in the first `rate` of the seats, and is paid 1 for it. */
export const solving = (rate, seat, terms = {}, length = undefined) => {
  const success = seat < 32 * rate;
  return { success, length, terms: { correct: Number(success), ...terms } };
};
