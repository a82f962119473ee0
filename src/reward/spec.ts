import type { Place } from "../rollout/errors.js";
import type { Hygiene } from "../rollout/hygiene.js";
import type { JsonObject } from "../rollout/values.js";
import type { Cadence, CheckInput, DerivedInput } from "./component.js";
import type { Name } from "./formula/tree.js";

/** A spec with every default, parent, file and flag worked in. Plain data, so that threads can share it. */
export interface Spec {
  readonly name: string;
  /** Changes whenever anything that decides a reward does. */
  readonly hash: string;
  readonly components: readonly SpecComponent[];
  readonly hygiene: Hygiene;
  readonly divisors: Divisors | undefined;
  readonly contract: Contract | undefined;
  /** By task or family. */
  readonly contracts: ReadonlyMap<string, Contract>;
  /** Terms that were given a weight by name, and where: only the log can show that they exist. */
  readonly weightedTerms: ReadonlyMap<string, Place | undefined>;
  /** The flags that changed it, as in `--weight format=0.5`. */
  readonly overrides: readonly string[];
  /** Weights that the log's advantages show the trainer to have used. */
  readonly fittedWeights?: Readonly<Record<string, number>>;
}

export interface SpecComponent {
  readonly name: string;
  readonly type: string;
  readonly cadence: Cadence;
  readonly weight: number;
  /** An open side is infinite. */
  readonly clip: readonly [low: number, high: number];
  readonly gate: string | undefined;
  /** The params as the spec gives them, with their defaults. */
  readonly writtenParams: JsonObject;
  /** The params as the component gets them. */
  readonly params: JsonObject;
  readonly reads: readonly string[];
  readonly uses: readonly DerivedInput[];
  readonly isVote: boolean;
  readonly checkInputs: readonly CheckInput[] | undefined;
  readonly formulaNames: readonly Name[];
}

export const FALLBACK_DIVISOR = 82;

export interface Divisors {
  readonly source: string;
  readonly byFamily: ReadonlyMap<string, number>;
  readonly fallback: number;
  readonly quantile: number | undefined;
  readonly samples: ReadonlyMap<string, number>;
  /** Written by `recalibrate`, whose divisors suit SPR and not FDR. */
  readonly isRecalibrated: boolean;
}

/** Nodes come after their prerequisites. */
export type Contract = readonly ContractNode[];

export interface ContractNode {
  readonly name: string;
  readonly weight: number;
  /** Positions of the direct prerequisites. */
  readonly requires: readonly number[];
  readonly checks: readonly string[];
  readonly place: Place;
}

export function specUses(spec: Spec, input: DerivedInput): boolean {
  return spec.components.some(({ uses }) => uses.includes(input));
}

export function formulaNamesOf({ components }: Spec): Name[] {
  return components.flatMap(({ formulaNames }) => formulaNames);
}

export function divisorOf(divisors: Divisors | undefined, family: string): number {
  return divisors ? (divisors.byFamily.get(family) ?? divisors.fallback) : FALLBACK_DIVISOR;
}

/** Gates come before what they gate. The loader has refused cycles. */
export function inGateOrder(components: readonly SpecComponent[]): SpecComponent[] {
  const depthOf = ({ gate }: SpecComponent): number => {
    const parent = components.find(({ name }) => name === gate);
    return parent ? depthOf(parent) + 1 : 0;
  };
  return components.toSorted((a, b) => depthOf(a) - depthOf(b));
}

/** A gate opens on a positive contribution, and rounding noise is not one. */
export const GATE_NOISE = 1e-12;
