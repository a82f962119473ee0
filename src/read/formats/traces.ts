import { dirname } from "node:path";
import { selectPaths, valueAt } from "../../rollout/paths.js";
import { fields, union } from "../../rollout/selection.js";
import { isAbsent, isObject, type JsonObject, objectsIn } from "../../rollout/values.js";
import { selectMessages } from "../transcript.js";
import { entryList, hasKeys } from "./entries.js";
import type { Format } from "./format.js";

const GROUP_PATHS = ["group.id", "group_id", "info.group_id"];
const TASK_PATHS = ["task.key", "task.data.idx"];
const STEP_PATHS = ["run.work.step", "run.step"];
const PRIME_RL_FOLDERS = /^(.*)[\\/]rollouts[\\/]step_(\d+)[\\/](train|eval)(?:[\\/]|$)/;

function firstAt(record: JsonObject, paths: string[]): unknown {
  for (const path of paths) {
    const value = valueAt(record, path);
    if (!isAbsent(value)) return value;
  }
  return undefined;
}

/** A path resolves on the trace, then on its episode. */
function overlay(episode: JsonObject, trace: JsonObject): JsonObject {
  const own = Object.entries(trace).flatMap(([key, value]): [string, unknown][] => {
    const inherited = Object.hasOwn(episode, key) ? episode[key] : undefined;
    if (isAbsent(value) && inherited !== undefined) return [];
    return [[key, isObject(value) && isObject(inherited) ? overlay(inherited, value) : value]];
  });
  return { ...episode, ...Object.fromEntries(own) };
}

export const traces: Format = {
  name: "prime-rl",
  title: "verifiers v1 / prime-rl",
  takes: { success: "none (name one with --success)", group: "group id, else task", reward: "Σ score × weight" },
  withheld: ["nodes", "traces", "tools"],
  recognises: (record) =>
    (Array.isArray(record.traces) && hasKeys(record, "id")) ||
    (Array.isArray(record.nodes) && hasKeys(record, "rewards")),
  select({ needs }) {
    const message = selectMessages(needs);
    return union(
      selectPaths(["id", "rewards", "agent.trainable", ...GROUP_PATHS, ...TASK_PATHS, ...STEP_PATHS]),
      fields({ nodes: message && fields({ sampled: true, message }) }),
    );
  },
  nesting: {
    select: (entry) => union(entry, fields({ traces: entry })),
    entries(record) {
      // The episode's id is shared by its traces, so a trace never inherits it.
      const episode = { ...record, id: undefined, traces: undefined };
      const all = isAbsent(record.traces)
        ? [record]
        : entryList(record.traces, "traces").map((trace) => overlay(episode, trace));
      return all.filter((trace) => valueAt(trace, "agent.trainable") !== false);
    },
  },
  mapper(file) {
    const [, above, stepFolder, split] = PRIME_RL_FOLDERS.exec(dirname(file.home)) ?? [];
    const run = above === undefined ? dirname(file.home) : `${above}/${split}`;
    return (trace) => ({
      id: trace.id,
      task: firstAt(trace, TASK_PATHS),
      group: firstAt(trace, GROUP_PATHS),
      run,
      step: firstAt(trace, STEP_PATHS) ?? stepFolder,
      rewards: trace.rewards,
      messages: Array.isArray(trace.nodes)
        ? objectsIn(trace.nodes).flatMap(({ sampled, message }) => (sampled ? [message] : []))
        : undefined,
    });
  },
};
