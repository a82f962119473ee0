import { sumOf } from "../../rollout/collections.js";
import { TOLERANCE } from "../../rollout/values.js";
import { culpritOf, type Fault, falls, periodsOf, rise, type Shift, shiftOf, stepsIn, termRises } from "./fault.js";
import { findChange, levelStepsOf } from "./scan.js";
import { Series, type Window } from "./series.js";
import { stepsByTerm, type Timeline, type ValueTotals } from "./timeline.js";

/** A far fall covers this share of the way to what poor rollouts got. */
const FAR = 1 / 3;
/** And this share of the way to the lowest reward of all, since a nearly constant reward has no poor rollouts. */
const VISIBLE = 0.15;
const LASTING_STEPS = 4;

export interface Collapse extends Fault {
  readonly reward: Shift;
}

const median = (values: readonly number[]): number => Float64Array.from(values).sort()[values.length >>> 1]!;

const leastOf = (values: readonly ValueTotals[]): number =>
  values.reduce((lowest, { least }) => Math.min(lowest, least), Infinity);

/** What the worst of a group gets on average. Where groups are flat, the worst of a usual step stands in. */
function poorReward(steps: Timeline): number {
  const ofGroups = sumOf(steps, (step) => step.worstOfGroup.sum) / sumOf(steps, (step) => step.worstOfGroup.groups);
  return Number.isNaN(ofGroups) ? median(steps.map((step) => step.reward.least)) : ofGroups;
}

/** What the term that varies most pays above its floor. Infinite if it is seldom there, as then it has no real floor. */
function mainTermPay(steps: Timeline): number {
  const terms = stepsByTerm(steps).map(([name, having]) => {
    const values = having.map((step) => step.terms.get(name)!);
    return { values, spread: median(values.map(({ mean }) => mean.squares - mean.sum ** 2 / mean.groups)) };
  });
  const main = terms.sort((a, b) => b.spread - a.spread)[0];
  if (!main || main.spread <= TOLERANCE) return Infinity;
  const floor = leastOf(main.values);
  const atFloor = sumOf(main.values, (term) => (term.least - floor <= TOLERANCE ? term.rolloutsAtLeast : 0));
  const rollouts = sumOf(steps, (step) => step.reward.rollouts);
  return atFloor < rollouts / 10 ? Infinity : sumOf(main.values, (term) => term.sum - floor * term.rollouts) / rollouts;
}

/** The least fall from the `level` of the steps `before` that is far. It uses only differences between rewards. */
function farFall(level: number, before: Timeline, run: Timeline, successFalls: boolean): number {
  const lowest = leastOf(run.map((step) => step.reward));
  const ofWhole = Math.max(FAR * (level - poorReward(before)), VISIBLE * (level - lowest));
  // A format term or a rare penalty stretches the whole, so it is enough to lose what the task itself paid.
  const ofFailures = sumOf(before, (step) => step.reward.sumOfFailures) / sumOf(before, (step) => step.failures);
  const ofSuccess = successFalls && level > ofFailures ? FAR * (level - ofFailures) : Infinity;
  return Math.min(ofWhole, ofSuccess, mainTermPay(before) / 2);
}

export function findCollapse(timeline: Timeline): Collapse | undefined {
  const series = new Series(timeline, (step) => step.reward.mean);
  const reachesEnd = (window: Window): boolean => window.to === series.length;
  const change = findChange(series, {
    direction: -1,
    lasting: LASTING_STEPS,
    // A grader can die in the first steps, and leave little to compare with.
    leading: Math.min(2, levelStepsOf(series)),
    matters: (_before, after) => reachesEnd(after),
  });
  if (!change) return undefined;
  const periods = periodsOf(series, change);
  const success = shiftOf(new Series(timeline, (step) => step.success), periods);
  // Where nothing fails, the rewards give no scale, and a cost that creeps up would look like a far fall.
  if (success.after === 1) return undefined;
  const far = farFall(change.before.mean, stepsIn(timeline, periods.before), timeline, falls(success));
  const isFar = (window: Window): boolean => change.before.mean - window.mean >= far;
  if (!isFar(change.after)) return undefined;
  const recovery = findChange(series, {
    direction: 1,
    from: change.start,
    matters: (_low, late) => reachesEnd(late) && !isFar(late),
  });
  if (recovery) return undefined;
  const reward = shiftOf(series, periods);
  const component = culpritOf(termRises(timeline, periods), rise(reward));
  return { severity: "error", onset: change.onset, component, periods, reward };
}
