import { type Spec, specUses } from "../../reward/spec.js";
import { BUILT_IN_SPECS } from "../../reward/specs/index.js";
import type { Run } from "../../run/run.js";

/** The reward that a report is about. */
export interface SpecSummary {
  readonly name: string;
  readonly hash: string;
  readonly divisors?: string | undefined;
  readonly reads_logged_reward: boolean;
  /** No failure can reach a success under this spec, so a clean ranking says nothing about the log. */
  readonly success_always_leads: boolean;
  /** A reward of 1 means a solved task. False for `logged`, `rubric` and formulas, where only differences count. */
  readonly has_fixed_scale: boolean;
  /** The expression, if the spec is a formula. */
  readonly formula?: string | undefined;
  /** The flags that changed the spec, as they were given. */
  readonly overrides: readonly string[];
  /** The trainer's weights, where the log lacks them and its advantages show them. */
  readonly fitted_weights?: Readonly<Record<string, number>> | undefined;
}

function formulaOf({ components }: Spec): string | undefined {
  if (!components.every(({ type }) => type === "formula")) return undefined;
  const terms = components.map(({ writtenParams }) => String(writtenParams.expr));
  return terms.reduce((sum, term) => (term.startsWith("-") ? `${sum} - ${term.slice(1)}` : `${sum} + ${term}`));
}

export function hasFixedScale(spec: Spec): boolean {
  const isFromLog = spec.components.every(({ type }) => type === "reward" || type === "rewards");
  return !(isFromLog && BUILT_IN_SPECS.has(spec.name)) && formulaOf(spec) === undefined;
}

export function summariseSpec({ spec, bounds }: Run): SpecSummary {
  return {
    name: spec.name,
    hash: spec.hash,
    divisors: specUses(spec, "divisor") ? spec.divisors?.source : undefined,
    reads_logged_reward: spec.components.some(({ reads }) => reads.includes("reward") || reads.includes("rewards")),
    success_always_leads: bounds.successDominates,
    has_fixed_scale: hasFixedScale(spec),
    formula: formulaOf(spec),
    overrides: spec.overrides,
    fitted_weights: spec.fittedWeights,
  };
}
