import { firstAt, selectPaths, valueAt } from "../../rollout/paths.js";
import { wants } from "../../rollout/rollout.js";
import { fields, union } from "../../rollout/selection.js";
import { asNumber, isAbsent, isObject, type JsonObject, objectsIn } from "../../rollout/values.js";
import { selectMessages } from "../transcript.js";
import { anyOf, errorNamed, isLimit, sumOver } from "./endings.js";
import { entryList, hasKeys, NO_OUTCOME, statesResult, wantsAnswer } from "./entries.js";
import type { Format } from "./format.js";
import { exampleIn, isBesideTraceStream, runAndStepOf } from "./prime-rl.js";

const GROUP_PATHS = ["group.id", "group_id", "info.group_id"];
const INDEX_PATHS = ["task.data.idx", "task.idx"];
const ENVIRONMENT_PATHS = ["env.name", "env.id", "info.env_name"];
const SPLIT_PATHS = ["info.kind", "run.work.type"];
const STEP_PATHS = ["run.work.step", "run.step"];

/** A path resolves on the trace, then on its episode. */
function overlay(episode: JsonObject, trace: JsonObject): JsonObject {
  const own = Object.entries(trace).flatMap(([key, value]): [string, unknown][] => {
    const inherited = Object.hasOwn(episode, key) ? episode[key] : undefined;
    if (isAbsent(value) && inherited !== undefined) return [];
    return [[key, isObject(value) && isObject(inherited) ? overlay(inherited, value) : value]];
  });
  return { ...episode, ...Object.fromEntries(own) };
}

function isEpisode(record: JsonObject): boolean {
  if (!Array.isArray(record.traces) || !hasKeys(record, "id")) return false;
  return !statesResult(record) || objectsIn(record.traces).some((trace) => hasKeys(trace, "nodes"));
}

/** The trainer skips a trace that failed, though the rewards that it had earned by then stay in the log. */
function withoutUnpaidRewards(trace: JsonObject): JsonObject {
  return trace.ok === false ? { ...trace, rewards: undefined } : trace;
}

/** A trace that is `ok` may still list the errors of attempts that were retried. */
function errorOf({ ok, errors }: JsonObject): string | null | undefined {
  const last = objectsIn(errors).at(-1);
  if (ok === false || (ok !== true && last)) return errorNamed(last?.type);
  return ok === true || Array.isArray(errors) ? null : undefined;
}

function isTruncated({ is_truncated, stop_condition, calls }: JsonObject): boolean | undefined {
  if (typeof is_truncated === "boolean") return is_truncated;
  // An earlier call that ran out of tokens was retried, or the rollout went on from it.
  const last = objectsIn(calls).findLast(({ error }) => isAbsent(error));
  return anyOf([isLimit(stop_condition), isLimit(last?.finish_reason)]);
}

const isResult = (message: unknown): boolean => isObject(message) && message.role === "tool";

export const traces: Format = {
  name: "prime-rl",
  title: "verifiers v1 / prime-rl",
  takes: { success: NO_OUTCOME, group: "group id, else task", reward: "Σ score × weight" },
  withheld: ["nodes", "traces", "tools", "errors", "calls"],
  recognises: (record) => isEpisode(record) || (Array.isArray(record.nodes) && hasKeys(record, "rewards")),
  isUnmistakable: isBesideTraceStream,
  isSideFile: isBesideTraceStream,
  select({ needs, first }) {
    const message = selectMessages(needs);
    const isNamed = [first, ...objectsIn(first.traces)].some(
      (part) => !isAbsent(firstAt(part, ["task.key", ...INDEX_PATHS])),
    );
    const readsPrompt = !isNamed || wants(needs, "prompt");
    return union(
      selectPaths(["id", "rewards", "agent.trainable", "task.key"]),
      selectPaths([...GROUP_PATHS, ...INDEX_PATHS, ...ENVIRONMENT_PATHS, ...SPLIT_PATHS, ...STEP_PATHS]),
      selectPaths(["ok", "stop_condition", "is_truncated", "info.advantage"]),
      fields({
        nodes: message && fields({ sampled: true, message }),
        calls: fields({ finish_reason: true, error: fields({}), usage: fields({ completion_tokens: true }) }),
        errors: fields({ type: true }),
        metrics: wants(needs, "metrics"),
        task: fields({ data: fields({ prompt: readsPrompt, answer: wantsAnswer(needs) }) }),
      }),
    );
  },
  nesting: {
    select: (entry) => union(entry, fields({ traces: entry })),
    entries(record) {
      // The episode's id is shared by its traces, so a trace never inherits it.
      const episode = { ...record, id: undefined, traces: undefined };
      const own = entryList(record.traces, "traces");
      // An episode that crashed before its first trace still counts, as a rollout that cannot be scored.
      const all = own.length === 0 ? [record] : own.map((trace) => overlay(episode, trace));
      return all.filter((trace) => valueAt(trace, "agent.trainable") !== false).map(withoutUnpaidRewards);
    },
  },
  mapper(file) {
    const { run, step } = runAndStepOf(file);
    // One stream holds a run's training and evaluation episodes.
    const evaluation = run.endsWith("/eval") ? run : `${run}/eval`;
    return (trace) => ({
      id: trace.id,
      task: valueAt(trace, "task.key") ?? exampleIn(firstAt(trace, ENVIRONMENT_PATHS), firstAt(trace, INDEX_PATHS)),
      group: firstAt(trace, GROUP_PATHS),
      run: firstAt(trace, SPLIT_PATHS) === "eval" ? evaluation : run,
      step: firstAt(trace, STEP_PATHS) ?? step,
      rewards: trace.rewards,
      advantage: asNumber(valueAt(trace, "info.advantage")),
      tokens: sumOver(objectsIn(trace.calls), (call) => valueAt(call, "usage.completion_tokens")),
      truncated: isTruncated(trace),
      error: errorOf(trace),
      prompt: valueAt(trace, "task.data.prompt"),
      answer: valueAt(trace, "task.data.answer"),
      messages:
        Array.isArray(trace.nodes) && trace.nodes.length > 0
          ? objectsIn(trace.nodes).flatMap(({ sampled, message }) => (sampled || isResult(message) ? [message] : []))
          : undefined,
    });
  },
};
