import type { Metric } from "./metric.js";

/** Does partial credit point toward success? It compares the groups of one task, from other steps or runs. */
export const creditConcordance: Metric = {
  label: "Credit concordance",
  unit: "share",
  meaning: "how often, of two groups of a task, the one whose failures earn more also succeeds more; chance is 50%",
  needsGroups: true,
  adds: [],
  value: () => null,
  isOfWholeRun: true,
};
