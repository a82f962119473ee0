import { valueAt } from "../../rollout/paths.js";
import { wants } from "../../rollout/rollout.js";
import { fields } from "../../rollout/selection.js";
import { isAbsent, isObject, type JsonObject } from "../../rollout/values.js";
import { selectMessages } from "../transcript.js";
import { anyOf, errorNamed, isLimit } from "./endings.js";
import { hasKeys, unlessEmpty, unreadPrompt, wantsAnswer } from "./entries.js";
import type { Format } from "./format.js";

/** An attempt that failed is logged with a reward of 0, which Gym's own figures ignore. */
function withoutUnpaidReward(row: JsonObject): JsonObject {
  if (isAbsent(row._ng_failure_class) || row._ng_failure_counts_as_zero === true) return row;
  return { ...row, reward: undefined, reward_components: undefined, resolved: undefined };
}

function isTruncated({ truncated, response }: JsonObject): boolean | undefined {
  const details = valueAt(response, "incomplete_details");
  const ofResponse = isObject(details) ? isLimit(details.reason) : details === null ? false : undefined;
  return anyOf([typeof truncated === "boolean" ? truncated : undefined, ofResponse]);
}

export const nemoGym: Format = {
  name: "nemo-gym",
  title: "NeMo Gym",
  takes: { success: "resolved", group: "task index, else the input", reward: "reward" },
  withheld: ["responses_create_params", "response"],
  // A data set has the request alone.
  recognises: (record) =>
    hasKeys(record, "responses_create_params", "response") ||
    hasKeys(record, "responses_create_params", "reward") ||
    hasKeys(record, "_ng_failure_class"),
  isUnmistakable: (record) => hasKeys(record, "_ng_task_index"),
  isSideFile: (_record, { name }) => /_(materialized_inputs|reward_profiling)(\.[a-z]+)*$/.test(name),
  select({ needs, first }) {
    return fields({
      _ng_task_index: true,
      _ng_failure_class: true,
      _ng_failure_counts_as_zero: true,
      reward: true,
      resolved: true,
      reward_components: true,
      truncated: true,
      expected_answer: wantsAnswer(needs),
      responses_create_params: (isAbsent(first._ng_task_index) || wants(needs, "prompt")) && fields({ input: true }),
      response: fields({
        output: selectMessages(needs),
        usage: fields({ output_tokens: true }),
        incomplete_details: true,
      }),
    });
  },
  nesting: { entries: (row) => [withoutUnpaidReward(row)] },
  mapper(file) {
    const run = file.home.replace(/_failures(?=\.jsonl(\.[a-z]+)?$)/, "");
    return (row) => {
      const input = valueAt(row, "responses_create_params.input");
      if (isAbsent(row._ng_task_index ?? input)) unreadPrompt("_ng_task_index");
      return {
        task: row._ng_task_index,
        run,
        success: row.resolved,
        reward: row.reward,
        rewards: row.reward_components,
        tokens: valueAt(row, "response.usage.output_tokens"),
        truncated: isTruncated(row),
        error: isAbsent(row._ng_failure_class) ? null : errorNamed(row._ng_failure_class),
        prompt: input,
        answer: row.expected_answer,
        messages: unlessEmpty(valueAt(row, "response.output")),
      };
    };
  },
};
