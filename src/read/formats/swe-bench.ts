import { basename, dirname } from "node:path";
import { valueAt } from "../../rollout/paths.js";
import { fields, withLine } from "../../rollout/selection.js";
import { isObject, type JsonObject } from "../../rollout/values.js";
import { entryList, hasKeys } from "./entries.js";
import type { Format } from "./format.js";

const LISTS = ["FAIL_TO_PASS", "PASS_TO_PASS"];
const STATUSES = { success: "passed", failure: "failed" };

function checksOf(statuses: JsonObject): JsonObject[] {
  return LISTS.flatMap((list) =>
    Object.entries(STATUSES).flatMap(([key, status]) => {
      const names = valueAt(statuses, `${list}.${key}`);
      return Array.isArray(names) ? names.map((name: unknown) => ({ name, status, tags: [list] })) : [];
    }),
  );
}

export const sweBench: Format = {
  name: "swe-bench",
  title: "SWE-bench",
  takes: { success: "resolved", group: "instance", reward: "the outcome" },
  gatesOnChecks: true,
  withheld: ["tests_status"],
  recognises(record) {
    const instances = Object.values(record);
    return instances.length > 0 && instances.every((instance) => isObject(instance) && hasKeys(instance, "resolved"));
  },
  select: () => fields({ resolved: true, tests_status: true }),
  nesting: {
    select: (entry) => fields({}, withLine(entry)),
    entries(report) {
      const ids = Object.keys(report);
      return entryList(Object.values(report), "the report").map((entry, index) => ({
        ...entry,
        instance_id: ids[index],
      }));
    },
  },
  mapper: (file) => (instance) => {
    const task = String(instance.instance_id);
    const folder = dirname(file.home);
    return {
      task,
      family: task.replace(/-[^-]*$/, ""),
      // The harness gives each instance a folder of its own inside the run's.
      run: basename(folder) === task ? dirname(folder) : folder,
      success: instance.resolved,
      reward: instance.resolved,
      checks: isObject(instance.tests_status) ? checksOf(instance.tests_status) : undefined,
    };
  },
};
