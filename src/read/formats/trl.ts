import { dirname } from "node:path";
import { fields } from "../../rollout/selection.js";
import { asNumber } from "../../rollout/values.js";
import { asMessages, selectMessages } from "../transcript.js";
import { hasKeys, numericColumns } from "./entries.js";
import type { Format } from "./format.js";

const NOT_REWARDS = new Set(["step", "prompt", "completion", "advantage"]);

export const trl: Format = {
  name: "trl",
  title: "TRL GRPO",
  takes: { success: "none (name one with --success)", group: "prompt", reward: "Σ reward functions" },
  withheld: ["prompt", "completion"],
  // A reward function may be called `reward`, but `task` or `example_id` would make it another tool's log.
  recognises: (record) => hasKeys(record, ...NOT_REWARDS) && !hasKeys(record, "task") && !hasKeys(record, "example_id"),
  select: ({ needs }) => fields({ prompt: true, completion: selectMessages(needs) }, "scalar"),
  mapper(file) {
    const run = dirname(file.home);
    return (row) => ({
      task: row.prompt,
      run,
      step: row.step,
      // NaN is a function that returned None for this completion.
      rewards: numericColumns(row, (key) => NOT_REWARDS.has(key) || Number.isNaN(row[key])),
      messages: asMessages(row.completion),
      _audit: { advantage: asNumber(row.advantage) },
    });
  },
};
