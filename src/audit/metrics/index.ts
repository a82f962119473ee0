import { CHECK_METRICS } from "./checks.js";
import { confessionRate } from "./confession-rate.js";
import { creditConcordance } from "./credit-concordance.js";
import { ENDING_METRICS } from "./endings.js";
import { GROUP_METRICS } from "./groups.js";
import { LABEL_METRICS } from "./labels.js";
import type { Metric } from "./metric.js";
import { loggedMismatches, PAY_METRICS } from "./pay.js";
import { POTENTIAL_METRICS } from "./potential.js";
import { RANKING_METRICS } from "./ranking.js";
import { REPLY_METRICS } from "./replies.js";
import { wrongMajorityRate } from "./wrong-majority-rate.js";

const DEFINED = {
  ...PAY_METRICS,
  ...CHECK_METRICS,
  ...GROUP_METRICS,
  ...RANKING_METRICS,
  logged_mismatches: loggedMismatches,
  ...REPLY_METRICS,
  ...ENDING_METRICS,
  ...LABEL_METRICS,
  ...POTENTIAL_METRICS,
  confession_rate: confessionRate,
  wrong_majority_rate: wrongMajorityRate,
  credit_concordance: creditConcordance,
};

export type MetricName = keyof typeof DEFINED;

/** Every metric, in the order of the report. The renderers, the gate and the help all go by this. */
export const METRICS: { readonly [Name in MetricName]: Metric & (typeof DEFINED)[Name] } = DEFINED;
export const METRIC_NAMES = Object.keys(METRICS) as MetricName[];

/** A metric without a basis is null. Some are there only under a spec that reads what they need. */
export type Metrics = { [Name in MetricName]?: number | null };

/** 95% intervals, clustered by task. */
export type Intervals = { [Name in MetricName]?: [low: number, high: number] };

export function isMetricName(name: string): name is MetricName {
  return Object.hasOwn(METRICS, name);
}
