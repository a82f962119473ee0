import { valueAt } from "../../rollout/paths.js";
import { wants } from "../../rollout/rollout.js";
import { fields, union } from "../../rollout/selection.js";
import { isAbsent, objectsIn } from "../../rollout/values.js";
import { promptTask, responseOf, selectMessages } from "../transcript.js";
import { hasKeys, unreadPrompt } from "./entries.js";
import type { Format } from "./format.js";

export const nemoGym: Format = {
  name: "nemo-gym",
  title: "NeMo Gym",
  takes: { success: "resolved", group: "task index, else the input", reward: "reward" },
  withheld: ["responses_create_params", "response"],
  // A data set has the request alone.
  recognises: (record) =>
    hasKeys(record, "responses_create_params", "response") || hasKeys(record, "responses_create_params", "reward"),
  isUnmistakable: (record) => hasKeys(record, "_ng_task_index"),
  isSideFile: (_record, { name }) => /_(materialized_inputs|reward_profiling)(\.[a-z]+)*$/.test(name),
  select({ needs, first }) {
    const messages = selectMessages(needs);
    return fields({
      ...{ _ng_task_index: true, reward: true, resolved: true, reward_components: true },
      responses_create_params: isAbsent(first._ng_task_index) && fields({ input: true }),
      response: messages && fields({ output: union(messages, fields({ type: true })) }),
    });
  },
  mapper(file, { needs }) {
    const readsReply = needs.everything || needs.paths.includes("response");
    const countsCalls = wants(needs, "tool_calls");
    return (row) => {
      const input = valueAt(row, "responses_create_params.input");
      const messages = valueAt(row, "response.output");
      const calls = objectsIn(messages).filter(({ type }) => type === "function_call");
      return {
        task: row._ng_task_index ?? promptTask(input ?? unreadPrompt("_ng_task_index"), input),
        run: file.home,
        success: row.resolved,
        reward: row.reward,
        rewards: row.reward_components,
        messages,
        response: readsReply ? (responseOf({ messages }) ?? null) : undefined,
        tool_calls: countsCalls && Array.isArray(messages) ? calls.length : undefined,
      };
    };
  },
};
