// What shows records that no tool claims to be rollouts, and not a config or a summary.
import { rootsOf, selectPaths, valueAt } from "../../rollout/paths.js";
import { ALIASES, ROLLOUT_FIELDS } from "../../rollout/rollout.js";
import { asNumber, isAbsent, isObject, type JsonObject, objectsIn } from "../../rollout/values.js";
import { parseSuccessRule } from "../records/success-rule.js";
import type { ReadSettings } from "../settings.js";
import { visitRecords } from "../sources/content.js";
import type { Source } from "../sources/source.js";
import type { Log } from "./log.js";

/** An outcome or reward by our name or the user's, or only a `score` beside a task. */
export type Evidence = "named" | "score" | undefined;

const TASK_KEYS = ["task", "group", "prompt", ...ALIASES.task!, ...ALIASES.prompt!];
const RESULT_FIELDS = ["success", "reward", "rewards", "ctrf", "checks", "turns", "scores"];

export function resultPaths({ fields, success = "success" }: ReadSettings): string[] {
  const mapped = fields.filter(([name]) => RESULT_FIELDS.includes(name)).map(([, path]) => path);
  return [...RESULT_FIELDS, ...mapped, parseSuccessRule(success).path ?? "success"];
}

function lowerCased(record: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key.trim().toLowerCase(), value]));
}

function taskIn(record: JsonObject): unknown {
  return TASK_KEYS.map((key) => record[key]).find((task) => !isAbsent(task));
}

/** A table of mean scores has one row for each task. */
export function repeatsTask(sample: JsonObject[]): boolean {
  const records = sample.map(lowerCased);
  const groups = new Set(records.map((record) => JSON.stringify([taskIn(record), record.step])));
  return groups.size < sample.length || records.some(({ score }) => Array.isArray(score));
}

export function evidenceIn(records: readonly JsonObject[], paths: readonly string[]): Evidence {
  // A training config can have a section called `reward`.
  const isNamed = (record: JsonObject): boolean =>
    paths.some((path) => {
      const value = valueAt(record, path);
      return value !== undefined && !(path === "reward" && isObject(value) && isAbsent(value.score));
    });
  const hasScore = (record: JsonObject): boolean => {
    const score: unknown = Array.isArray(record.score) ? record.score[0] : record.score;
    return !isObject(score) && asNumber(score) !== undefined && taskIn(record) !== undefined;
  };
  const any = (test: typeof isNamed): boolean => records.some((record) => test(record) || test(lowerCased(record)));
  return any(isNamed) ? "named" : any(hasScore) ? "score" : undefined;
}

/** Looks through a whole log, whose first rollouts may all have crashed. This uses it up. */
export async function laterEvidenceIn(file: Source, { container }: Log, paths: readonly string[]): Promise<Evidence> {
  let evidence: Evidence;
  await visitRecords(container, file, selectPaths([...paths, "score", ...TASK_KEYS]), (record) => {
    if (evidence !== "named") evidence = evidenceIn([record], paths) ?? evidence;
  });
  return evidence;
}

/** The keys of a document's lists of records, unless the document is itself a rollout, and those are its parts. */
export function listKeysOf(
  document: JsonObject,
  settings: ReadSettings,
  isLog: (records: JsonObject[]) => boolean,
): string[] {
  const ownKeys = [...ROLLOUT_FIELDS, ...settings.needs.paths.flatMap(rootsOf)];
  const keys = Object.keys(document).filter((name) => {
    const list = document[name];
    return !ownKeys.includes(name) && Array.isArray(list) && list.length > 0 && list.every(isObject) && isLog(list);
  });
  const namesTask = (record: JsonObject): boolean => taskIn(record) !== undefined;
  const partsNameTasks = keys.some((key) => objectsIn(document[key]).some(namesTask));
  const evidence = evidenceIn([document], resultPaths(settings));
  const isRollout = evidence !== undefined && (!partsNameTasks || (evidence === "named" && namesTask(document)));
  return isRollout ? [] : keys;
}
