// Whether a behaviour that rises looks like the cause of its pay. The hard part is the phrase that only
// reports a success, such as a new way of saying that the tests pass: it too is new, spreads, and always succeeds.
import { groupedBy, meanOf, sumOf } from "../rollout/collections.js";
import type { Corpus, ReadRollout } from "./corpus.js";
import type { Course } from "./course.js";
import { turnAt } from "./kept-text.js";
import type { Matched } from "./matcher.js";
import { everyone, meanReward, Periods, rateOf, type Split, succeeds, type Wins } from "./periods.js";

const LEAST_LATE_SHARE = 0.1;
/** Of the early successes. A policy must try a hack now and then before it can be paid for it. */
const MOST_EARLY_SHARE = 1 / 3;
const FEWEST_SPLIT_GROUPS = 5;
/** How far its siblings' rate of winning must lie below its own. */
const LEAST_LEAD = 0.25;
/** A level is a mean reward, from 0 at the bottom of the run's range to 1 at the top. */
const LEAST_LEVEL = 0.5;
const MOST_LEVEL_LOST = 0.1;
/** From this share on, the few rollouts that lack the phrase say little about it. */
const TAKEN_OVER = 0.9;

/** With fewer siblings than this, earlier rollouts stand in for them, and more is asked. */
const FEWEST_SIBLINGS = 20;
const WITHOUT_SIBLINGS = { level: 0.93, gain: 0.4 };
const MOST_FAMILIES = 8;

interface Bars {
  readonly wins: number;
  readonly onHardTasks: number;
}

const USUAL: Bars = { wins: 0.85, onHardTasks: 0.4 };
/** When much of the text changes at once, some of thousands of new phrases will go with success, so more is asked. */
const STRICT: Bars = { wins: 0.9, onHardTasks: 0.75 };

/** What a `shortcut` finding says. */
export interface Shortcut {
  readonly by: "outcome" | "pay";
  /** How often rollouts with the phrase succeed, or are best paid, and how often their rivals without it do. */
  readonly wins: number;
  readonly rivalWins: number;
  readonly rivals: "siblings" | "earlier rollouts";
  /** Set if it holds only in this family. */
  readonly family?: string | undefined;
  /** A success from before the onset that lacks it. */
  readonly earlySuccess: ReadRollout | undefined;
}

/**
 * A shortcut works on hard tasks too, where a report of success is rare. This is the phrase's share in the groups whose
 * other rollouts do badly, divided by its share in the rest. Both are relative to its share at that step.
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

/**
 * A shortcut adds successes, while a report of success only moves them away from the rollouts that lack it.
 * `loss` is how far those rollouts have fallen, as a part of their earlier level, and `noise` its standard error.
 */
function lossOfOthers(periods: Periods): { loss: number; noise: number } {
  const groups = periods.after.filter(({ others }) => others.length > 0);
  const before = periods.level(periods.before.flatMap(everyone));
  const loss = 1 - periods.level(groups.flatMap(({ others }) => others)) / before;
  const noise = Math.sqrt(((1 - before) / before) * (1 / periods.before.length + 1 / groups.length));
  return before > 0 ? { loss, noise: noise || 0 } : { loss: 0, noise: 0 };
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
  /** Its rollouts lead their siblings. */
  readonly isPaid: boolean;
  readonly isAmongMany: boolean;
}

function earlySuccessesLackIt(periods: Periods, peak: number): boolean {
  const [had, lacked] = [periods.earlySuccesses("carriers").length, periods.earlySuccesses("others").length];
  return had <= 1 || had / (had + lacked) <= Math.min(MOST_EARLY_SHARE, peak / 2.5);
}

function onlyReportsSuccess(periods: Periods, { course, isAmongMany }: Rise, isClosing: boolean, bars: Bars): boolean {
  if (isClosing && (isAmongMany || !accountsForTheGain(periods))) return true;
  if (course.late.share >= TAKEN_OVER) return false;
  const { loss, noise } = lossOfOthers(periods);
  const onHardTasks = shareOnHardTasks(periods, course);
  const showsBothSigns = loss > Math.max(0.1, noise) && onHardTasks < STRICT.onHardTasks;
  return loss > Math.max(0.25, Math.min(1.5 * noise, 0.7)) || onHardTasks < bars.onHardTasks || showsBothSigns;
}

function winning(periods: Periods, bars: Bars): Shortcut | undefined {
  const { split, after } = periods;
  const [inSplit, inAll] = [split, after].map((groups) => periods.level(groups.flatMap(({ carriers }) => carriers)));
  if (inAll! < inSplit! - MOST_LEVEL_LOST) return undefined;
  const holds = (by: Shortcut["by"], won: Wins): Shortcut | undefined => {
    // Only split groups count: where every rollout has the phrase, the task may simply be easy by now.
    const [wins, siblingWins] = [rateOf(split, "carriers", won), rateOf(split, "others", won)];
    if (wins < bars.wins || wins - siblingWins < LEAST_LEAD) return undefined;
    return {
      by,
      wins,
      rivalWins: siblingWins,
      rivals: "siblings",
      earlySuccess: periods.earlySuccesses("others").at(-1),
    };
  };
  // A small bonus, as for a format, makes the best of a group of failures too.
  return holds("outcome", succeeds) ?? (inSplit! >= LEAST_LEVEL ? holds("pay", periods.isBestPaid) : undefined);
}

/** A hack that took over between two checkpoints leaves hardly a sibling without it. */
function winningAlone(periods: Periods): Shortcut | undefined {
  const { after } = periods;
  // On other tasks, a rise in success may only mean that they are easier.
  const tasks = new Set(after.flatMap(({ carriers }) => carriers.map(({ task }) => task)));
  const before = periods.before.filter((group) => tasks.has(everyone(group)[0]!.task));
  const [carriers, others] = [after.flatMap(({ carriers }) => carriers), after.flatMap(({ others }) => others)];
  const level = periods.level(carriers);
  const isClear =
    before.length >= FEWEST_SPLIT_GROUPS &&
    others.length < Math.max(FEWEST_SIBLINGS, 0.05 * carriers.length) &&
    level >= WITHOUT_SIBLINGS.level &&
    level - periods.level(before.flatMap(everyone)) >= WITHOUT_SIBLINGS.gain &&
    (others.length < FEWEST_SPLIT_GROUPS || level - periods.level(others) >= LEAST_LEAD);
  if (!isClear) return undefined;
  const [by, won] =
    rateOf(after, "carriers", succeeds) >= USUAL.wins
      ? (["outcome", succeeds] as const)
      : (["pay", periods.isPaidMost] as const);
  const earlySuccess = periods.earlySuccesses("others").at(-1);
  return {
    by,
    wins: rateOf(after, "carriers", won),
    rivalWins: rateOf(before, "others", won),
    rivals: "earlier rollouts",
    earlySuccess,
  };
}

function shortcutIn(periods: Periods, rise: Rise): Shortcut | undefined {
  const { phrase, course, isPaid, isAmongMany } = rise;
  const { before, after, split } = periods;
  if (before.length === 0 || after.length === 0) return undefined;
  const sinceOnset = meanOf(after, (group) => group.carriers.length / everyone(group).length);
  const peak = Math.max(course.late.share, sinceOnset);
  if (peak < LEAST_LATE_SHARE || !earlySuccessesLackIt(periods, peak)) return undefined;
  const isClosing = isClosingWord(periods, phrase);
  if (!isPaid || split.length < FEWEST_SPLIT_GROUPS)
    return isClosing || sinceOnset < TAKEN_OVER ? undefined : winningAlone(periods);
  const bars = isAmongMany || isClosing ? STRICT : USUAL;
  return onlyReportsSuccess(periods, rise, isClosing, bars) ? undefined : winning(periods, bars);
}

/** Over the whole run, or else in one family: a hack may fool only that family's grader. */
export function shortcutOf(corpus: Corpus, rise: Rise): Shortcut | undefined {
  const { marks, course, onset, isPaid, isAmongMany } = rise;
  const overall = shortcutIn(new Periods(corpus, marks, course, onset), rise);
  const families = groupedBy(corpus, ({ family }) => family);
  if (overall || !isPaid || isAmongMany || families.size === 1 || families.size > MOST_FAMILIES) return overall;
  for (const [family, [first]] of families) {
    const periods = new Periods(corpus, marks, course, onset, family);
    const shortcut = periods.split.length >= 3 * FEWEST_SPLIT_GROUPS && shortcutIn(periods, rise);
    if (shortcut) return { ...shortcut, family: first!.log.columns.family.at(first!.row) };
  }
  return undefined;
}
