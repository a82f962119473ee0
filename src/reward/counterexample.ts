import { TOLERANCE } from "../rollout/values.js";
import type { Bounds, OutcomeBounds } from "./bounds.js";
import { GATE_NOISE, inGateOrder, type Spec } from "./spec.js";

interface Witness {
  readonly reward: number;
  /** Name to contribution. */
  readonly components: Record<string, number>;
}

/** A failure that scores at least as much as a success. */
export interface Counterexample {
  readonly failure: Witness;
  readonly success: Witness;
}

/** Every component at one end of its range. `reach` stands in for infinity, and its inverse for the gap to an open end. */
function extreme(spec: Spec, { ungated }: OutcomeBounds, end: "low" | "high", reach: number): Witness {
  const contributions = new Map<string, number>();
  const inward = end === "low" ? 1 : -1;
  for (const { name, gate } of inGateOrder(spec.components)) {
    const range = ungated.get(name)!;
    const other = range[end === "low" ? "high" : "low"];
    const reached = Number.isFinite(range[end])
      ? range[end] + (range[`${end}Open`] ? (inward * Math.min(1, range.high - range.low)) / (10 * reach) : 0)
      : (Number.isFinite(other) ? other : 0) - inward * reach;
    contributions.set(name, gate === undefined || contributions.get(gate)! > GATE_NOISE ? reached + 0 : 0);
  }
  return {
    reward: [...contributions.values()].reduce((sum, value) => sum + value, 0),
    components: Object.fromEntries(contributions),
  };
}

/** Null where gates keep the extremes from meeting. */
export function counterexampleOf(spec: Spec, bounds: Bounds): Counterexample | null {
  for (let reach = 1; reach <= 1e6; reach *= 10) {
    const failure = extreme(spec, bounds.failure, "high", reach);
    const success = extreme(spec, bounds.success, "low", reach);
    if (failure.reward >= success.reward - TOLERANCE) return { failure, success };
  }
  return null;
}
