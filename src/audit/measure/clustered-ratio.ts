const FEWEST_TASKS = 20;
const Z_95 = 1.96;

/** Where tasks show few cases of the rarer result, this many imagined tasks, each all of one result, join them. */
const CAUTION = 2;

export type Interval = [low: number, high: number];

/** Wilson's interval with Newcombe's continuity correction, for a share seen in `n` independent trials. */
function wilson(share: number, n: number): Interval {
  const end = (sign: number): number => {
    const near = Math.min(1, Math.max(0, share + sign / (2 * n)));
    const spread = Z_95 * Math.sqrt((near * (1 - near)) / n + (Z_95 / (2 * n)) ** 2);
    return (near + Z_95 ** 2 / (2 * n) + sign * spread) / (1 + Z_95 ** 2 / n);
  };
  return [share === 0 ? 0 : Math.max(0, end(-1)), share === 1 ? 1 : Math.min(1, end(1))];
}

/** Sums over tasks of a ratio's numerator u and denominator v. */
export class ClusteredRatio {
  tasks = 0;
  /** The tasks in which u is above 0, and those in which it is below v. */
  tasksWithSome = 0;
  tasksWithOthers = 0;
  u = 0;
  v = 0;
  uu = 0;
  uv = 0;
  vv = 0;

  add(u: number, v: number): void {
    if (v <= 0) return;
    this.tasks++;
    this.tasksWithSome += Number(u > 0);
    this.tasksWithOthers += Number(u < v);
    this.u += u;
    this.v += v;
    this.uu += u * u;
    this.uv += u * v;
    this.vv += v * v;
  }

  /** Takes in other tasks, which may have come from another thread as plain data. */
  absorb(other: ClusteredRatio): void {
    for (const key of ["tasks", "tasksWithSome", "tasksWithOthers", "u", "v", "uu", "uv", "vv"] as const)
      this[key] += other[key];
  }

  /** By the normal approximation, where there are enough tasks for that. */
  interval(): Interval | undefined {
    if (this.tasks < FEWEST_TASKS || this.u === 0) return undefined;
    const [share, half] = [this.u / this.v, Z_95 * Math.sqrt(this.variance())];
    return [Math.max(0, share - half), Math.min(1, share + half)];
  }

  /**
   * For a share of counts, however few: Wilson's interval at the effective sample size, v over the design effect.
   * Few cases cannot show how they cluster, so the design effect then leans to its worst: tasks all of one result.
   */
  intervalOfCounts(): Interval {
    const { u, v, vv, tasks } = this;
    const share = u / v;
    const cases = tasks > 1 ? Math.min(this.tasksWithSome, this.tasksWithOthers) : 0;
    const seen = cases > 0 ? Math.max(1, (v * this.variance()) / (share * (1 - share))) : 0;
    const worst = Math.max(seen, vv / v);
    return wilson(share, (v * (cases + CAUTION)) / (cases * seen + CAUTION * worst));
  }

  /** The linearised variance of a ratio estimator, as in cluster sampling. */
  private variance(): number {
    const { tasks, u, v, uu, uv, vv } = this;
    const share = u / v;
    return ((tasks / (tasks - 1)) * Math.max(0, uu - 2 * share * uv + share * share * vv)) / (v * v);
  }
}
