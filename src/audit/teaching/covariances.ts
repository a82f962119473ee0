import { TOLERANCE } from "../../rollout/values.js";
import type { ScoredRollouts } from "../../run/block-rollouts.js";

/** Successes, failures, and those of unknown outcome. */
const KINDS = 3;

/** How one feature goes with the advantage, within groups. */
export class Covariance {
  /** Groups in which two rollouts or more have the feature. */
  groups = 0;
  private withAdvantage = 0;
  private beyondOutcome = 0;
  private ofFeature = 0;
  private ofAdvantage = 0;
  private rollouts = 0;
  // The group under way. Its values are taken from its first, so that a constant gives exactly 0.
  private count = 0;
  private firstFeature = 0;
  private firstAdvantage = 0;
  private products = 0;
  private featureSquares = 0;
  private advantageSquares = 0;
  /** For each kind of outcome: the count, and the sums of the feature and of the advantage. */
  private readonly byKind = new Float64Array(3 * KINDS);

  /** Returns true for the first rollout of a group. */
  add(feature: number, advantage: number, success: boolean | null): boolean {
    return this.addOfKind(feature, advantage, success === null ? 0 : success ? 1 : 2);
  }

  /** `kind` is 0 for an unknown outcome, 1 for a success and 2 for a failure. */
  addOfKind(feature: number, advantage: number, kind: number): boolean {
    if (this.count === 0) {
      this.firstFeature = feature;
      this.firstAdvantage = advantage;
    }
    const f = feature - this.firstFeature;
    const a = advantage - this.firstAdvantage;
    const at = 3 * kind;
    this.byKind[at]!++;
    this.byKind[at + 1]! += f;
    this.byKind[at + 2]! += a;
    this.products += f * a;
    this.featureSquares += f * f;
    this.advantageSquares += a * a;
    return this.count++ === 0;
  }

  closeGroup(): void {
    this.addGroup(this.products, this.featureSquares, this.advantageSquares);
    this.count = this.products = this.featureSquares = this.advantageSquares = 0;
  }

  /** The same for a column of features, NaN where a rollout lacks it, and several times as fast as `add`. */
  addColumn({ starts, isSuccess, isFailure }: ScoredRollouts, features: Float64Array, advantages: Float64Array): void {
    const { byKind } = this;
    for (let group = 0, at = 0; group + 1 < starts.length; group++) {
      const end = starts[group + 1]!;
      while (at < end && !Number.isFinite(features[at]! + advantages[at]!)) at++;
      if (at === end) continue;
      const first = at;
      let products = 0;
      let featureSquares = 0;
      let advantageSquares = 0;
      for (; at < end; at++) {
        const f = features[at]! - features[first]!;
        const a = advantages[at]! - advantages[first]!;
        if (!Number.isFinite(f + a)) continue;
        const kind = 3 * isSuccess[at]! + 6 * isFailure[at]!;
        byKind[kind]!++;
        byKind[kind + 1]! += f;
        byKind[kind + 2]! += a;
        products += f * a;
        featureSquares += f * f;
        advantageSquares += a * a;
      }
      this.addGroup(products, featureSquares, advantageSquares);
    }
  }

  private addGroup(products: number, featureSquares: number, advantageSquares: number): void {
    const { byKind } = this;
    let count = 0;
    let f = 0;
    let a = 0;
    let betweenKinds = 0;
    for (let at = 0; at < byKind.length; at += 3) {
      count += byKind[at]!;
      f += byKind[at + 1]!;
      a += byKind[at + 2]!;
      betweenKinds += (byKind[at + 1]! * byKind[at + 2]!) / (byKind[at]! + Number(byKind[at] === 0));
      byKind[at] = byKind[at + 1] = byKind[at + 2] = 0;
    }
    if (count > 1) this.groups++;
    this.rollouts += count;
    this.withAdvantage += products - (f * a) / count;
    this.beyondOutcome += products - betweenKinds;
    this.ofFeature += featureSquares - (f * f) / count;
    this.ofAdvantage += advantageSquares - (a * a) / count;
  }

  /** Takes in other groups, which may have come from another thread as plain data. */
  absorb(other: Covariance): void {
    this.groups += other.groups;
    this.rollouts += other.rollouts;
    this.withAdvantage += other.withAdvantage;
    this.beyondOutcome += other.beyondOutcome;
    this.ofFeature += other.ofFeature;
    this.ofAdvantage += other.ofAdvantage;
  }

  get varies(): boolean {
    return this.ofFeature > this.rollouts * TOLERANCE ** 2;
  }

  /** Null if no advantage differs from another. */
  correlations(): { correlation: number | null; beyond_outcome: number | null } {
    const scale = Math.sqrt(this.ofFeature) * Math.sqrt(this.ofAdvantage);
    const hasBasis = this.ofAdvantage > this.rollouts * TOLERANCE ** 2 && Number.isFinite(scale);
    const scaled = (sum: number): number | null =>
      hasBasis ? Number(Math.max(-1, Math.min(1, sum / scale)).toFixed(12)) + 0 : null;
    return { correlation: scaled(this.withAdvantage), beyond_outcome: scaled(this.beyondOutcome) };
  }
}
