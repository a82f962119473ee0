import { readPlan, readSettings, withInputs } from "../../src/operations/prepare.js";
import { LogReader } from "../../src/read/log-reader.js";
import { json, rows } from "../cli.js";

/** `passed` passing checks, then `failed` failing ones. */
export const checks = (passed, failed = 0) =>
  Array.from({ length: passed + failed }, (_, index) => ({
    name: `check_${index}`,
    status: index < passed ? "passed" : "failed",
  }));

export const report = (tests) => ({ results: { tests } });

export const chat = (...replies) => replies.map((content) => ({ role: "assistant", content }));

export const specOf = (...components) => ({ name: "test", components });

/** Pays one for each tool call. */
export const CALL_COUNTER = specOf({ type: "tool_cost", params: { per_call: -1 } });

export const column = async (line, key) => (await rows(line)).map((row) => row[key]);

export const rewards = (line) => column(line, "reward");

/** The counts of the input and the metrics, in one object. */
export async function figures(line, options = {}) {
  const { input, metrics, reports } = await json(`score ${line}`, 0, options);
  return { ...input, ...metrics, reports, format: input.formats.map(({ name }) => name).join() };
}

export function harborTrial(task, name, reward, rest = {}) {
  const verifier_result = reward === null ? null : { rewards: typeof reward === "object" ? reward : { reward } };
  return { trial_name: `${task}__${name}`, task_name: task, verifier_result, ...rest };
}

/** Reads the input as an audit does, and returns its rollouts and the remarks for the header. */
export async function read(input, paths = ["chars", "tool_calls", "metrics", "rewards"]) {
  const settings = await readSettings({}, { specs: [], files: [] }, { paths });
  const rollouts = [];
  const reader = new LogReader(settings, { take: (rollout) => rollouts.push(rollout) });
  await withInputs({ inputs: input.split(" ") }, false, async (inputs) => {
    for (const entry of await readPlan(inputs, settings)) await reader.read(entry, 0);
  });
  return { rollouts, remarks: [...reader.notes.remarks].join("; ") };
}

/** How each rollout ended: its tokens, whether it was truncated, and its error. */
export const endings = async (input) =>
  (await read(input)).rollouts.map(({ tokens, truncated, error }) => [tokens, truncated, error]);

export const chars = async (input) => (await read(input)).rollouts.map(({ text }) => text?.chars);

/** A field of each rollout, as a component gets it. */
export const textsOf = async (input, field) => (await read(input, [field])).rollouts.map(({ record }) => record[field]);
