import { dirname } from "node:path";
import { fields } from "../../rollout/selection.js";
import { asNumber, isAbsent, type JsonObject } from "../../rollout/values.js";
import { innerName, type Source } from "../sources/source.js";
import { asMessages, selectMessages } from "../transcript.js";
import { hasKeys, numericColumns } from "./entries.js";
import type { Format } from "./format.js";

const NOT_REWARDS = new Set(["step", "prompt", "completion", "advantage"]);

const isNamedByTrl = (file: Source): boolean => /^completions_\d+\.parquet$/.test(innerName(file));

function columnsNotNumeric(sample: readonly JsonObject[]): Set<string> {
  const isOther = ([key, value]: [string, unknown]): boolean =>
    !NOT_REWARDS.has(key) && !isAbsent(value) && typeof value !== "number";
  return new Set(sample.flatMap((row) => Object.entries(row).filter(isOther)).map(([key]) => key));
}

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
  mapper(file, { sample }) {
    const run = dirname(file.home);
    // Only TRL's own file is sure to have its columns in TRL's order.
    const notNumeric = isNamedByTrl(file) ? columnsNotNumeric(sample) : new Set<string>();
    return (row) => {
      const keys = Object.keys(row);
      // TRL writes the columns of `log_extra` after the rewards, so all from the first that cannot be a reward are extras.
      const firstExtra = keys.findIndex((key, at) => notNumeric.has(key) && at > keys.indexOf("completion"));
      const extras = firstExtra < 0 ? [] : keys.slice(firstExtra);
      // NaN is a function that returned None for this completion.
      const isSkipped = (key: string): boolean =>
        NOT_REWARDS.has(key) || typeof row[key] !== "number" || Number.isNaN(row[key]);
      return {
        task: row.prompt,
        run,
        step: row.step,
        rewards: numericColumns(row, (key) => isSkipped(key) || extras.includes(key)),
        metrics: firstExtra < 0 ? undefined : numericColumns(row, (key) => isSkipped(key) || !extras.includes(key)),
        messages: asMessages(row.completion),
        _audit: { advantage: asNumber(row.advantage) },
      };
    };
  },
};
