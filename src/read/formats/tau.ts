import { valueAt } from "../../rollout/paths.js";
import { fields } from "../../rollout/selection.js";
import { type JsonObject, numberIn, objectsIn } from "../../rollout/values.js";
import { selectMessages } from "../transcript.js";
import { entriesUnder, hasKeys, outcomeFrom } from "./entries.js";
import type { Format } from "./format.js";

const takes = { success: "reward ≥ 1", group: "task_id", reward: "reward" };

function rewardFields(logged: unknown): JsonObject {
  const reward = numberIn(logged, "reward");
  return { reward, ...outcomeFrom(reward, (value) => value >= 1 - 1e-6) };
}

export const tauBench: Format = {
  name: "tau-bench",
  title: "tau-bench",
  takes,
  withheld: ["traj"],
  recognises: (record) => hasKeys(record, "task_id", "traj", "reward"),
  select: ({ needs }) => fields({ task_id: true, reward: true, traj: selectMessages(needs) }),
  mapper: (file) => (trial) => ({
    task: trial.task_id,
    run: file.home,
    messages: trial.traj,
    ...rewardFields(trial.reward),
  }),
};

function actionCheck(check: JsonObject): JsonObject {
  const name = valueAt(check, "action.action_id") ?? valueAt(check, "action.name");
  return { name, status: check.action_match === true ? "passed" : "failed" };
}

export const tau2: Format = {
  name: "tau2",
  title: "tau2",
  takes,
  withheld: ["messages", "ticks"],
  recognises: (record) => Array.isArray(record.simulations),
  select({ needs }) {
    const action_checks = fields({ action_match: true, action: fields({ action_id: true, name: true }) });
    return fields({
      id: true,
      task_id: true,
      reward_info: fields({ reward: true, action_checks }),
      messages: selectMessages(needs),
    });
  },
  nesting: entriesUnder("simulations"),
  mapper: (file) => (simulation) => {
    const actions = valueAt(simulation, "reward_info.action_checks");
    return {
      id: simulation.id,
      task: simulation.task_id,
      run: file.home,
      checks: Array.isArray(actions) ? objectsIn(actions).map(actionCheck) : undefined,
      messages: simulation.messages,
      ...rewardFields(valueAt(simulation, "reward_info.reward")),
    };
  },
};
