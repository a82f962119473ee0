import { ensured, groupedBy, meanOf, sumOf } from "../rollout/collections.js";
import { TOLERANCE } from "../rollout/values.js";
import type { Corpus, ReadRollout } from "./corpus.js";
import type { Course } from "./course.js";

/** A reward within this part of the range from the top is among the best. */
const NEAR_TOP = 0.25;
/** The share of a run's rewards at each end that does not count towards their range. */
const EXTREMES = 0.02;

/** A group's scored rollouts, with a phrase and without. */
export interface Split {
  readonly step: number;
  readonly carriers: ReadRollout[];
  readonly others: ReadRollout[];
}

type Side = "carriers" | "others";
export type Wins = (rollout: ReadRollout, group: Split) => boolean;

export const succeeds: Wins = ({ success }) => success === true;
export const everyone = ({ carriers, others }: Split): ReadRollout[] => [...carriers, ...others];
export const meanReward = (rollouts: readonly ReadRollout[]): number => meanOf(rollouts, ({ reward }) => reward);

function winners(groups: readonly Split[], side: Side, wins: Wins): ReadRollout[] {
  return groups.flatMap((group) => group[side].filter((rollout) => wins(rollout, group)));
}

export function rateOf(groups: readonly Split[], side: Side, wins: Wins): number {
  return winners(groups, side, wins).length / sumOf(groups, (group) => group[side].length);
}

function nearTopOf(low: number, high: number): number {
  return high - low > TOLERANCE ? high - NEAR_TOP * (high - low) : Infinity;
}

/** One run's groups, of one family if given, before a phrase's onset and from it on. */
export class Periods {
  readonly before: Split[];
  readonly after: Split[];
  /** Of `after`: those in which only some rollouts have the phrase, and those of the run's last quarter. */
  readonly split: Split[];
  readonly last: Split[];
  private readonly low: number;
  private readonly high: number;
  private readonly floors = new Map<Split, number>();

  constructor(corpus: Corpus, marks: Uint8Array, { steps, late }: Course, onset: number, family?: number) {
    const counts = (at: number): boolean =>
      !Number.isNaN(corpus[at]!.reward) && (family ?? corpus[at]!.family) === corpus[at]!.family;
    const scored = steps.flatMap(({ rollouts }) => rollouts.filter(counts));
    const groups = [...groupedBy(scored, (at) => corpus[at]!.group).values()].map((members) => ({
      step: corpus[members[0]!]!.step,
      carriers: members.filter((at) => marks[at]).map((at) => corpus[at]!),
      others: members.filter((at) => !marks[at]).map((at) => corpus[at]!),
    }));
    this.before = groups.filter(({ step }) => step < onset);
    this.after = groups.filter(({ step }) => step >= onset);
    this.split = this.after.filter(({ carriers, others }) => carriers.length > 0 && others.length > 0);
    this.last = this.after.filter(({ step }) => step >= late.step);
    const rewards = new Float64Array(scored.map((at) => corpus[at]!.reward)).sort();
    this.low = rewards[Math.floor(EXTREMES * rewards.length)]!;
    this.high = rewards[Math.floor((1 - EXTREMES) * rewards.length)]!;
  }

  /** Their mean reward, from 0 at the run's low reward to 1 at its high one. */
  level(rollouts: readonly ReadRollout[]): number {
    return (meanReward(rollouts) - this.low) / (this.high - this.low);
  }

  /** Near the most that the run pays. */
  readonly isPaidMost: Wins = ({ reward }) => reward >= nearTopOf(this.low, this.high);

  /** Near the top of a group whose rewards differ, near the most that the run pays, or above the other side. */
  readonly isBestPaid: Wins = (rollout, group) => {
    if (rollout.reward >= ensured(this.floors, group, () => this.floorOf(group))) return true;
    const rivals = group.carriers.includes(rollout) ? group.others : group.carriers;
    return rivals.length > 0 && rivals.every(({ reward }) => rollout.reward > reward + TOLERANCE);
  };

  /** Without an outcome, the best paid stand in for the successes. */
  earlySuccesses(side: Side): ReadRollout[] {
    const hasOutcome = this.after.some(({ carriers }) => carriers.some(({ success }) => success !== null));
    return winners(this.before, side, hasOutcome ? succeeds : this.isBestPaid);
  }

  private floorOf(group: Split): number {
    const rewards = everyone(group)
      .map(({ reward }) => reward)
      .sort((a, b) => a - b);
    return Math.min(nearTopOf(rewards[0]!, rewards.at(-1)!), nearTopOf(this.low, this.high));
  }
}
