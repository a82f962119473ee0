import { dirname } from "node:path";
import { fields } from "../../rollout/selection.js";
import { asNumber, type JsonObject } from "../../rollout/values.js";
import { selectReply } from "../transcript.js";
import { hasKeys, NO_OUTCOME } from "./entries.js";
import type { Format } from "./format.js";

const IN_PLACE = /^(.*rollout)[\\/](\d+)[\\/][^\\/]+$/;

/** With untrained feedback between turns, AReaL cuts `prompt` too late, so it holds the start of each reply. */
function promptsHoldReplies(sample: readonly JsonObject[]): boolean {
  const prompts = new Map(sample.map(({ task_id, prompt }) => [task_id, prompt]));
  return sample.some(({ task_id, prompt }) => prompts.get(task_id) !== prompt);
}

export const areal: Format = {
  name: "areal",
  title: "AReaL",
  takes: { success: NO_OUTCOME, group: "task_id", reward: "reward" },
  withheld: ["prompt", "completion", "segments"],
  recognises: (record) => hasKeys(record, "task_id", "sample_idx", "seqlen", "prompt_len", "reward"),
  select: ({ needs }) =>
    fields({
      task_id: true,
      seqlen: true,
      prompt_len: true,
      tail_version: true,
      reward: true,
      prompt: true,
      completion: selectReply(needs),
    }),
  mapper(file, { sample, remark }) {
    const [, run = dirname(file.home), version] = IN_PLACE.exec(file.home) ?? [];
    const isNamedByRequest = promptsHoldReplies(sample);
    if (isNamedByRequest) remark("AReaL's prompts hold part of the reply, so tasks are named by task_id");
    return (row) => {
      const [total, ofPrompt] = [asNumber(row.seqlen), asNumber(row.prompt_len)];
      return {
        // `task_id` counts the requests of a run: the same problem gets another each time it comes round.
        group: row.task_id,
        task: isNamedByRequest ? `request-${row.task_id}` : undefined,
        prompt: row.prompt,
        run,
        step: version ?? row.tail_version,
        reward: row.reward,
        tokens: total === undefined || ofPrompt === undefined ? undefined : total - ofPrompt,
        response: row.completion,
      };
    };
  },
};
