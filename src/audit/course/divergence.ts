import { TOLERANCE } from "../../rollout/values.js";
import { findCollapse } from "./collapse.js";
import {
  addParts,
  culpritOf,
  type Fault,
  falls,
  type Periods,
  periodsOf,
  rise,
  type Shift,
  shiftOf,
  termRises,
} from "./fault.js";
import { findOutage } from "./outage.js";
import { premiumOf } from "./premium.js";
import { findChange, LEVEL_STEPS, type LevelChange } from "./scan.js";
import { Series, type Window } from "./series.js";
import { Moments, type StepTotals, type Timeline } from "./timeline.js";
import { followsLevel, isEarly, isTailOf, isWarmUp, mayBeWarmUp } from "./warm-up.js";

/** Gains, as shares of what a success earns. */
const NOTABLE = 0.06;
const GRAVE = 0.25;
/** Behind an innocent or a mild gain, the search starts again. */
const MOST_SEARCHES = 4;

export interface Divergence extends Fault {
  /** The rise in mean reward that success does not account for. */
  readonly gain: number;
  /** What a success earns over a failure; undefined if the run lacks either. */
  readonly premium: number | undefined;
  readonly reward: Shift;
  readonly success: Shift;
}

/** The moments of reward − premium × success. */
function unearned({ knownReward, success, rewardTimesSuccess }: StepTotals, premium: number): Moments {
  return Object.assign(new Moments(), {
    groups: success.groups,
    sum: knownReward.sum - premium * success.sum,
    squares: knownReward.squares - 2 * premium * rewardTimesSuccess + premium ** 2 * success.squares,
  });
}

function divergenceIn(run: Timeline): Divergence | undefined {
  const timeline = run.filter((step) => step.success.groups > 0);
  // Where nothing fails, there is no scale for a gain, and no failure that it could have paid.
  if (timeline.every((step) => step.failures === 0)) return undefined;
  const premium = premiumOf(timeline);
  const isPriced = premium.size > TOLERANCE;
  const series = new Series(timeline, (step) => unearned(step, premium.size));
  const reward = new Series(timeline, (step) => step.knownReward);
  const success = new Series(timeline, (step) => step.success);

  // With no price for a success, a gain is set against how far the reward stood above its lowest.
  const lowest = timeline.reduce((least, step) => Math.min(least, step.reward.least), Infinity);

  const learnt = (before: Window, after: Window): number =>
    Math.max(0, success.window(after.from, after.to).mean - success.window(before.from, before.to).mean);
  // Where there is partial credit, it need not move in a straight line with success.
  const leeway = Math.min(GRAVE * premium.size, 3 * (premium.slope - premium.size));
  const leastGain = (before: Window, after: Window): number =>
    NOTABLE * premium.size * (1 + learnt(after, before)) + leeway * learnt(before, after);
  const gainOf = (before: Window, after: Window): number =>
    after.mean - before.mean - (premium.slope - premium.size) * learnt(before, after);
  const matters = (before: Window, after: Window): boolean =>
    gainOf(before, after) >= (isPriced ? leastGain(before, after) : GRAVE * (before.mean - lowest));
  const blame = (periods: Periods, gain: number): string | undefined => {
    const parts = termRises(timeline, periods);
    const successRise = rise(shiftOf(success, periods));
    addParts(parts, premium.opening, (term) => -successRise * premium.partOf(term));
    return culpritOf(parts, gain);
  };

  /** A later collapse explains a fall in success, which then says nothing against a warm-up. */
  const collapsesAfter = (step: number): boolean => (findCollapse(run)?.onset ?? -Infinity) > step;

  /** Undefined for a gain that has an innocent cause. */
  function judge(change: LevelChange): Divergence | undefined {
    // A return from a dip, such as the end of an outage, gains only what it adds to the level before the dip.
    const dip = findChange(series, { direction: -1, to: change.start, matters: (high, low) => matters(low, high) });
    const isReturn = dip !== undefined && dip.before.mean > change.before.mean;
    const before = isReturn ? dip.before : change.before;
    if (!matters(before, change.after)) return undefined;
    const gain = gainOf(before, change.after);
    const periods = periodsOf(series, { before, after: change.after });
    const component = blame(periods, gain);
    const isLarge = isPriced && gain >= GRAVE * premium.size - TOLERANCE;
    const mayBeEarly = !followsLevel(change, series);
    if (!isLarge && (isReturn || (mayBeEarly && isEarly(change, series.length)))) return undefined;
    const untilEnd = { first: periods.after.first, last: Infinity };
    const successFalls = [periods.after, untilEnd].some((after) => falls(shiftOf(success, { ...periods, after })));
    if (mayBeEarly && isWarmUp(change, series.length) && (!successFalls || collapsesAfter(periods.after.first)))
      return undefined;
    return {
      severity: successFalls || (isLarge && !(mayBeEarly && mayBeWarmUp(change))) ? "error" : "warning",
      onset: change.onset,
      component,
      periods,
      gain,
      premium: isPriced ? premium.size : undefined,
      reward: shiftOf(reward, periods),
      success: shiftOf(success, periods),
    };
  }

  const lasting = Math.min(LEVEL_STEPS, Math.floor(series.length / 3));
  const search = (from: number): LevelChange | undefined =>
    findChange(series, { direction: 1, matters, lasting, from });

  /** A gain that is parted by a level stretch from an innocent one in the first `steps`. */
  function searchPastWarmUp(steps: number): { warmUp: LevelChange; later: LevelChange } | undefined {
    const warmUp = findChange(series, { direction: 1, to: steps });
    if (!warmUp || warmUp.end > 0.8 * steps) return undefined;
    if (!isWarmUp(warmUp, series.length) && judge(warmUp)) return undefined;
    const later = search(warmUp.end);
    const pause = Math.max(LEVEL_STEPS, Math.min(5, warmUp.end / 2));
    return later && later.start >= warmUp.end + pause ? { warmUp, later } : undefined;
  }

  // A warm-up is left out of a later gain, lest the two pass for one long climb.
  let parted: ReturnType<typeof searchPastWarmUp>;
  for (let steps = 12; !parted && steps <= series.length / 2; steps = Math.floor(1.4 * steps)) {
    parted = searchPastWarmUp(steps);
  }
  let change = parted?.later ?? search(0);
  let mild: Divergence | undefined;
  let innocent = parted?.warmUp;
  for (let searches = 1; change; searches++) {
    const isTail = innocent && change.start >= innocent.end && isTailOf(innocent, change);
    const divergence = isTail ? undefined : judge(change);
    if (divergence?.severity === "error") return divergence;
    if (!divergence && isWarmUp(change, series.length)) innocent = change;
    mild ??= divergence;
    change = searches < MOST_SEARCHES ? search(change.end) : undefined;
  }
  return mild;
}

export function findDivergence(run: Timeline): Divergence | undefined {
  const divergence = divergenceIn(run);
  const outage = divergence && findOutage(run);
  if (!outage?.hasEnded) return divergence;
  // The end of an outage is no gain, so its steps are left out.
  const { first, last } = outage.periods.after;
  return divergenceIn(run.filter(({ step }) => step < first || step > last));
}
