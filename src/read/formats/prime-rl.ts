import { dirname } from "node:path";
import type { JsonObject } from "../../rollout/values.js";
import type { Source } from "../sources/source.js";
import { hasKeys } from "./entries.js";

// `train/all/traces.jsonl`, and before that `train_rollouts.jsonl` and `eval_rollouts_<environment>.jsonl`.
const STEP_FILE = /^(.*)[\\/]rollouts[\\/]step_(\d+)[\\/](train|eval)(?:[\\/]|_rollouts(_[^\\/]+?)?\.jsonl)/;
const LIVE_FOLDER = /[\\/]traces[\\/]live[\\/]/;

/** What a file's place says of its rollouts. Outside prime-rl's folders, the run is the file's folder. */
export function runAndStepOf({ home }: Source): { run: string; step: string | undefined } {
  const [, above, step, split, environment = ""] = STEP_FILE.exec(home) ?? [];
  return { run: above === undefined ? dirname(home) : `${above}/${split}${environment}`, step };
}

/** A trace stream's index repeats each episode's reward; its annotations and live traces are only parts of episodes. */
export function isBesideTraceStream(record: JsonObject, { home }: Source): boolean {
  return (
    hasKeys(record, "trace_ids", "offset") ||
    hasKeys(record, "trace_id", "info", "offset") ||
    hasKeys(record, "trace_id", "info", "branches") ||
    (LIVE_FOLDER.test(home) && !hasKeys(record, "traces"))
  );
}

/** Each environment of a run numbers its examples from 0. */
export function exampleIn(environment: unknown, index: unknown): unknown {
  return typeof environment === "string" && environment !== "" && typeof index === "number"
    ? `${environment}/${index}`
    : index;
}
