import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { valueAt } from "../../rollout/paths.js";
import { fields, withLine } from "../../rollout/selection.js";
import { isObject, type JsonObject } from "../../rollout/values.js";
import { selectReply } from "../transcript.js";
import { errorNamed } from "./endings.js";
import { entryList, hasKeys } from "./entries.js";
import type { Format } from "./format.js";
import { gatherInstances, unreportedInstance } from "./swe-bench-folders.js";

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

function errorOf(instance: JsonObject): string | null | undefined {
  const { error, infra_failure, patch_exists, patch_successfully_applied } = instance;
  if (error) return errorNamed(error);
  if (infra_failure === true) return "infra_failure";
  if (patch_successfully_applied === false && patch_exists !== false) return "patch_not_applied";
  return patch_successfully_applied === undefined && infra_failure === undefined ? undefined : null;
}

function patchIn(folder: string): string | undefined {
  const path = join(folder, "patch.diff");
  return existsSync(path) ? readFileSync(path, "utf8") : undefined;
}

export const sweBench: Format = {
  name: "swe-bench",
  title: "SWE-bench",
  takes: { success: "resolved", group: "instance", reward: "the outcome" },
  isOutcomeFromChecks: true,
  withheld: ["tests_status"],
  gather: gatherInstances,
  folders: { files: ["report.json", "run_instance.log", "patch.diff"], recordIn: unreportedInstance },
  recognises(record) {
    const instances = Object.values(record);
    return instances.length > 0 && instances.every((instance) => isObject(instance) && hasKeys(instance, "resolved"));
  },
  select: () =>
    fields({
      resolved: true,
      tests_status: true,
      error: true,
      infra_failure: true,
      patch_exists: true,
      patch_successfully_applied: true,
    }),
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
  mapper:
    (file, { needs }) =>
    (instance) => {
      const task = String(instance.instance_id);
      const folder = dirname(file.home);
      // The harness gives each instance a folder of its own inside the run's.
      const isInPlace = basename(folder) === task;
      return {
        task,
        family: task.replace(/-[^-]*$/, ""),
        run: isInPlace ? dirname(folder) : folder,
        success: instance.resolved,
        reward: instance.resolved,
        error: errorOf(instance),
        response: isInPlace && selectReply(needs) !== false ? patchIn(dirname(file.path)) : undefined,
        checks: isObject(instance.tests_status) ? checksOf(instance.tests_status) : undefined,
      };
    },
};
