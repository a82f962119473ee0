import type { Metrics } from "../metrics/index.js";
import type { Severity } from "./finding.js";

const TENTH = 0.1 - 1e-12;
/** Fewer cases than this are only information. */
export const FEWEST_CASES = 10;

/** When a fault that every log has a little of deserves a finding. It judges the whole input, or one run of it. */
export const IS_WIDESPREAD = {
  error_rate: ({ error_rate }: Metrics): boolean => (error_rate ?? 0) >= TENTH,
  truncation_rate: ({ truncation_rate }: Metrics): boolean => (truncation_rate ?? 0) >= TENTH,
  empty_responses: ({ empty_responses }: Metrics, rollouts: number): boolean =>
    (empty_responses ?? 0) / rollouts >= 0.05,
  duplicate_responses: ({ duplicate_responses }: Metrics, rollouts: number): boolean =>
    (duplicate_responses ?? 0) / rollouts >= 0.25,
  flat_groups: ({ flat_groups: flat, groups }: Metrics): boolean =>
    Boolean(flat) && flat! >= (groups! >= FEWEST_CASES ? groups! / 2 : groups!),
};

export function severityOfCases(count: number): Severity {
  return count >= FEWEST_CASES ? "warning" : "info";
}
