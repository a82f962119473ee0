// A stratified permutation test, from the exact moments of its statistic. Every kind of behaviour is one of these.

/** How to compare rollouts, each given by its number. Units and strata are small whole numbers. */
export interface Design {
  /** What a phrase may go with: a time, a pay or a verdict. NaN leaves the rollout out. */
  readonly value: (rollout: number) => number;
  /** Rollouts that are one piece of evidence together. It has their mean value, and the share that have the phrase. */
  readonly unit: (rollout: number) => number;
  /** Units are compared only within a stratum. */
  readonly stratum: (rollout: number) => number;
  /** Each stratum is one group, and so one piece of evidence however clear it is. */
  readonly strataAreGroups?: boolean;
}

/** The sum of share × centred value over the units, and its moments if values were shuffled within each stratum. */
export interface Score {
  sum: number;
  variance: number;
  thirdMoment: number;
  /** The variance if each group's part of the sum only had its sign flipped at random. */
  groupVariance: number;
  degreesOfFreedom: number;
}

/** The sign test of n groups that all agree is worth about this times √n standard deviations. */
const SIGN_TEST_LIMIT = 1.3;

/** At this squared correlation the correction below reaches that of an exact test on yes-or-no data, and stops. */
const MOST_EXPLAINED = 0.5;

/** In standard deviations of a normal variable that is as unlikely. */
function zOf({ sum, variance, thirdMoment, groupVariance, degreesOfFreedom }: Score): number {
  if (!(variance > 1e-12)) return 0;
  // A rare phrase on a rare value has a Poisson tail, far heavier than the normal one: this is Bennett's form of it.
  const skew = (thirdMoment * sum) / variance ** 2;
  const shrinkage = skew > 1e-4 ? Math.sqrt(2 * ((1 + skew) * Math.log1p(skew) - skew)) / skew : 1;
  // A correlation cannot pass 1, so with few units the tail is lighter than the normal one: as for Student's t.
  const explained = Math.min(MOST_EXPLAINED, sum ** 2 / variance / degreesOfFreedom);
  const stretch = explained > 1e-4 ? Math.sqrt(-Math.log1p(-explained) / explained) : 1;
  const spread = Math.max(Math.sqrt(variance) / shrinkage / stretch, Math.sqrt(groupVariance) / SIGN_TEST_LIMIT);
  return sum / spread;
}

/** Replaces keys by 0, 1, 2… in order of first appearance, and returns how many there are. -1 stays. */
function renumber(keys: Int32Array): number {
  const numbers = new Int32Array(keys.reduce((most, key) => Math.max(most, key), 0) + 1);
  let count = 0;
  for (let at = 0; at < keys.length; at++) {
    if (keys[at]! < 0) continue;
    numbers[keys[at]!] ||= ++count;
    keys[at] = numbers[keys[at]!]! - 1;
  }
  return count;
}

// For each stratum, the sums over its units of: share × value, share, share² and share³.
const SUMS = 4;

export class Comparison {
  /** The rollouts in strata whose values differ. */
  readonly size: number;
  /** By rollout; -1 for one that tells nothing. */
  private readonly unitOf: Int32Array;
  private readonly unitSizes: Int32Array;
  private readonly values: Float64Array;
  private readonly stratumOf: Int32Array;
  private readonly stratumSizes: Int32Array;
  /** By stratum, the sums of its centred values' squares and cubes. */
  private readonly squares: Float64Array;
  private readonly cubes: Float64Array;
  private readonly strataAreGroups: boolean;
  // Scratch space, all zero between phrases, and the lists of what a phrase touched.
  private readonly hits: Int32Array;
  private readonly sums: Float64Array;
  private readonly unitsHit: Int32Array;
  private readonly strataHit: Int32Array;

  constructor(rollouts: number, { value, unit, stratum, strataAreGroups = false }: Design) {
    const unitOf = new Int32Array(rollouts).map((_, rollout) => (Number.isNaN(value(rollout)) ? -1 : unit(rollout)));
    const units = renumber(unitOf);
    const [unitSizes, values, stratumOf] = [new Int32Array(units), new Float64Array(units), new Int32Array(units)];
    unitOf.forEach((own, rollout) => {
      if (own < 0) return;
      values[own]! += (value(rollout) - values[own]!) / ++unitSizes[own]!;
      stratumOf[own] = stratum(rollout);
    });
    const strata = renumber(stratumOf);
    const [stratumSizes, means] = [new Int32Array(strata), new Float64Array(strata)];
    const [squares, cubes] = [new Float64Array(strata), new Float64Array(strata)];
    stratumOf.forEach((own, at) => {
      means[own]! += (values[at]! - means[own]!) / ++stratumSizes[own]!;
    });
    stratumOf.forEach((own, at) => {
      values[at]! -= means[own]!;
      squares[own]! += values[at]! ** 2;
      cubes[own]! += values[at]! ** 3;
    });
    this.unitOf = unitOf.map((own) => (own >= 0 && squares[stratumOf[own]!]! > 1e-12 ? own : -1));
    this.size = this.unitOf.filter((own) => own >= 0).length;
    this.unitSizes = unitSizes;
    this.values = values;
    this.stratumOf = stratumOf;
    this.stratumSizes = stratumSizes;
    this.squares = squares;
    this.cubes = cubes;
    this.strataAreGroups = strataAreGroups;
    this.hits = new Int32Array(units);
    this.sums = new Float64Array(SUMS * strata);
    this.unitsHit = new Int32Array(units);
    this.strataHit = new Int32Array(strata);
  }

  /** Adds the evidence of the phrase that these rollouts have. Comparisons that are independent add up. */
  addTo(score: Score, carriers: Int32Array): void {
    if (this.size === 0) return;
    const { unitOf, hits, unitsHit, unitSizes, stratumOf, values, sums, strataHit } = this;
    let units = 0;
    for (let at = 0; at < carriers.length; at++) {
      const unit = unitOf[carriers[at]!]!;
      if (unit >= 0 && hits[unit]!++ === 0) unitsHit[units++] = unit;
    }
    let strata = 0;
    for (let at = 0; at < units; at++) {
      const unit = unitsHit[at]!;
      const share = hits[unit]! / unitSizes[unit]!;
      const slot = SUMS * stratumOf[unit]!;
      hits[unit] = 0;
      if (sums[slot + 1] === 0) strataHit[strata++] = stratumOf[unit]!;
      sums[slot]! += share * values[unit]!;
      sums[slot + 1]! += share;
      sums[slot + 2]! += share * share;
      sums[slot + 3]! += share * share * share;
    }
    for (let at = 0; at < strata; at++) this.addStratum(score, strataHit[at]!);
  }

  private addStratum(score: Score, stratum: number): void {
    const { sums } = this;
    const slot = SUMS * stratum;
    const size = this.stratumSizes[stratum]!;
    const mean = sums[slot + 1]! / size;
    const squares = sums[slot + 2]! - size * mean * mean;
    const cubes = sums[slot + 3]! - 3 * mean * sums[slot + 2]! + 2 * size * mean * mean * mean;
    score.sum += sums[slot]!;
    score.variance += (squares * this.squares[stratum]!) / (size - 1);
    score.degreesOfFreedom += size - 1;
    if (size > 2) score.thirdMoment += (cubes * this.cubes[stratum]! * size) / ((size - 1) * (size - 2));
    if (this.strataAreGroups) score.groupVariance += sums[slot]! * sums[slot]!;
    for (let sum = 0; sum < SUMS; sum++) sums[slot + sum] = 0;
  }
}

/** How far a phrase goes with the values of some independent comparisons. */
export function evidenceOf(comparisons: readonly Comparison[], carriers: Int32Array): number {
  const score = { sum: 0, variance: 0, thirdMoment: 0, groupVariance: 0, degreesOfFreedom: 0 };
  for (const comparison of comparisons) comparison.addTo(score, carriers);
  return zOf(score);
}

/** The z that one of so many tests passes by chance with at most this probability (Bonferroni, by Mills' ratio). */
export function barFor(tests: number, probability: number): number {
  const logOdds = 2 * Math.log(Math.max(1, tests) / (probability * Math.sqrt(2 * Math.PI)));
  return Math.sqrt(logOdds - Math.log(logOdds - Math.log(logOdds)));
}
