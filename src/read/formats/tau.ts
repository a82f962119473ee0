import { basename, dirname, join } from "node:path";
import { firstAt, valueAt } from "../../rollout/paths.js";
import { fields, union } from "../../rollout/selection.js";
import { isObject, type JsonObject, numberIn, objectsIn } from "../../rollout/values.js";
import { innerName, type Source } from "../sources/source.js";
import { selectMessages } from "../transcript.js";
import { errorNamed, exceptionIn, isLimit, sumOver } from "./endings.js";
import { entriesUnder, hasKeys, outcomeFrom, statesResult, unlessEmpty } from "./entries.js";
import type { Format } from "./format.js";
import { gatherSimulations } from "./tau-survey.js";

const takes = { success: "reward ≥ 1", group: "task_id", reward: "reward" };

function rewardFields(logged: unknown): JsonObject {
  const reward = numberIn(logged, "reward");
  return { reward, ...outcomeFrom(reward, 1e-6) };
}

function crashIn(info: unknown): string | null | undefined {
  if (!isObject(info)) return undefined;
  return info.error === undefined ? null : exceptionIn(info.error);
}

export const tauBench: Format = {
  name: "tau-bench",
  title: "tau-bench",
  takes,
  withheld: ["traj"],
  recognises: (record) => hasKeys(record, "task_id", "traj", "reward"),
  select: ({ needs }) =>
    fields({ task_id: true, reward: true, info: fields({ error: true }), traj: selectMessages(needs) }),
  mapper: (file) => (trial) => ({
    task: trial.task_id,
    run: file.home,
    error: crashIn(trial.info),
    messages: unlessEmpty(trial.traj),
    ...rewardFields(trial.reward),
  }),
};

function checksIn(info: unknown): JsonObject[] | undefined {
  const [actions, statements] = [valueAt(info, "action_checks"), valueAt(info, "communicate_checks")];
  if (!Array.isArray(actions) && !Array.isArray(statements)) return undefined;
  const check = (name: unknown, isMet: unknown): JsonObject => ({ name, status: isMet === true ? "passed" : "failed" });
  return [
    ...objectsIn(actions).map(({ action, action_match }) =>
      check(firstAt(action, ["action_id", "name"]), action_match),
    ),
    // What had to be said is log text, so it does not name the check.
    ...objectsIn(statements).map(({ met }, index) => check(`communicate_${index}`, met)),
  ];
}

const isSimulation = (record: JsonObject): boolean =>
  hasKeys(record, "task_id", "termination_reason", "reward_info") && !statesResult(record);
const simulations = entriesUnder("simulations");

/** A voice run is a folder: `results.json`, and a file for each simulation in `simulations/`. */
function runOf(file: Source, first: JsonObject): string {
  const folder = dirname(file.home);
  if (!isSimulation(first) || !innerName(file).endsWith(".json")) return file.home;
  return basename(folder) === "simulations" ? join(dirname(folder), "results.json") : folder;
}

const AGENT_FAILURES = ["too_many_errors", "agent_error"];

function errorOf(reason: unknown): string | null | undefined {
  if (typeof reason !== "string") return undefined;
  return reason.includes("error") && !AGENT_FAILURES.includes(reason) ? errorNamed(reason) : null;
}

export const tau2: Format = {
  name: "tau2",
  title: "tau2",
  takes,
  withheld: ["messages", "ticks"],
  recognises: (record) => Array.isArray(record.simulations) || isSimulation(record),
  gather: gatherSimulations,
  isSideFile: (record) => Array.isArray(record.simulation_index) && objectsIn(record.simulations).length === 0,
  select({ needs }) {
    const action_checks = fields({ action_match: true, action: fields({ action_id: true, name: true }) });
    return fields({
      id: true,
      task_id: true,
      reward_info: fields({ reward: true, action_checks, communicate_checks: fields({ met: true }) }),
      termination_reason: true,
      messages: union(
        selectMessages(needs),
        fields({ role: true, requestor: true, usage: fields({ completion_tokens: true }) }),
      ),
    });
  },
  nesting: {
    select: (entry) => union(entry, simulations.select(entry)),
    entries: (record) => (hasKeys(record, "task_id") ? [record] : simulations.entries(record)),
  },
  mapper:
    (file, { first }) =>
    (simulation) => {
      const messages = objectsIn(simulation.messages);
      const replies = messages.filter(({ role }) => role === "assistant");
      return {
        id: simulation.id,
        task: simulation.task_id,
        run: runOf(file, first),
        tokens: sumOver(replies, (reply) => valueAt(reply, "usage.completion_tokens")),
        truncated: isLimit(simulation.termination_reason),
        error: errorOf(simulation.termination_reason),
        checks: checksIn(simulation.reward_info),
        // The simulated user calls tools too, and the agent never sees their results.
        messages: unlessEmpty(messages.filter(({ requestor }) => requestor !== "user")),
        ...rewardFields(valueAt(simulation, "reward_info.reward")),
      };
    },
};
