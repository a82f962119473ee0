import { dirname } from "node:path";
import { fields } from "../../rollout/selection.js";
import { asNumber } from "../../rollout/values.js";
import { innerName, type Source } from "../sources/source.js";
import { asMessages, selectMessages } from "../transcript.js";
import { hasKeys, numericColumns } from "./entries.js";
import type { Format } from "./format.js";

const NOT_REWARDS = new Set(["step", "prompt", "completion", "advantage"]);

const isNamedByTrl = (file: Source): boolean => /^completions_\d+\.parquet$/.test(innerName(file));

export const trl: Format = {
  name: "trl",
  title: "TRL GRPO",
  takes: { success: "none (name one with --success)", group: "prompt", reward: "Σ reward functions" },
  withheld: ["prompt", "completion"],
  // A reward function may be called `reward`, but `task` or `example_id` would make it another tool's log.
  recognises: (record, file) =>
    hasKeys(record, ...NOT_REWARDS) &&
    (isNamedByTrl(file) || (!hasKeys(record, "task") && !hasKeys(record, "example_id"))),
  isUnmistakable: (_record, file) => isNamedByTrl(file),
  select: ({ needs }) => fields({ prompt: true, completion: selectMessages(needs) }, "scalar"),
  mapper(file) {
    const run = dirname(file.home);
    return (row) => ({
      task: row.prompt,
      run,
      step: row.step,
      // NaN is a function that returned None for this completion. Text and booleans come from `log_extra`.
      rewards: numericColumns(
        row,
        (key) => NOT_REWARDS.has(key) || typeof row[key] !== "number" || Number.isNaN(row[key]),
      ),
      messages: asMessages(row.completion),
      _audit: { advantage: asNumber(row.advantage) },
    });
  },
};
