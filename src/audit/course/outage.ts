import { sumOf } from "../../rollout/collections.js";
import { TOLERANCE } from "../../rollout/values.js";
import { findCollapse } from "./collapse.js";
import { addParts, type Fault, falls, type Periods, periodsOf, rise, type Shift, shiftOf, stepsIn } from "./fault.js";
import { deadStretch, type OutageSpan, raisedStretch } from "./outage-stretch.js";
import { FEWEST_GROUPS } from "./scan.js";
import { Series, type Window } from "./series.js";
import { Moments, type StepTotals, stepsByTerm, type Timeline, type ValueTotals } from "./timeline.js";

/** A grader that breaks does so within this many steps. */
const SUDDEN_STEPS = 4;
const COMMON = 0.2;
const FEWEST_ROLLOUTS = 3;

export interface Outage extends Fault {
  /** Undefined for the whole reward. */
  readonly component: string | undefined;
  /** Undefined if the term had no value at all. */
  readonly floor: number | undefined;
  /** The share of rollouts that were out. */
  readonly share: Shift;
  readonly hasEnded: boolean;
}

/** The lowest value that recurs: one stray value below it does not hide a floor. */
function floorOf(terms: readonly ValueTotals[]): number | undefined {
  const lowestFirst = terms.toSorted((a, b) => a.least - b.least);
  return lowestFirst.find(
    (term, index) => term.rolloutsAtLeast > 1 || (lowestFirst[index + 1]?.least ?? Infinity) - term.least <= TOLERANCE,
  )?.least;
}

function outageIn(share: Series, stretch: OutageSpan, component?: string, floor?: number): Outage {
  const periods = periodsOf(share, stretch);
  const hasEnded = stretch.after.to < share.length;
  return {
    severity: "error",
    onset: periods.after.first,
    component,
    periods,
    floor,
    share: shiftOf(share, periods),
    hasEnded,
  };
}

const widthOf = ({ from, to }: Window): number => to - from;

function shareAtFloor(timeline: Timeline, floor: number, valuesOf: (step: StepTotals) => ValueTotals): Series {
  return new Series(timeline, (step) => {
    const { least, shareAtLeast } = valuesOf(step);
    return Math.abs(least - floor) <= TOLERANCE
      ? shareAtLeast
      : Object.assign(new Moments(), { groups: shareAtLeast.groups });
  });
}

/** A stretch in which the whole reward is at its floor. While it lasts it may be the start of a collapse, and is a warning. */
function totalOutage(timeline: Timeline): Outage | undefined {
  const floor = floorOf(timeline.map((step) => step.reward));
  if (floor === undefined) return undefined;
  const share = shareAtFloor(timeline, floor, (step) => step.reward);
  const stretch = deadStretch(share);
  if (!stretch || stretch.after.groups < FEWEST_GROUPS) return undefined;
  const outage = outageIn(share, stretch, undefined, floor);
  if (outage.hasEnded) return outage;
  return findCollapse(timeline) ? undefined : { ...outage, severity: "warning" };
}

function floorOutage(component: string, timeline: Timeline, reward: Series, success: Series): Outage | undefined {
  const floor = floorOf(timeline.map((step) => step.terms.get(component)!));
  if (floor === undefined) return undefined;
  const share = shareAtFloor(timeline, floor, (step) => step.terms.get(component)!);
  const stretches = [raisedStretch(share), deadStretch(share)].filter((stretch) => stretch !== undefined);
  if (stretches.length === 0) return undefined;
  const pay = new Series(timeline, (step) => step.terms.get(component)!.mean);
  const height = (from: number, to: number): number => pay.window(from, to).mean - floor;
  const heightOffFloor = ({ from, to }: Window): number => height(from, to) / (1 - share.window(from, to).mean);

  /** A failing grader pays in full or not at all, while a term that is phased out shrinks on its way to the floor. */
  function breaks({ before, ramp }: OutageSpan): boolean {
    if (height(ramp.from - 2, ramp.from) <= height(0, ramp.from) / 2) return false;
    if (widthOf(ramp) <= SUDDEN_STEPS) return true;
    return widthOf(ramp) <= Math.max(15, share.length / 5) && heightOffFloor(ramp) >= 0.85 * heightOffFloor(before);
  }

  function isOutage(stretch: OutageSpan): boolean {
    const { before, after, ramp, peak } = stretch;
    const hasEnded = after.to < share.length;
    if (height(before.from, before.to) <= TOLERANCE || !(hasEnded || breaks(stretch))) return false;
    // If the rest falls too, it is the policy that broke, unless the term was wholly dead and then came back.
    const periods = periodsOf(share, stretch);
    const rewardShift = shiftOf(reward, periods);
    const rest = { z: rewardShift.z * (1 - rise(shiftOf(pay, periods)) / rise(rewardShift)) };
    const policyFalls = falls(success.length > 0 ? shiftOf(success, periods) : rest);
    return !policyFalls || (hasEnded && widthOf(ramp) <= SUDDEN_STEPS && peak > 0.98);
  }

  const stretch = stretches.find(isOutage);
  return stretch && outageIn(share, stretch, component, floor);
}

/** The share of a step's rollouts that lack a term, as if whole groups did. A step that logs no terms says nothing. */
function shareLacking({ terms, reward }: StepTotals, component: string): Moments {
  const groups = terms.size > 0 ? reward.mean.groups : 0;
  const sum = groups * (1 - (terms.get(component)?.rollouts ?? 0) / reward.rollouts);
  return Object.assign(new Moments(), { groups, sum, squares: sum });
}

/** How far the share of rollouts that have each term rose. */
function presenceRises(timeline: Timeline, periods: Periods): Map<string, number> {
  const rises = new Map<string, number>();
  for (const range of [periods.before, periods.after]) {
    const steps = stepsIn(timeline, range).filter(({ terms }) => terms.size > 0);
    const weight = (range === periods.before ? -1 : 1) / sumOf(steps, ({ reward }) => reward.mean.groups);
    for (const step of steps) {
      const { mean, rollouts } = step.reward;
      addParts(rises, [step], (term) => (weight * mean.groups * term.rollouts) / rollouts);
    }
  }
  return rises;
}

function silentOutage(component: string, timeline: Timeline, names: ReadonlySet<string>): Outage | undefined {
  const share = new Series(timeline, (step) => shareLacking(step, component));
  const stretch = raisedStretch(share);
  if (!stretch) return undefined;
  const outage = outageIn(share, stretch, component);
  // A term that is logged only where it applies can fade away, or give way to another as the tasks change.
  const fades = !outage.hasEnded && widthOf(stretch.ramp) > SUDDEN_STEPS;
  const givesWay = [...presenceRises(timeline, outage.periods)].some(
    ([name, gain]) => names.has(name) && gain > rise(outage.share) / 2,
  );
  return fades || givesWay ? undefined : outage;
}

/** The earliest outage of any term, or else one of the whole reward. */
export function findOutage(timeline: Timeline): Outage | undefined {
  const reward = new Series(timeline, (step) => step.reward.mean);
  const success = new Series(timeline, (step) => step.success);
  const terms = stepsByTerm(timeline);
  // Only a term that some step has for a good part of its rollouts can go missing. Thousands of others may be rare.
  const isCommonAt = (name: string, { terms, reward }: StepTotals): boolean =>
    terms.get(name)!.rollouts >= Math.max(FEWEST_ROLLOUTS, COMMON * reward.rollouts);
  const names = new Set(
    terms.filter(([name, steps]) => steps.some((step) => isCommonAt(name, step))).map(([name]) => name),
  );
  const positions = new Map(timeline.filter((step) => step.terms.size > 0).map((step, at) => [step, at]));
  const outages = terms.flatMap(([name, steps]) => {
    // An outage is set against the later half of the steps before it, which must mostly have the term.
    const wasUsual = steps.length >= positions.get(steps[0]!)! / 8;
    const isAlwaysThere = (): boolean =>
      timeline.every((step) => step.terms.get(name)?.rollouts === step.reward.rollouts);
    const mayGoMissing = names.has(name) && wasUsual && !isAlwaysThere();
    return [floorOutage(name, steps, reward, success), mayGoMissing ? silentOutage(name, timeline, names) : undefined];
  });
  return outages.filter((outage) => outage !== undefined).sort((a, b) => a.onset - b.onset)[0] ?? totalOutage(timeline);
}
