import { basename, dirname, sep } from "node:path";
import { readReport } from "../../rollout/checks.js";
import { AuditError } from "../../rollout/errors.js";
import { fields } from "../../rollout/selection.js";
import { isAbsent, isObject, type JsonObject, numberIn, objectsIn } from "../../rollout/values.js";
import { readSideFile } from "../files.js";
import { JsonProblem } from "../json/problem.js";
import { innerName } from "../sources/source.js";
import { errorNamed, sumOver } from "./endings.js";
import { hasKeys, outcomeFrom, statesResult } from "./entries.js";
import type { Format, FormatContext } from "./format.js";
import { gatherTrials, isTrialName, trialIn } from "./harbor-folders.js";
import { messagesIn } from "./harbor-trajectory.js";
import { verifierOutputBeside } from "./harbor-verifier.js";

const USAGE = fields({ n_output_tokens: true, n_input_tokens: true, n_cache_tokens: true, cost_usd: true });
const EXCEPTION = fields({ exception_type: true });
const LIMIT_EXCEPTION = /^(AgentTimeout|ContextLength|ContextWindow|OutputLength)/;

/** A trial, or one of its steps. A value of another type in these places has none of the keys, so it reads as absent. */
interface Part extends JsonObject {
  readonly verifier_result?: JsonObject | null;
  readonly agent_result?: JsonObject | null;
}

interface Trial extends Part {
  readonly agent_info?: { readonly name?: unknown; readonly model_info?: JsonObject | null } | null;
}

export const harbor: Format = {
  name: "harbor",
  title: "Harbor",
  takes: { success: "verifier reward ≥ 1", group: "task", reward: "verifier reward" },
  isOutcomeFromChecks: true,
  // `config` holds environment variables, and the others can quote it.
  withheld: ["config", "exception_info", "step_results", "trial_uri"],
  gather: gatherTrials,
  folders: { files: ["result.json", "config.json", "trial.log"], isTypicalName: isTrialName, recordIn: trialIn },
  advice: { missingReport: "In Harbor this mostly means that the test runner never started" },
  verifierOutput: verifierOutputBeside,
  recognises: (record) => hasKeys(record, "trial_name", "task_name") && !statesResult(record),
  isSideFile: (record) => hasKeys(record, "n_total_trials") || hasKeys(record, "jobs_dir"),
  select: () =>
    fields({
      trial_name: true,
      task_name: true,
      verifier_result: fields({ rewards: true }),
      agent_info: fields({ name: true, model_info: fields({ name: true, provider: true }) }),
      agent_result: USAGE,
      exception_info: EXCEPTION,
      step_results: fields({
        step_name: true,
        verifier_result: fields({}),
        agent_result: USAGE,
        exception_info: EXCEPTION,
      }),
    }),
  mapper: (file, context) => (trial: Trial) => {
    const steps: Part[] = objectsIn(trial.step_results);
    // Results that were joined into one file, or copied out, have no folder to name them or to hold their reports.
    const isInPlace = innerName(file) === "result.json";
    const [name, home] = [dirname(file.name), dirname(file.home)];
    const ownFolders = foldersOf(dirname(file.path), steps);
    const folders = isInPlace ? ownFolders : [];
    const { reward, metrics } = rewardsOf(trial.verifier_result?.rewards);
    // A multi-step reward is the mean over verified steps only, so it can be 1 for unfinished work.
    const isVerified = steps.every((step) => !isAbsent(step.verifier_result));
    const { success, _audit } = outcomeFrom(isVerified ? reward : undefined);
    const { truncated, error } = endingOf([trial, ...steps]);
    const tokens = sumOver([trial], outputTokens) ?? sumOver(steps, outputTokens);
    return {
      id: isInPlace ? (name === "." ? basename(home) : name) : trial.trial_name,
      task: trial.task_name,
      run: runOf(isInPlace ? dirname(home) : home, trial),
      reward,
      metrics,
      length: tokens,
      tokens,
      truncated,
      error,
      ctrf: reportsIn(folders, context),
      messages: messagesIn(folders, context),
      success,
      _audit,
    };
  },
};

const outputTokens = (part: Part): unknown => part.agent_result?.n_output_tokens;

/** One job can try several agents and models on each task. */
function runOf(job: string, { agent_info: agent }: Trial): string {
  const model = joined(agent?.model_info?.provider, ":", agent?.model_info?.name);
  const names = joined(agent?.name, ", ", model);
  return names === "" ? job : `${job} (${names.replace(/[\\/]/g, ":")})`;
}

function joined(first: unknown, separator: string, second: unknown): string {
  return first && second ? `${first}${separator}${second}` : String(first || second || "");
}

/** An agent that ran out of time or context was cut short, and is still graded. Any other exception is an error. */
function endingOf(parts: Part[]): { truncated: boolean | undefined; error: string | null | undefined } {
  let truncated: boolean | undefined;
  let error: string | null | undefined;
  for (const { exception_info: exception } of parts) {
    if (exception === undefined) continue;
    const type = isObject(exception) ? errorNamed(exception.exception_type) : null;
    const isLimit = type !== null && LIMIT_EXCEPTION.test(type);
    truncated ||= isLimit;
    error ??= isLimit ? null : type;
  }
  return { truncated, error };
}

function foldersOf(trialFolder: string, steps: Part[]): string[] {
  return steps.length > 0 ? Array.from(steps, (step) => stepFolder(trialFolder, step)) : [trialFolder];
}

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

function reportsIn(folders: string[], { reportSelection, outputs }: FormatContext): unknown {
  const reports: unknown[] = [];
  for (const folder of folders) {
    const report = readSideFile(`${folder}${sep}verifier${sep}ctrf.json`, reportSelection, outputs);
    if (report !== undefined) reports.push(report instanceof JsonProblem || report === null ? {} : report);
  }
  if (reports.length <= 1) return reports[0];
  const read = reports.map(readReport);
  if (read.some(({ state }) => state === "malformed")) return {};
  return { results: { tests: read.flatMap(({ tests }) => tests) } };
}
