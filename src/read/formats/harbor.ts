import { basename, dirname, sep } from "node:path";
import { readReport } from "../../rollout/checks.js";
import { AuditError } from "../../rollout/errors.js";
import { valueAt } from "../../rollout/paths.js";
import { wants } from "../../rollout/rollout.js";
import { fields, union } from "../../rollout/selection.js";
import { isAbsent, isObject, type JsonObject, numberIn, objectsIn, TOLERANCE } from "../../rollout/values.js";
import { readSideFile } from "../files.js";
import { JsonProblem } from "../json/problem.js";
import { innerName } from "../sources/source.js";
import { hasKeys, outcomeFrom, statesResult } from "./entries.js";
import type { Format, FormatContext } from "./format.js";

const MESSAGE = fields({ role: true, content: true, tool_calls: fields({}) });
const ATIF_STEP = fields({ source: true, message: true, tool_calls: fields({}), is_copied_context: true });
const TRAJECTORY = union(MESSAGE, fields({ steps: ATIF_STEP }));

export const harbor: Format = {
  name: "harbor",
  title: "Harbor",
  takes: { success: "verifier reward ≥ 1", group: "task", reward: "verifier reward" },
  gatesOnChecks: true,
  // `config` holds environment variables, and the others can quote it.
  withheld: ["config", "exception_info", "step_results", "trial_uri"],
  recognises: (record) => hasKeys(record, "trial_name", "task_name") && !statesResult(record),
  isSideFile: (record) => hasKeys(record, "n_total_trials") || hasKeys(record, "jobs_dir"),
  select: () =>
    fields({
      trial_name: true,
      task_name: true,
      verifier_result: fields({ rewards: true }),
      agent_result: fields({ n_output_tokens: true, n_input_tokens: true, n_cache_tokens: true, cost_usd: true }),
      step_results: fields({ step_name: true, verifier_result: fields({}) }),
    }),
  mapper: (file, context) => (trial) => {
    const steps = objectsIn(trial.step_results);
    const trialFolder = dirname(file.path);
    // Results that were joined into one file, or copied out, have no folder to name them or to hold their reports.
    const isInPlace = innerName(file) === "result.json";
    const ownFolders = steps.length > 0 ? steps.map((step) => stepFolder(trialFolder, step)) : [trialFolder];
    const folders = isInPlace ? ownFolders : [];
    const trialPath = dirname(file.name) === "." ? basename(dirname(file.home)) : dirname(file.name);
    const { reward, metrics } = rewardsOf(valueAt(trial, "verifier_result.rewards"));
    // A multi-step reward is the mean over verified steps only, so it can be 1 for unfinished work.
    const isVerified = steps.every((step) => !isAbsent(step.verifier_result));
    const readsTrajectory = ["tool_calls", "response", "messages"].some((field) => wants(context.needs, field));
    return {
      id: isInPlace ? trialPath : trial.trial_name,
      task: trial.task_name,
      run: dirname(isInPlace ? dirname(file.home) : file.home),
      reward,
      metrics,
      length: valueAt(trial, "agent_result.n_output_tokens"),
      ctrf: joinReports(folders.map((folder) => reportIn(folder, context))),
      messages: readsTrajectory ? messagesIn(folders, context) : undefined,
      ...outcomeFrom(isVerified ? reward : undefined, (value) => value >= 1 - TOLERANCE),
    };
  },
};

function stepFolder(trialFolder: string, { step_name }: JsonObject): string {
  const name = String(step_name);
  if (name.split(/[\\/]/).includes("..")) throw new AuditError("a step_name leaves the trial's folder. Correct it.");
  return [trialFolder, "steps", name].join(sep);
}

function rewardsOf(rewards: unknown): { reward: number | undefined; metrics: JsonObject | undefined } {
  if (!isObject(rewards)) return { reward: undefined, metrics: undefined };
  const entries = Object.entries(rewards);
  const main = entries.length === 1 ? entries[0] : entries.find(([name]) => name === "reward");
  const others = entries.filter((entry) => entry !== main);
  return {
    reward: numberIn(main?.[1], "the verifier's reward"),
    metrics: others.length > 0 ? Object.fromEntries(others) : undefined,
  };
}

function reportIn(folder: string, { reportSelection, outputs }: FormatContext): unknown {
  const report = readSideFile(`${folder}${sep}verifier${sep}ctrf.json`, reportSelection, outputs);
  return report instanceof JsonProblem || report === null ? {} : report;
}

function joinReports(found: unknown[]): unknown {
  const reports = found.filter((report) => report !== undefined);
  if (reports.length <= 1) return reports[0];
  const read = reports.map(readReport);
  if (read.some(({ state }) => state === "malformed")) return {};
  return { results: { tests: read.flatMap(({ tests }) => tests) } };
}

/** An ATIF trajectory or a bare chat, as chat messages. */
function messagesIn(folders: string[], { outputs }: FormatContext): JsonObject[] | undefined {
  const chats = folders.flatMap((folder) => {
    const trajectory = readSideFile(`${folder}${sep}agent${sep}trajectory.json`, TRAJECTORY, outputs);
    if (Array.isArray(trajectory)) return [objectsIn(trajectory)];
    if (!isObject(trajectory) || !Array.isArray(trajectory.steps)) return [];
    const own = objectsIn(trajectory.steps).filter((step) => step.source === "agent" && !step.is_copied_context);
    return [own.map(({ message, tool_calls }) => ({ role: "assistant", content: message, tool_calls }))];
  });
  return chats.length > 0 ? chats.flat() : undefined;
}
