// Some tools log under such plain names that anyone's own log can look like theirs.
import { ALIASES } from "../../rollout/rollout.js";
import type { JsonObject } from "../../rollout/values.js";

const TASK_NAMES = ["task", "group", ...ALIASES.task!];
const ROLLOUT_TRAITS = [
  "id",
  "run",
  "family",
  "error",
  "tokens",
  ...ALIASES.tokens!,
  "truncated",
  ...ALIASES.truncated!,
];
/** A reward function can have such a name, but not beside a total. */
const TRAINING_FIGURES = ["kl", "entropy", "loss", "length", "logprob", "logprobs"];
const NO_REWARDS = new Set([...TASK_NAMES, ...ROLLOUT_TRAITS, "advantages", "ground_truth", "answer"]);
const ROW_INDEX = /^(__index_level_\d+__|Unnamed: \d+|index|level_0|)$/;

/** It states an outcome, names its task, or has a total reward beside columns that are no part of it. */
export function isHandWritten(record: JsonObject): boolean {
  const has = (key: string): boolean => record[key] !== undefined;
  return (
    has("success") || TASK_NAMES.some(has) || (has("reward") && [...ROLLOUT_TRAITS, ...TRAINING_FIGURES].some(has))
  );
}

/** The columns that are never paid, whichever tool wrote them: our own fields, and the row numbers that pandas adds. */
export function unpaidColumnsOf(sample: readonly JsonObject[]): string[] {
  return [...new Set(sample.flatMap(Object.keys))].filter((key) => NO_REWARDS.has(key) || ROW_INDEX.test(key));
}
