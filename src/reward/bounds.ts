import { TOLERANCE } from "../rollout/values.js";
import type { Component, Range } from "./component.js";
import { hull, intersection, isWithin, point, rangeSum, scaled, UNBOUNDED, within } from "./range.js";
import type { Registry } from "./registry.js";
import { GATE_NOISE, inGateOrder, type Spec, type SpecComponent } from "./spec.js";

/** What a spec can pay rollouts of one outcome, whatever the data. */
export interface OutcomeBounds {
  readonly reward: Range;
  /** Each component's contribution while its gate is open. */
  readonly ungated: ReadonlyMap<string, Range>;
  readonly gated: ReadonlyMap<string, Range>;
}

export interface Bounds {
  readonly success: OutcomeBounds;
  readonly failure: OutcomeBounds;
  /** Every failure must score below every success. */
  readonly successDominates: boolean;
}

const ZERO = point(0);

/** The total of a component's clipped values, before its weight. An absent input adds 0. */
function valueRange(
  spec: SpecComponent,
  component: Component,
  success: boolean,
  turns: number,
  isGatedByTurn: boolean,
): Range {
  const declared = component.range?.(spec.params, success) ?? UNBOUNDED;
  if (spec.cadence !== "turn") {
    const range = within(declared, spec.clip);
    return component.isNeverMissing ? range : hull(range, ZERO);
  }
  const natural = component.turnRange ?? UNBOUNDED;
  const overTurns = scaled(hull(within(natural, spec.clip), ZERO), turns);
  // Cutting single turns breaks a declared total: gains that are never paid back can add up without end.
  const hasOwnClip =
    spec.clip[0] === (component.clip?.[0] ?? -Infinity) && spec.clip[1] === (component.clip?.[1] ?? Infinity);
  const keepsTotal = !isGatedByTurn && (hasOwnClip || isWithin(natural, spec.clip));
  return keepsTotal ? intersection(overTurns, hull(declared, ZERO)) : overTurns;
}

function outcomeBounds(spec: Spec, registry: Registry, success: boolean, turns: number): OutcomeBounds {
  const ungated = new Map<string, Range>();
  const gated = new Map<string, Range>();
  for (const component of inGateOrder(spec.components)) {
    const gate = spec.components.find(({ name }) => name === component.gate);
    const isGatedByTurn = component.cadence === "turn" && gate?.cadence === "turn";
    const open = scaled(
      valueRange(component, registry.get(component.type)!, success, turns, isGatedByTurn),
      component.weight,
    );
    // A total of 0 or less does not rule out a positive turn.
    const opener = gate && !isGatedByTurn ? gated.get(gate.name)! : undefined;
    const isAlwaysOpen = !gate || (opener !== undefined && opener.low > GATE_NOISE);
    ungated.set(component.name, open);
    gated.set(component.name, isAlwaysOpen ? open : opener && opener.high <= GATE_NOISE ? ZERO : hull(open, ZERO));
  }
  return { reward: [...gated.values()].reduce(rangeSum, ZERO), ungated, gated };
}

/** Interval arithmetic over ranges, clips, weights and gates. Components are taken to vary independently. */
export function boundsOf(spec: Spec, registry: Registry, turns = Infinity): Bounds {
  const success = outcomeBounds(spec, registry, true, turns);
  const failure = outcomeBounds(spec, registry, false, turns);
  const gap = success.reward.low - failure.reward.high;
  const isNeverClosed = Boolean(success.reward.lowOpen || failure.reward.highOpen);
  // Under weights so small that all rewards count as equal, an open end separates nothing.
  const isOnlyTouching = gap >= -GATE_NOISE && isNeverClosed && success.reward.high - failure.reward.low > TOLERANCE;
  return { success, failure, successDominates: gap > TOLERANCE || isOnlyTouching };
}

export function failuresStayBelow({ failure: { reward } }: Bounds, threshold: number): boolean {
  return reward.high < threshold - TOLERANCE || (reward.high <= threshold && Boolean(reward.highOpen));
}
