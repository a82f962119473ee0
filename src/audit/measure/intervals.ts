import { Sum, type Tally } from "./tally.js";

const RATIOS = ["failure_reward_mass", "inversion_rate", "failure_advantage_share"] as const;
const WIDTH = 2 * RATIOS.length;
const FEWEST_TASKS = 20;
export const Z_95 = 1.96;

export type Intervals = { [Name in (typeof RATIOS)[number]]?: [low: number, high: number] };

/** Sums over tasks of a ratio's numerator u and denominator v. */
class Moments {
  tasks = 0;
  u = 0;
  v = 0;
  uu = 0;
  uv = 0;
  vv = 0;

  add(u: number, v: number): void {
    if (v <= 0) return;
    this.tasks++;
    this.u += u;
    this.v += v;
    this.uu += u * u;
    this.uv += u * v;
    this.vv += v * v;
  }

  /** The linearised variance of a ratio estimator, as in cluster sampling. */
  interval(): [number, number] | undefined {
    const { tasks, u, v, uu, uv, vv } = this;
    if (tasks < FEWEST_TASKS || u === 0) return undefined;
    const q = u / v;
    const half = (Z_95 * Math.sqrt((tasks / (tasks - 1)) * Math.max(0, uu - 2 * q * uv + q * q * vv))) / v;
    return [Math.max(0, q - half), Math.min(1, q + half)];
  }
}

/** 95% intervals clustered by task: rollouts of one task are not independent, even across steps. */
export class TaskClusters {
  private readonly sums: Float64Array;
  /** Tasks by first appearance, so that the order of summing does not depend on threads. */
  private readonly order: Int32Array;
  private readonly isListed: Uint8Array;
  private listed = 0;
  private readonly moments = RATIOS.map(() => new Moments());

  constructor(taskCount: number) {
    this.sums = new Float64Array(WIDTH * taskCount);
    this.order = new Int32Array(taskCount);
    this.isListed = new Uint8Array(taskCount);
  }

  /** Task 0 makes the group a cluster of its own. */
  add(task: number, { sums: group }: Tally): void {
    const { sums } = this;
    const at = WIDTH * task;
    sums[at]! += group[Sum.FailureMass]!;
    sums[at + 1]! += group[Sum.FailureMass]! + group[Sum.SuccessMass]!;
    sums[at + 2]! += group[Sum.Inversions]!;
    sums[at + 3]! += group[Sum.Pairs]!;
    sums[at + 4]! += group[Sum.FailureAdvantage]!;
    sums[at + 5]! += group[Sum.FailureAdvantage]! + group[Sum.SuccessAdvantage]!;
    if (task === 0) {
      this.close(0);
      sums.fill(0, 0, WIDTH);
    } else if (this.isListed[task] === 0) {
      this.isListed[task] = 1;
      this.order[this.listed++] = task;
    }
  }

  finish(): Intervals {
    for (let index = 0; index < this.listed; index++) this.close(this.order[index]!);
    const entries = RATIOS.map((name, index) => [name, this.moments[index]!.interval()] as const);
    return Object.fromEntries(entries.filter(([, interval]) => interval));
  }

  private close(task: number): void {
    for (let index = 0; index < RATIOS.length; index++) {
      this.moments[index]!.add(this.sums[WIDTH * task + 2 * index]!, this.sums[WIDTH * task + 2 * index + 1]!);
    }
  }
}
