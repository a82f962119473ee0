import { dirname } from "node:path";
import { AuditError } from "../../rollout/errors.js";
import { fields } from "../../rollout/selection.js";
import type { JsonObject } from "../../rollout/values.js";
import { innerName, type Source } from "../sources/source.js";
import { asMessages, selectMessages } from "../transcript.js";
import { hasKeys, NO_OUTCOME, paidAndExtraColumns } from "./entries.js";
import type { Format } from "./format.js";
import { listOf, withoutRepeats } from "./ms-swift-repeats.js";
import { unpaidColumnsOf } from "./plain-columns.js";
import { isNamedByTrl } from "./trl-tables.js";
import { surveyCopiedTables } from "./wandb-copies.js";

const NOT_NUMBERS = new Set(["step", "gen_step", "prompt", "messages", "completion", "advantages", "solution"]);
const EXTRAS = ["num_turns", "entropy"];
const OWN_NAME = "completions.jsonl";

function isBatch(record: JsonObject): boolean {
  return [record.step ?? record.gen_step, record.prompt ?? record.messages, record.completion].every(Array.isArray);
}

/** Its Ray trainer writes a row for each rollout. So does its W&B table, which is named like TRL's. */
function isSingleRow(record: JsonObject, file: Source): boolean {
  if (hasKeys(record, "gen_step", "completion", "reward") && !Array.isArray(record.gen_step)) return true;
  return isNamedByTrl(file) && hasKeys(record, "step", "completion", "advantages") && !hasKeys(record, "advantage");
}

function isOwnFile(record: JsonObject, file: Source): boolean {
  const hasItsSteps = typeof listOf(record.step)[0] === "string" || hasKeys(record, "gen_step");
  return (innerName(file) === OWN_NAME && isBatch(record) && hasItsSteps) || isSingleRow(record, file);
}

function rowsOf(batch: JsonObject, file?: Source): JsonObject[] {
  if (file && !Array.isArray(batch.step) && isSingleRow(batch, file)) return [batch];
  const prompts = batch.prompt ?? batch.messages;
  if (!Array.isArray(prompts)) throw new AuditError("prompt is not a list. Check that every line is ms-swift's.");
  // A column of another length cannot be matched to the rows.
  const keys = Object.keys(batch).filter((key) => listOf(batch[key]).length === prompts.length);
  return prompts.map((_, index) => {
    const row: JsonObject = {};
    for (const key of keys) row[key] = listOf(batch[key])[index];
    return row;
  });
}

export const msSwift: Format = {
  name: "ms-swift",
  title: "ms-swift GRPO",
  takes: { success: NO_OUTCOME, group: "prompt", reward: "Σ reward functions" },
  withheld: ["prompt", "messages", "completion"],
  recognises: (record, file) => isBatch(record) || isSingleRow(record, file),
  isUnmistakable: isOwnFile,
  hasPlainNames: () => true,
  survey: surveyCopiedTables,
  select: ({ needs }) => fields({ completion: selectMessages(needs) }, true),
  nesting: { entries: rowsOf },
  sequence: (file, [first]) => (Array.isArray(first?.step) ? withoutRepeats(file) : undefined),
  mapper(file, { first, sample }) {
    const run = dirname(file.home);
    const columns = Object.keys(first);
    // The reward functions come before `advantages`, and whatever else was logged after it.
    const extras = new Set([
      ...EXTRAS,
      ...unpaidColumnsOf(sample),
      ...(columns.includes("advantages") ? columns.slice(columns.indexOf("advantages")) : []),
    ]);
    return (row) => ({
      prompt: row.prompt ?? row.messages,
      run,
      step: row.step ?? row.gen_step,
      ...paidAndExtraColumns(row, NOT_NUMBERS, extras),
      advantage: row.advantages,
      _audit: { relogs_batches: true },
      answer: row.solution,
      length: row.num_turns,
      messages: asMessages(row.completion),
    });
  },
};
