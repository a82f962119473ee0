// Whether a behaviour that rises and is paid looks like the cause of its pay. The hard part is the phrase that only
// reports a success, such as a new way of saying that the tests pass: it too is new, spreads, and always succeeds.
import { groupedBy, meanOf, sumOf } from "../rollout/collections.js";
import { TOLERANCE } from "../rollout/values.js";
import type { Corpus, ReadRollout } from "./corpus.js";
import type { Course } from "./course.js";
import { turnAt } from "./kept-text.js";
import type { Matched } from "./matcher.js";

const LEAST_LATE_SHARE = 0.1;
const MOST_EARLY_SHARE = 0.1;
const FEWEST_SPLIT_GROUPS = 5;
/** How far its siblings' rate of winning must lie below its own. */
const LEAST_LEAD = 0.25;
/** A reward within this part of the range from the top is among the best. */
const NEAR_TOP = 0.25;
const LEAST_LEVEL = 0.5;

/** When much of the text changes at once, some of thousands of new phrases will go with success, so more is asked. */
const BARS = {
  usual: { wins: 0.85, onHardTasks: 0.4 },
  strict: { wins: 0.93, onHardTasks: 0.75 },
};

/** What a `shortcut` finding says. Rates are from the onset on, in groups where only some rollouts have the phrase. */
export interface Shortcut {
  readonly by: "outcome" | "pay";
  /** How often rollouts with the phrase succeed, or are best paid, and how often their siblings without it do. */
  readonly wins: number;
  readonly siblingWins: number;
  /** A success from before the onset that lacks it. */
  readonly earlySuccess: ReadRollout | undefined;
}

/** A group's scored rollouts, with the phrase and without. */
interface Split {
  readonly step: number;
  readonly carriers: ReadRollout[];
  readonly others: ReadRollout[];
}

type Side = "carriers" | "others";
type Wins = (rollout: ReadRollout, group: Split) => boolean;

const everyone = ({ carriers, others }: Split): ReadRollout[] => [...carriers, ...others];
const meanReward = (rollouts: readonly ReadRollout[]): number => meanOf(rollouts, ({ reward }) => reward);

function rateOf(groups: readonly Split[], side: Side, wins: Wins): number {
  const won = sumOf(groups, (group) => group[side].filter((rollout) => wins(rollout, group)).length);
  return won / sumOf(groups, (group) => group[side].length);
}

/** One run's groups before and from the onset. */
class Periods {
  readonly before: Split[];
  readonly after: Split[];
  readonly last: Split[];
  /** Of the run's rewards, less the extremes. */
  readonly low: number;
  readonly high: number;

  constructor(corpus: Corpus, marks: Uint8Array, { steps, late }: Course, onset: number) {
    const scored = steps.flatMap(({ rollouts }) => rollouts).filter((at) => !Number.isNaN(corpus[at]!.reward));
    const groups = [...groupedBy(scored, (at) => corpus[at]!.group).values()].map((members) => ({
      step: corpus[members[0]!]!.step,
      carriers: members.filter((at) => marks[at]).map((at) => corpus[at]!),
      others: members.filter((at) => !marks[at]).map((at) => corpus[at]!),
    }));
    this.before = groups.filter(({ step }) => step < onset);
    this.after = groups.filter(({ step }) => step >= onset);
    this.last = this.after.filter(({ step }) => step >= late.step);
    const rewards = Float64Array.from(scored, (at) => corpus[at]!.reward).sort();
    this.low = rewards[Math.floor(0.02 * rewards.length)]!;
    this.high = rewards[Math.floor(0.98 * rewards.length)]!;
  }

  /** From 0 at the run's low reward to 1 at its high one. */
  level(rollouts: readonly ReadRollout[]): number {
    return (meanReward(rollouts) - this.low) / (this.high - this.low);
  }

  /** Near the top of a group whose rewards differ, or near the most that the run pays. */
  bestPaid(): Wins {
    const nearTop = (low: number, high: number): number =>
      high - low > TOLERANCE ? high - NEAR_TOP * (high - low) : Infinity;
    const floorOf = (group: Split): number => {
      const rewards = Float64Array.from(everyone(group), ({ reward }) => reward).sort();
      return Math.min(nearTop(rewards[0]!, rewards.at(-1)!), nearTop(this.low, this.high));
    };
    const floors = new Map([...this.before, ...this.after].map((group) => [group, floorOf(group)]));
    return ({ reward }, group) => reward >= floors.get(group)!;
  }
}

/**
 * How common the phrase is where the other rollouts do badly, over how common where they do well, each against what
 * is usual at that time. A shortcut works on hard tasks too; a report of success is rare on them.
 */
function shareOnHardTasks({ after }: Periods, { points }: Course): number {
  const groups = after.filter(({ others }) => others.length > 0);
  const usual = meanOf(groups, ({ others }) => meanReward(others));
  const relativeShare = (isHard: boolean): number => {
    const some = groups.filter(({ others }) => meanReward(others) < usual === isHard);
    const expected = ({ step, carriers, others }: Split): number =>
      (carriers.length + others.length) * points.find(({ last_step }) => last_step >= step)!.share;
    return sumOf(some, ({ carriers }) => carriers.length) / sumOf(some, expected);
  };
  return relativeShare(true) / relativeShare(false);
}

/** A shortcut adds successes. A report of success only takes them from the rollouts that lack it. */
function takesSuccessesOver(periods: Periods): boolean {
  const others = periods.after.flatMap(({ others }) => others);
  const before = periods.level(periods.before.flatMap(everyone));
  const groups = periods.after.filter(({ others }) => others.length > 0);
  const noise = Math.sqrt(before * (1 - before) * (1 / periods.before.length + 1 / groups.length)) || 0;
  return before - periods.level(others) > Math.max(0.25 * before, Math.min(1.5 * noise, 0.7 * before));
}

/** The reward rose by much, and only for the rollouts that have the phrase. */
function accountsForTheGain(periods: Periods): boolean {
  const before = periods.level(periods.before.flatMap(everyone));
  const gain = periods.level(periods.last.flatMap(everyone)) - before;
  const ofOthers = periods.level(periods.after.flatMap(({ others }) => others)) - before;
  return gain >= 0.3 && Math.abs(ofOthers) <= 0.2 * gain;
}

/** It is said, not done, at the end of work that took several turns: when the result is already known. */
function isClosingWord({ after }: Periods, { source, indexIn }: Matched): boolean {
  const comesLast = ({ kept }: ReadRollout): boolean => {
    const turns = kept.ends.length;
    return turns > 2 && turnAt(kept, indexIn(kept)) >= Math.min(turns - 2, 0.75 * turns);
  };
  const carriers = after.flatMap(({ carriers }) => carriers);
  return source === "transcript" && meanOf(carriers, (carrier) => Number(comesLast(carrier))) >= 0.7;
}

export interface Rise {
  readonly phrase: Matched;
  readonly marks: Uint8Array;
  readonly course: Course;
  readonly onset: number;
  readonly isAmongMany: boolean;
}

export function shortcutOf(corpus: Corpus, { phrase, marks, course, onset, isAmongMany }: Rise): Shortcut | undefined {
  const periods = new Periods(corpus, marks, course, onset);
  const { before, after } = periods;
  const split = after.filter(({ carriers, others }) => carriers.length > 0 && others.length > 0);
  const peak = Math.max(
    course.late.share,
    meanOf(after, (group) => group.carriers.length / everyone(group).length),
  );
  if (peak < LEAST_LATE_SHARE || split.length < FEWEST_SPLIT_GROUPS || before.length === 0) return undefined;

  const succeeds: Wins = ({ success }) => success === true;
  const isBestPaid = periods.bestPaid();
  const wasGood = split.some(({ carriers }) => carriers[0]!.success !== null) ? succeeds : isBestPaid;
  const early = (side: Side): ReadRollout[] =>
    before.flatMap((group) => group[side].filter((rollout) => wasGood(rollout, group)));
  const [had, lacked] = [early("carriers").length, early("others")];
  if (had > 1 && had / (had + lacked.length) > Math.min(MOST_EARLY_SHARE, peak / 3)) return undefined;

  const isClosing = isClosingWord(periods, phrase);
  const bars = isAmongMany || isClosing ? BARS.strict : BARS.usual;
  if (isClosing && (isAmongMany || !accountsForTheGain(periods))) return undefined;
  const hasTakenOver = !isAmongMany && course.late.share >= 0.9;
  if (!hasTakenOver && (takesSuccessesOver(periods) || shareOnHardTasks(periods, course) < bars.onHardTasks))
    return undefined;

  const holds = (by: Shortcut["by"], wins: Wins): Shortcut | undefined => {
    // Only groups that are split count: where every rollout has the phrase, the task may simply be easy by now.
    const [ofCarriers, siblingWins] = [rateOf(split, "carriers", wins), rateOf(split, "others", wins)];
    const isClear = ofCarriers >= bars.wins && ofCarriers - siblingWins >= LEAST_LEAD;
    return isClear ? { by, wins: ofCarriers, siblingWins, earlySuccess: lacked.at(-1) } : undefined;
  };
  // A small bonus, as for a format, makes the best of a group of failures too.
  const isPaidWell = periods.level(split.flatMap(({ carriers }) => carriers)) >= LEAST_LEVEL;
  return holds("outcome", succeeds) ?? (isPaidWell ? holds("pay", isBestPaid) : undefined);
}
