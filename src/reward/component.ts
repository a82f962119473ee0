import type { CheckCounts, ReportState } from "../rollout/checks.js";
import type { JsonObject } from "../rollout/values.js";
import type { Name } from "./formula/tree.js";

/** When a component is paid: on every turn, once at the end, or once the whole group is known. */
export type Cadence = "turn" | "terminal" | "group";

/** Why a rollout has no reward. */
export const UNSCORED_REASONS = ["no input", "unknown outcome", "not finite"] as const;
export type UnscoredReason = (typeof UNSCORED_REASONS)[number];

/** Null leaves a side open. */
type Clip = readonly [low: number | null, high: number | null];

/** Ends may be infinite. An open end is approached and never reached. */
export interface Range {
  readonly low: number;
  readonly high: number;
  readonly lowOpen?: boolean;
  readonly highOpen?: boolean;
}

/** Describes one parameter, so that a bad spec is refused with its file and line. */
export interface Param {
  /** `weights` is a map of names to numbers; `pattern` a regular expression. */
  readonly type: "number" | "string" | "boolean" | "pattern" | "weights";
  readonly required?: boolean;
  readonly default?: unknown;
  readonly choices?: readonly string[];
  readonly atLeast?: number;
  readonly atMost?: number;
  readonly above?: number;
  readonly below?: number;
}

/** Inputs that the engine works out from the spec's hygiene list, divisors and contract. */
export type DerivedInput = "checks" | "divisor" | "potentials";

/** `ran` stands for any count of all of a rollout's checks. */
export type CheckInput = "passed" | "ran" | "divisor";

export interface ComponentContext<Params = JsonObject> {
  /** Holds the fields that the component declares in `reads`; others may have been skipped. */
  readonly record: JsonObject;
  readonly params: Params;
  /** For the turn cadence: this turn, and the number of turns before it. */
  readonly turn: JsonObject;
  readonly index: number;
  /** For the group cadence: the records of the group, this one included. */
  readonly group: readonly JsonObject[];
  /** The scenario checks; undefined without a valid report. */
  readonly checks: CheckCounts | undefined;
  readonly divisor: number;
  /** The potential after each turn, or only the final one for a rollout without turns; undefined if nothing gives it. */
  readonly potentials: readonly number[] | undefined;
}

/** One named part of a component's value, reported and reweightable on its own. */
export interface Term {
  readonly name: string;
  readonly value: number | undefined;
  readonly weight: number;
}

/** Undefined or null: the input is absent. NaN or infinite: the rollout cannot be scored. */
export type ComponentValue = number | boolean | null | undefined | readonly Term[];

export interface Component<Params = JsonObject> {
  readonly name: string;
  readonly cadence: Cadence;
  readonly clip?: Clip | null;
  /** Default 1. */
  readonly defaultWeight?: number;
  /** Paths of the record; `turns.x` is the field `x` of each turn. Readers skip what no component declares. */
  readonly reads: readonly string[] | ((params: Params) => readonly string[]);
  /** Left out, any params are accepted as written. A `weights` param named `weights` marks a component of terms. */
  readonly params?: Readonly<Record<string, Param>>;
  /** Adds plain data to the checked params, once as the spec loads. Every other member gets the result. */
  prepareParams?(params: Params): Promise<Params>;
  uses?(params: Params): readonly DerivedInput[];
  compute(context: ComponentContext<Params>): ComponentValue;
  /** For the turn cadence: the value of a rollout that logs no turns. */
  withoutTurns?(context: ComponentContext<Params>): number | undefined;
  /** Asked right after `compute` gave NaN, where the default reason could be untrue. */
  whyUnscored?(context: ComponentContext<Params>): UnscoredReason;
  /** Paid when the input is absent. The component still counts as missing. */
  standIn?(context: ComponentContext<Params>): number | undefined;
  /** Bounds the total over a rollout of this outcome, before any clip but the component's own. */
  range?(params: Params, success: boolean): Range;
  /** For the turn cadence: bounds the value of one turn. */
  readonly turnRange?: Range;
  /** It has a value whenever the outcome is known, so its range need not allow for the 0 of a missing input. */
  readonly isNeverMissing?: boolean;
  /** For `explain`: how the value came about, in a few words. It gets the checks and the divisor, but no record. */
  explain?(context: ComponentContext<Params>, report: ReportState): string | undefined;
  /** A value of 1 says that the rollout is in its group's majority, which the audit then holds against the outcome. */
  readonly isVote?: boolean;
  /** If it looks at nothing but check counts, which of them. An outcome taken from the same checks cannot test it. */
  checkInputs?(params: Params): readonly CheckInput[] | undefined;
  /** The names in its formula. Each must be in some record. */
  formulaNames?(params: Params): readonly Name[];
  /** Records for `spec check` to try it on. Without them, it makes up its own. */
  readonly examples?: readonly JsonObject[];
}

/** Lets a built-in component type its params, which the loader checks. Unless it declares some, it takes none. */
export function defineComponent<Params>(component: Component<Params>): Component {
  return { params: {}, ...component } as unknown as Component;
}

export function readsOf(component: Component, params: JsonObject): readonly string[] {
  return typeof component.reads === "function" ? component.reads(params) : component.reads;
}

export function hasTerms(component: Component): boolean {
  return component.params?.weights?.type === "weights";
}

export const UNIT_RANGE: Range = { low: 0, high: 1 };
