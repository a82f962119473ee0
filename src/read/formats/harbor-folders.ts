import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { ensured, groupedBy } from "../../rollout/collections.js";
import { selectPaths, valueAt } from "../../rollout/paths.js";
import { fields, type Selection } from "../../rollout/selection.js";
import { isObject, type JsonObject } from "../../rollout/values.js";
import { readSideFile } from "../files.js";
import { JsonProblem } from "../json/problem.js";
import { parentSource, SAMPLED_FOLDERS, type Source } from "../sources/source.js";
import type { Reading } from "./format.js";

const RESULT_MARKS = fields({ trial_name: true, task_name: true, n_total_trials: true });
const TRIAL_MARKS = ["verifier", "agent", "trial.log"];
const AGENT_KEYS = ["name", "import_path", "model_name"];
const AGENT_CONFIG = selectPaths(AGENT_KEYS.map((key) => `agent.${key}`));
const AGENT_OF_RESULT = fields({ agent_info: true, config: AGENT_CONFIG });

const isResult = (value: unknown): value is JsonObject =>
  isObject(value) && value.trial_name !== undefined && value.task_name !== undefined;
const hasMarks = ({ path }: Source): boolean => TRIAL_MARKS.some((mark) => existsSync(path + sep + mark));
export const isTrialName = (name: string): boolean => name.includes("__");
const isNamedAsTrial = ({ home }: Source): boolean => isTrialName(basename(home));

/** The result of a folder in a job. A trial that never wrote one gets a result of unknown outcome. */
export function trialIn(folder: Source, selection: Selection, reading: Reading): JsonObject | JsonProblem | undefined {
  const result = readSideFile(`${folder.path}${sep}result.json`, selection, reading.outputs);
  if (result instanceof JsonProblem) return isNamedAsTrial(folder) || hasMarks(folder) ? result : undefined;
  if (result !== undefined || !hasMarks(folder)) return isResult(result) ? result : undefined;
  const name = basename(folder.home);
  return {
    trial_name: name,
    task_name: name.replace(/^(.+)__.*$/, "$1"),
    agent_info: agentOfUnfinished(folder, reading),
    exception_info: { exception_type: "no_result" },
  };
}

/** By job and configuration. The search lists the whole job, and thousands of its trials may be unfinished. */
const agentsFound = new WeakMap<Reading, Map<string, unknown>>();

/** Only a result names its agent, so a trial without one takes the name from another that was configured alike. */
function agentOfUnfinished(folder: Source, reading: Reading): unknown {
  const configured = valueAt(readSideFile(join(folder.path, "config.json"), AGENT_CONFIG), "agent");
  const job = join(folder.path, "..");
  const found = agentsFound.get(reading) ?? new Map();
  agentsFound.set(reading, found);
  return ensured(found, JSON.stringify({ job, configured }), () => agentConfiguredAs(configured, job));
}

function agentConfiguredAs(configured: unknown, job: string): unknown {
  for (const sibling of readdirSync(job).sort()) {
    const result = readSideFile(join(job, sibling, "result.json"), AGENT_OF_RESULT);
    if (!isObject(result) || result.agent_info === undefined) continue;
    const isAlike = (key: string): boolean =>
      (valueAt(configured, key) ?? null) === (valueAt(result, `config.agent.${key}`) ?? null);
    if (configured === undefined || AGENT_KEYS.every(isAlike)) return result.agent_info;
  }
  return undefined;
}

/** By its own files, wherever it lies. */
function isTrial(folder: Source): boolean {
  const result = readSideFile(join(folder.path, "result.json"), RESULT_MARKS);
  return result instanceof JsonProblem ? hasMarks(folder) : isResult(result);
}

function isJob(path: string, subfolders: Source[]): boolean {
  const result = readSideFile(join(path, "result.json"), RESULT_MARKS);
  return (isObject(result) && result.n_total_trials !== undefined) || subfolders.some(isTrial);
}

/** Claims the folders that are trials. A job has thousands, so those with a trial's name are not opened here. */
export function gatherTrials(sources: Source[], parent?: Source): Source[] {
  const jobOf = ({ kind, format, path }: Source): string | undefined =>
    kind === "folder" && format === undefined ? (parent?.path ?? dirname(resolve(path))) : undefined;
  const jobs = new Set<string | undefined>();
  for (const [path, subfolders] of groupedBy(sources, jobOf)) if (isJob(path, subfolders)) jobs.add(path);
  const listing: Reading = { outputs: [] };
  let trials = 0;
  const claimed = sources.map((source) =>
    jobs.has(jobOf(source)) && (isNamedAsTrial(source) || trialIn(source, RESULT_MARKS, listing) !== undefined)
      ? { ...source, format: "harbor", isSampled: ++trials <= SAMPLED_FOLDERS }
      : source,
  );
  return parent ? claimed : withoutPartsOfTrials(claimed);
}

/** A glob, ours or the shell's, also matches the files inside a trial. They belong to that trial. */
function withoutPartsOfTrials(sources: Source[]): Source[] {
  const owners = new Map<string, Source>();
  for (const source of sources) {
    const { format, home } = source;
    if (format === "harbor") owners.set(home, source);
    else if (home.endsWith(`${sep}result.json`) && !owners.has(dirname(home))) owners.set(dirname(home), source);
  }
  if (owners.size === 0) return sources;
  const known = new Map<string, boolean>();
  const isInTrial = (folder: string): boolean =>
    ensured(known, folder, () => {
      const owner = owners.get(folder);
      if (owner && (owner.kind === "folder" || isTrial(parentSource(owner)))) return true;
      return dirname(folder) !== folder && isInTrial(dirname(folder));
    });
  return sources.filter((source) => {
    const folder = dirname(source.home);
    return !isInTrial(owners.get(folder) === source ? dirname(folder) : folder);
  });
}
