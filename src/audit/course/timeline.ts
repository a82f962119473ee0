import { compareText, TOLERANCE } from "../../rollout/values.js";

/** Sums over groups, each of which gives one value: its mean. */
export class Moments {
  groups = 0;
  sum = 0;
  squares = 0;

  add(value: number): void {
    this.groups++;
    this.sum += value;
    this.squares += value * value;
  }
}

/** One number of the rollouts of one step: their reward, their length or what a term paid them. */
export class ValueTotals {
  readonly mean = new Moments();
  rollouts = 0;
  sum = 0;
  sumOfSuccesses = 0;
  sumOfFailures = 0;
  least = Infinity;
  rolloutsAtLeast = 0;
  /** Each group's share of rollouts at `least`. */
  readonly shareAtLeast = new Moments();
  /** These three are of the group that is being added. */
  private groupSize = 0;
  private groupSum = 0;
  private groupAtLeast = 0;

  get isOpen(): boolean {
    return this.groupSize > 0;
  }

  add(value: number, success: boolean | null): void {
    this.groupSize++;
    this.groupSum += value;
    this.sumOfSuccesses += value * Number(success === true);
    this.sumOfFailures += value * Number(success === false);
    if (value < this.least - TOLERANCE) {
      this.least = value;
      this.rolloutsAtLeast = this.groupAtLeast = this.shareAtLeast.sum = this.shareAtLeast.squares = 0;
    }
    this.groupAtLeast += Number(value <= this.least + TOLERANCE);
  }

  endGroup(): void {
    if (!this.isOpen) return;
    this.rollouts += this.groupSize;
    this.sum += this.groupSum;
    this.rolloutsAtLeast += this.groupAtLeast;
    this.mean.add(this.groupSum / this.groupSize);
    this.shareAtLeast.add(this.groupAtLeast / this.groupSize);
    this.groupSize = this.groupSum = this.groupAtLeast = 0;
  }
}

/** All that is kept of one step of one run. Add a group's scored rollouts and their terms, then call `endGroup`. */
export class StepTotals {
  readonly step: number;
  readonly reward = new ValueTotals();
  readonly length = new ValueTotals();
  /** What each term added to the reward, after weighting. */
  readonly terms = new Map<string, ValueTotals>();
  /** By the position of each `--define`: the rollouts that have a value, and the sum of those. */
  readonly defined: { rollouts: number; sum: number }[] = [];
  /** The least reward of each group whose rewards differ. */
  readonly worstOfGroup = new Moments();
  successes = 0;
  failures = 0;
  pairs = 0;
  inversions = 0;
  /** These three leave out rollouts of unknown outcome. */
  readonly success = new Moments();
  readonly knownReward = new Moments();
  rewardTimesSuccess = 0;
  /** These are of the group that is being added. */
  private groupLeast = Infinity;
  private groupMost = -Infinity;
  private groupKnown = 0;
  private groupSuccesses = 0;
  private groupKnownReward = 0;
  private readonly groupTerms: ValueTotals[] = [];

  constructor(step: number) {
    this.step = step;
  }

  /** A length that is not known is NaN. */
  addRollout(reward: number, success: boolean | null, length: number): void {
    this.reward.add(reward, success);
    if (reward < this.groupLeast) this.groupLeast = reward;
    if (reward > this.groupMost) this.groupMost = reward;
    if (!Number.isNaN(length)) this.length.add(length, success);
    if (success === null) return;
    this.groupKnown++;
    this.groupKnownReward += reward;
    this.groupSuccesses += Number(success);
  }

  termNamed(name: string): ValueTotals {
    return this.terms.get(name) ?? this.terms.set(name, new ValueTotals()).get(name)!;
  }

  /** The term itself spares a look-up of its name. */
  addTerm(named: string | ValueTotals, paid: number, success: boolean | null): void {
    const term = typeof named === "string" ? this.termNamed(named) : named;
    if (!term.isOpen) this.groupTerms.push(term);
    term.add(paid, success);
  }

  addDefined(position: number, value: number): void {
    this.defined[position] ??= { rollouts: 0, sum: 0 };
    this.defined[position].rollouts++;
    this.defined[position].sum += value;
  }

  endGroup(): void {
    if (this.groupMost - this.groupLeast > TOLERANCE) this.worstOfGroup.add(this.groupLeast);
    this.groupLeast = Infinity;
    this.groupMost = -Infinity;
    this.reward.endGroup();
    this.length.endGroup();
    while (this.groupTerms.length > 0) this.groupTerms.pop()!.endGroup();
    if (this.groupKnown === 0) return;
    const success = this.groupSuccesses / this.groupKnown;
    const reward = this.groupKnownReward / this.groupKnown;
    this.successes += this.groupSuccesses;
    this.failures += this.groupKnown - this.groupSuccesses;
    this.success.add(success);
    this.knownReward.add(reward);
    this.rewardTimesSuccess += reward * success;
    this.groupKnown = this.groupSuccesses = this.groupKnownReward = 0;
  }
}

/** The steps of one run, in rising order. */
export type Timeline = readonly StepTotals[];

/** For each term, the steps that have it. */
export function stepsByTerm(timeline: Timeline): [string, Timeline][] {
  const found = new Map<string, StepTotals[]>();
  for (const step of timeline) {
    for (const name of step.terms.keys()) {
      if (!found.has(name)) found.set(name, []);
      found.get(name)!.push(step);
    }
  }
  return [...found].sort(([a], [b]) => compareText(a, b));
}
