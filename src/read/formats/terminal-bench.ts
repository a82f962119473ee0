import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fields, union } from "../../rollout/selection.js";
import { isObject, type JsonObject, objectsIn } from "../../rollout/values.js";
import { entriesUnder, hasKeys, statesResult } from "./entries.js";
import type { Format } from "./format.js";

const isTrial = (record: JsonObject): boolean => hasKeys(record, "task_id", "is_resolved") && !statesResult(record);
const results = entriesUnder("results");

export const terminalBench: Format = {
  name: "terminal-bench",
  title: "Terminal-Bench 1",
  takes: { success: "is_resolved", group: "task_id", reward: "the outcome" },
  gatesOnChecks: true,
  withheld: ["instruction"],
  recognises: (record) => isTrial(record) || objectsIn(record.results).some(isTrial),
  // A trial's own file repeats a row of the run's, unless the run died before writing that.
  isSideFile: (record, { path, isFound }) =>
    isFound && isTrial(record) && basename(path) === "results.json" && existsSync(join(path, "../../../results.json")),
  select: () => fields({ task_id: true, trial_name: true, is_resolved: true, parser_results: true }),
  nesting: {
    select: (entry) => union(entry, results.select(entry)),
    entries: (record) => (isTrial(record) ? [record] : results.entries(record)),
  },
  mapper: (file) => (trial) => {
    const folder = dirname(file.home);
    const { is_resolved, parser_results } = trial;
    return {
      id: trial.trial_name,
      task: trial.task_id,
      run: basename(folder) === trial.trial_name ? dirname(dirname(folder)) : folder,
      success: is_resolved,
      reward: is_resolved,
      checks: isObject(parser_results)
        ? Object.entries(parser_results).map(([name, status]) => ({ name, status }))
        : undefined,
    };
  },
};
