import { TOLERANCE } from "../rollout/values.js";
import { ESTIMATORS } from "./advantage.js";
import { inGroups, type Rollouts, type ScoredRollouts, scoredAmong } from "./block-rollouts.js";
import type { Run } from "./run.js";
import { Scratch } from "./scratch.js";

/** Few enough for a block's arrays to stay in the processor's cache. */
const LARGEST_BLOCK = 4096;
/** The first blocks are short, since V8 compiles a function twice if its first call is a long loop. */
const SMALLEST_BLOCK = 512;
const ROUNDING = 1e-13;

/** Adds to `into`, which starts as zeros, what each group of the block contributes to a total. */
export interface Sum {
  (block: Block, into: Float64Array): void;
  /** The total is the least of these values, and not their sum. */
  readonly keepsLeast?: boolean;
}

/** Some consecutive groups as columns: one value for each rollout, or for each group. */
export class Block {
  readonly run: Run;
  readonly scratch: Scratch;
  /** The run's index of its first group. */
  readonly firstGroup: number;
  readonly groupCount: number;
  readonly all: Rollouts;
  readonly scored: ScoredRollouts;
  /** The rest are by group, and about its scored rollouts. */
  readonly size: Int32Array;
  readonly successes: Int32Array;
  readonly failures: Int32Array;
  /** Of the rewards less the run's `origin`. */
  readonly rewardSum: Float64Array;
  readonly mean: Float64Array;
  /** Of the rewards less their mean. */
  readonly squares: Float64Array;
  readonly least: Float64Array;
  readonly most: Float64Array;
  /** The worst success's reward less the best failure's; infinite without a pair. */
  readonly margin: Float64Array;
  /** Turns reward − mean into the advantage. It is 0 for a flat group, and for no other. */
  readonly scale: Float64Array;
  private readonly known = new Map<unknown, unknown>();

  /** Group `g` is `rows` from `bounds[g]` up to `bounds[g + 1]`. */
  constructor(run: Run, rows: Int32Array, bounds: Int32Array, firstGroup: number, scratch: Scratch) {
    const count = bounds.length - 1;
    this.run = run;
    this.scratch = scratch;
    this.firstGroup = firstGroup;
    this.groupCount = count;
    this.all = inGroups(rows, bounds, scratch);
    const scored = scoredAmong(run, this.all, scratch);
    const { length } = scored.rows;
    this.scored = {
      rows: scored.rows,
      groupOf: scored.groupOf,
      starts: scored.starts,
      reward: scratch.floats(length),
      advantage: scratch.floats(length),
      isSuccess: scratch.integers(length),
      isFailure: scratch.integers(length),
    };
    this.size = scratch.integers(count);
    this.successes = scratch.integers(count);
    this.failures = scratch.integers(count);
    this.rewardSum = scratch.floats(count);
    this.mean = scratch.floats(count);
    this.squares = scratch.floats(count);
    this.least = scratch.floats(count);
    this.most = scratch.floats(count);
    this.margin = scratch.floats(count);
    this.scale = scratch.floats(count);
    this.gather();
    this.centre();
  }

  /** The sum's value for each group. Whatever else asks for the same sum shares the work. */
  of(sum: Sum): Float64Array {
    let values = this.known.get(sum) as Float64Array | undefined;
    if (!values) {
      values = this.scratch.floats(this.groupCount);
      sum(this, values);
      this.known.set(sum, values);
    }
    return values;
  }

  /** Works something out once for the block. */
  once<Value>(make: (block: Block) => Value): Value {
    if (!this.known.has(make)) this.known.set(make, make(this));
    return this.known.get(make) as Value;
  }

  /** The row of a group's first rollout, which has the run and step of all. */
  firstRow(group: number): number {
    return this.all.rows[this.all.starts[group]!]!;
  }

  private gather(): void {
    const { run, size, successes, failures, rewardSum, mean, least, most, margin } = this;
    const { rows, starts, reward, isSuccess, isFailure } = this.scored;
    const { origin, columns } = run;
    const rewards = columns.reward.values;
    const outcomes = run.codesOf(columns.success);
    const success = columns.success.codeOf(true);
    const failure = columns.success.codeOf(false);
    // By outcome. A branch on the outcome would be mispredicted half the time.
    const lows = this.scratch.floats(3);
    const highs = this.scratch.floats(3);
    for (let group = 0; group < size.length; group++) {
      const from = starts[group]!;
      const to = starts[group + 1]!;
      let passed = 0;
      let failed = 0;
      let sum = 0;
      lows[0] = lows[1] = lows[2] = Infinity;
      highs[0] = highs[1] = highs[2] = -Infinity;
      for (let at = from; at < to; at++) {
        const own = rewards[rows[at]!]!;
        const outcome = outcomes[rows[at]!]!;
        reward[at] = own;
        sum += own - origin;
        passed += isSuccess[at] = Number(outcome === success);
        failed += isFailure[at] = Number(outcome === failure);
        if (own < lows[outcome]!) lows[outcome] = own;
        if (own > highs[outcome]!) highs[outcome] = own;
      }
      const lead = lows[success]! - highs[failure]!;
      size[group] = to - from;
      successes[group] = passed;
      failures[group] = failed;
      rewardSum[group] = sum;
      mean[group] = origin + sum / (to - from);
      least[group] = Math.min(lows[0], lows[1], lows[2]);
      most[group] = Math.max(highs[0], highs[1], highs[2]);
      margin[group] = Math.abs(lead) <= TOLERANCE ? 0 : lead;
    }
  }

  private centre(): void {
    const estimator: (size: number, deviation: number) => number = ESTIMATORS[this.run.settings.advantage];
    const { starts, reward, advantage } = this.scored;
    for (let group = 0; group < this.groupCount; group++) {
      const from = starts[group]!;
      const to = starts[group + 1]!;
      const mean = this.mean[group]!;
      let squares = 0;
      for (let at = from; at < to; at++) squares += (reward[at]! - mean) * (reward[at]! - mean);
      this.squares[group] = squares;
      if (!(this.most[group]! - this.least[group]! > TOLERANCE)) continue;
      const scale = estimator(to - from, Math.sqrt(squares / (to - from - 1)));
      this.scale[group] = scale;
      for (let at = from; at < to; at++) advantage[at] = advantageOf(reward[at]! - mean, scale);
    }
  }
}

/** From a reward's lead over its group's mean. */
export function advantageOf(lead: number, scale: number): number {
  return Math.abs(lead) <= ROUNDING || scale === 0 ? 0 : lead * scale;
}

/** The run's groups `from` up to `to`, as one block. */
export function blockOf(run: Run, from: number, to: number, scratch: Scratch): Block {
  return new Block(run, run.rollouts, run.groupStarts.subarray(from, to + 1), from, scratch.clear());
}

/** The end of the fewest groups from `from` on that have so many rollouts; at most `to`. */
export function endAfter({ groupStarts }: Run, from: number, to: number, rollouts: number): number {
  let [low, high] = [from + 1, to];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (groupStarts[middle]! - groupStarts[from]! < rollouts) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Every group, lone rollouts too. A block's arrays are reused for the next, so keep none of them. */
export function* blocksOf(run: Run, from = 0, to = run.groupCount): Generator<Block> {
  const scratch = new Scratch();
  for (let start = from; start < to; ) {
    const length = Math.min(LARGEST_BLOCK, Math.max(SMALLEST_BLOCK, run.groupStarts[start]! >> 4));
    const end = endAfter(run, start, to, length);
    yield blockOf(run, start, end, scratch);
    start = end;
  }
}
