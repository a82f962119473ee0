import { specUses } from "../../reward/spec.js";
import { sumOf } from "../../rollout/collections.js";
import { TOLERANCE } from "../../rollout/values.js";
import type { Run } from "../../run/run.js";
import { isLoggedTotal } from "../../run/terms.js";
import { showsChange } from "../course/scan.js";
import type { MetricName } from "../metrics/index.js";
import type { Report } from "../report.js";

/** A report, before its findings are drawn from it. */
export type Figures = Omit<Report, "schema_version" | "conclusion" | "findings">;

/** Something that a log must have before a finding can be tested on it. */
export interface Need {
  /** It follows the word "needs". */
  readonly what: string;
  isMet(figures: Figures, run: Run): boolean;
}

/** Met where the metric has a basis. */
export function measured(metric: MetricName, what: string): Need {
  return { what, isMet: ({ metrics }) => typeof metrics[metric] === "number" };
}

export function atLeast(count: number, what: "rollouts" | "groups"): Need {
  return {
    what: `${count} ${what}`,
    isMet: ({ input, metrics }) => (what === "groups" ? metrics.groups! : input.rollouts - input.unscored) >= count,
  };
}

export const OUTCOME: Need = { what: "an outcome", isMet: ({ metrics }) => metrics.successes! + metrics.failures! > 0 };
export const GROUPS: Need = { what: "groups of two or more", isMet: ({ metrics }) => metrics.groups! > 0 };
export const PAIRS: Need = { what: "a success and a failure in one group", isMet: ({ metrics }) => metrics.pairs! > 0 };
export const TASKS: Need = { what: "tasks", isMet: ({ task_summary }) => task_summary !== undefined };
export const REPORTS: Need = { what: "test reports", isMet: ({ reports }) => reports.valid > 0 };
export const LABELS: Need = { what: "--labels", isMet: ({ labels }) => labels !== undefined };
export const REPLIES: Need = measured("empty_responses", "replies");
export const POTENTIALS: Need = measured("unanchored_starts", "a progress contract");
export const DIVISOR: Need = { what: "a spec with a divisor", isMet: (_, { spec }) => specUses(spec, "divisor") };
export const LENGTHS: Need = {
  what: "replies or token counts",
  isMet: (_, { columns }) => columns.tokens.exists || columns.chars.exists,
};
export const ADVANTAGES: Need = {
  what: "logged advantages",
  isMet: (_, { columns }) => columns.loggedAdvantage.exists || columns.hasInvalidAdvantage.exists,
};
export const TERMS: Need = {
  what: "the reward's terms",
  isMet: (_, { parts, paid, terms }) => parts !== paid || !terms.every(isLoggedTotal),
};

export function isPaidAlike({ distribution: { low, high } }: Figures): boolean {
  return high - low <= TOLERANCE;
}

/** Some run has enough steps, or large enough ones, to show a change. */
export function hasCourse({ trends, metrics, input }: Figures): boolean {
  const groupSize = metrics.groups ? (input.rollouts - input.unscored) / metrics.groups : 1;
  return trends.some(({ points }) => showsChange(points.length, sumOf(points, ({ rollouts }) => rollouts) / groupSize));
}

export const STEPS: Need = { what: "more steps", isMet: hasCourse };
