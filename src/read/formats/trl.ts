import { dirname } from "node:path";
import { fields } from "../../rollout/selection.js";
import { isAbsent, type JsonObject } from "../../rollout/values.js";
import type { Source } from "../sources/source.js";
import { asMessages, selectMessages } from "../transcript.js";
import { hasKeys, NO_OUTCOME, paidAndExtraColumns } from "./entries.js";
import type { Format } from "./format.js";
import { unpaidColumnsOf } from "./plain-columns.js";
import { surveyTrl, type TrlColumns } from "./trl-survey.js";
import { isNamedByTrl, NOT_REWARDS, shapeOfTable } from "./trl-tables.js";

/** Early versions logged no advantage. */
function isOwnFile(record: JsonObject, file: Source): boolean {
  return isNamedByTrl(file) && hasKeys(record, "step", "prompt", "completion");
}

/** TRL writes the columns of `log_extra` after the rewards, so all from the first that cannot be a reward are extras. */
function columnsFromFirstText(sample: readonly JsonObject[]): string[] {
  const columns = Object.keys(sample[0] ?? {}).filter((key) => !NOT_REWARDS.has(key));
  const isText = (key: string): boolean => sample.some((row) => !isAbsent(row[key]) && typeof row[key] !== "number");
  const first = columns.findIndex((key, at) => at > 0 && isText(key));
  return first < 0 ? [] : columns.slice(first);
}

export const trl: Format = {
  name: "trl",
  title: "TRL GRPO",
  takes: { success: NO_OUTCOME, group: "prompt", reward: "Σ reward functions" },
  withheld: ["prompt", "completion"],
  // A reward function may be called `reward`, but `example_id` would make it another tool's log.
  recognises: (record, file) =>
    isOwnFile(record, file) || (hasKeys(record, ...NOT_REWARDS) && !hasKeys(record, "example_id")),
  isUnmistakable: isOwnFile,
  hasPlainNames: () => true,
  isSideFile: (record) => hasKeys(record, "log_history", "global_step"),
  look: shapeOfTable,
  survey: surveyTrl,
  select: ({ needs }) => fields({ prompt: true, completion: selectMessages(needs) }, "scalar"),
  mapper(file, { sample }) {
    const { run = dirname(file.home), detail } = file.survey ?? {};
    const { extraColumns = [], rewardNames = [] } = (detail ?? {}) as TrlColumns;
    const unpaid = unpaidColumnsOf(sample).filter((column) => !rewardNames.includes(column));
    // Only TRL's own file is sure to have its columns in TRL's order.
    const extras = new Set([...extraColumns, ...unpaid, ...(isNamedByTrl(file) ? columnsFromFirstText(sample) : [])]);
    return (row) => {
      const { rewards, metrics } = paidAndExtraColumns(row, NOT_REWARDS, extras);
      return {
        prompt: row.prompt,
        run,
        step: row.step,
        rewards,
        metrics: extras.size === 0 ? undefined : metrics,
        advantage: row.advantage,
        _audit: { relogs_batches: true },
        answer: row.solution,
        messages: asMessages(row.completion),
      };
    };
  },
};
