import { basename, dirname, join } from "node:path";
import { KeyFilter } from "../../rollout/key-filter.js";
import { valueAt } from "../../rollout/paths.js";
import { wants } from "../../rollout/rollout.js";
import { fields } from "../../rollout/selection.js";
import { isAbsent, isObject, type JsonObject, objectsIn } from "../../rollout/values.js";
import { readSideFile } from "../files.js";
import type { Source } from "../sources/source.js";
import { asMessages, selectMessages, TRANSCRIPT_KEYS } from "../transcript.js";
import { errorNamed, exceptionIn } from "./endings.js";
import { hasKeys, NO_OUTCOME, numericColumns, unreadPrompt } from "./entries.js";
import type { Format } from "./format.js";
import { exampleIn, runAndStepOf } from "./prime-rl.js";
import { examplesIn, nameByContent, withExamples } from "./verifiers-examples.js";

const METADATA = fields({ env: true, env_id: true, rollouts_per_example: true, num_examples: true });
const NOT_METRICS = new Set([
  "id",
  "example_id",
  "reward",
  "answer",
  "task",
  "step",
  "prompt",
  "completion",
  "info",
  "advantage",
  "is_truncated",
  "is_completed",
  "error",
]);
const METRICS = new KeyFilter((key) => !NOT_METRICS.has(key) && !key.endsWith("_ms"));
const ONLY_OURS = ["success", "ctrf", "checks", "group", "turns", "run"];
const TIMINGS = ["generation_ms", "timing", "is_completed"];

function metadataBeside(file: Source): JsonObject | undefined {
  const metadata = file.kind === "file" ? readSideFile(join(dirname(file.path), "metadata.json"), METADATA) : undefined;
  return isObject(metadata) ? metadata : undefined;
}

function isUnmistakable(record: JsonObject, file: Source): boolean {
  if (TIMINGS.some((key) => hasKeys(record, "example_id", key))) return true;
  const metadata = metadataBeside(file);
  return !isAbsent(metadata?.rollouts_per_example ?? metadata?.num_examples);
}

export const verifiers: Format = {
  name: "verifiers",
  title: "verifiers",
  takes: { success: NO_OUTCOME, group: "example_id, else the prompt", reward: "reward" },
  withheld: TRANSCRIPT_KEYS,
  recognises(record, file) {
    if (!hasKeys(record, "prompt", "completion", "reward")) return false;
    if (isUnmistakable(record, file)) return true;
    // Our own records may keep a prompt and a completion too, and then their `task` is the task.
    if (ONLY_OURS.some((key) => hasKeys(record, key)) || typeof record.id === "string") return false;
    const { task = "default", example_id, id, prompt } = record;
    return task === "default" || example_id !== undefined || (id !== undefined && Array.isArray(prompt));
  },
  isUnmistakable,
  hasPlainNames: (record) => !["example_id", "id", "task"].some((key) => hasKeys(record, key)),
  isSideFile: (record, { name }) =>
    !hasKeys(record, "reward") &&
    (hasKeys(record, "rollouts_per_example", "num_examples") ||
      (basename(name) === "metadata.json" && !isAbsent(record.env_id ?? record.env))),
  select: ({ needs, first }) => {
    const groupsByPrompt = isAbsent(first.example_id);
    return fields(
      {
        example_id: true,
        env_name: true,
        reward: true,
        answer: true,
        task: true,
        step: true,
        advantage: true,
        is_truncated: true,
        error: fields({ error: true, type: true }),
        token_usage: fields({ output_tokens: true }),
        prompt: groupsByPrompt || wants(needs, "prompt"),
        info: groupsByPrompt || needs.everything,
        completion: selectMessages(needs),
        metrics: wants(needs, "metrics"),
      },
      wants(needs, "metrics") && "scalar",
    );
  },
  async look(file, log) {
    const metadata = isAbsent(log.sample[0]?.example_id) ? metadataBeside(file) : undefined;
    return metadata && examplesIn(log, metadata);
  },
  sequence: ({ survey }) => (Array.isArray(survey?.detail) ? withExamples(survey.detail) : undefined),
  mapper(file, { needs }) {
    const metadata = metadataBeside(file);
    const family = metadata?.env_id ?? metadata?.env;
    const { run, step } = runAndStepOf(file);
    const readsMetrics = wants(needs, "metrics");
    return (row) => ({
      // Versions 0.1.3 to 0.1.5 give rollouts of one prompt different ids, so `id` is never used.
      task:
        exampleIn(row.env_name, row.example_id) ??
        (isAbsent(row.prompt) ? unreadPrompt("example_id") : nameByContent(row)),
      family,
      run,
      step: row.step ?? step,
      reward: row.reward,
      advantage: row.advantage,
      tokens: valueAt(row, "token_usage.output_tokens"),
      truncated: row.is_truncated,
      error: errorOf(row.error),
      prompt: row.prompt,
      answer: row.answer,
      messages: withGameReplies(asMessages(row.completion)),
      metrics: readsMetrics ? metricsOf(row) : undefined,
    });
  },
};

/** A game answers each move as the user. */
function withGameReplies(chat: unknown): unknown {
  if (!Array.isArray(chat)) return chat;
  const isReply = (turn: unknown): turn is JsonObject =>
    isObject(turn) && turn.role === "user" && !objectsIn(turn.content).some(({ type }) => type === "tool_result");
  return chat.map((turn: unknown) => (isReply(turn) ? { ...turn, type: "tool_result" } : turn));
}

/** Early versions log the exception's text, and later ones an object with its type. */
function errorOf(error: unknown): string | null | undefined {
  if (isAbsent(error)) return error;
  if (isObject(error)) return errorNamed(error.error ?? error.type);
  return error === "" ? null : exceptionIn(error);
}

function metricsOf(row: JsonObject): JsonObject {
  const columns = numericColumns(row, METRICS);
  return isObject(row.metrics) ? { ...columns, ...row.metrics } : columns;
}
