import { dirname, join } from "node:path";
import { wants } from "../../rollout/rollout.js";
import { fields } from "../../rollout/selection.js";
import { isAbsent, isObject, type JsonObject } from "../../rollout/values.js";
import { readSideFile } from "../files.js";
import type { Source } from "../source.js";
import { asMessages, promptTask, selectMessages, TRANSCRIPT_KEYS } from "../transcript.js";
import { hasKeys, numericColumns, unreadPrompt } from "./entries.js";
import type { Format } from "./format.js";

const METADATA = fields({ env: true, env_id: true });
const NOT_METRICS = new Set(["id", "example_id", "reward", "answer", "task", "step", "prompt", "completion", "info"]);
const ONLY_OURS = ["success", "ctrf", "checks", "group", "turns", "run"];

function environmentBeside(file: Source): unknown {
  const metadata = file.kind === "file" ? readSideFile(join(dirname(file.path), "metadata.json"), METADATA) : undefined;
  return isObject(metadata) ? (metadata.env_id ?? metadata.env) : undefined;
}

export const verifiers: Format = {
  name: "verifiers",
  title: "verifiers",
  takes: { success: "none (name one with --success)", group: "example_id, else the prompt", reward: "reward" },
  withheld: TRANSCRIPT_KEYS,
  recognises(record, file) {
    if (!hasKeys(record, "prompt", "completion", "reward")) return false;
    if (environmentBeside(file) !== undefined) return true;
    // Our own records may keep a prompt and a completion too.
    return !ONLY_OURS.some((key) => hasKeys(record, key)) && typeof record.id !== "string";
  },
  isSideFile: (record) => hasKeys(record, "rollouts_per_example", "num_examples") && !hasKeys(record, "reward"),
  select: ({ needs, first }) => {
    const groupsByPrompt = isAbsent(first.example_id);
    return fields(
      {
        ...{ example_id: true, reward: true, answer: true, task: true, step: true },
        ...{ prompt: groupsByPrompt, info: groupsByPrompt || needs.everything },
        completion: selectMessages(needs),
        metrics: wants(needs, "metrics"),
      },
      wants(needs, "metrics") && "scalar",
    );
  },
  mapper(file, { needs }) {
    const family = environmentBeside(file);
    const run = dirname(file.home);
    const readsMetrics = wants(needs, "metrics");
    return (row) => ({
      // Versions 0.1.3 to 0.1.5 give rollouts of one prompt different ids, so `id` is never used.
      task:
        row.example_id ??
        promptTask(row.prompt ?? unreadPrompt("example_id"), [row.prompt, row.answer, row.info, row.task]),
      family,
      run,
      step: row.step,
      reward: row.reward,
      answer: row.answer,
      messages: asMessages(row.completion),
      metrics: readsMetrics ? metricsOf(row) : undefined,
    });
  },
};

function metricsOf(row: JsonObject): JsonObject {
  const columns = numericColumns(row, (key) => NOT_METRICS.has(key) || key.endsWith("_ms"));
  return isObject(row.metrics) ? { ...columns, ...row.metrics } : columns;
}
