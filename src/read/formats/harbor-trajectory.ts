import { existsSync, realpathSync } from "node:fs";
import { dirname, join, normalize, sep } from "node:path";
import { valueAt } from "../../rollout/paths.js";
import { fields, type Selection, selectionOf, union } from "../../rollout/selection.js";
import { isObject, type JsonObject, objectsIn } from "../../rollout/values.js";
import { isSurelyAbsent, readSideFile } from "../files.js";
import { selectMessages, selectResult } from "../transcript.js";

import type { FormatContext } from "./format.js";

/** The scanner compiles each selection object once, and a job has thousands of trials. */
const selections = new WeakMap<FormatContext["needs"], Selection>();

function selectTrajectory({ needs }: FormatContext): Selection {
  if (!selections.has(needs)) {
    const chat = selectMessages(needs);
    const steps = fields({
      source: true,
      is_copied_context: true,
      message: selectionOf(chat, "content"),
      reasoning_content: selectionOf(chat, "reasoning_content"),
      tool_calls: selectionOf(chat, "tool_calls"),
      observation: selectResult(needs) && fields({ results: fields({ content: selectResult(needs) }) }),
    });
    selections.set(needs, chat && union(chat, fields({ steps, continued_trajectory_ref: true })));
  }
  return selections.get(needs)!;
}

/** What the agent said in each of the folders, as chat messages. Undefined if none has a trajectory. */
export function messagesIn(folders: string[], context: FormatContext): JsonObject[] | undefined {
  const selection = selectTrajectory(context);
  if (selection === false) return undefined;
  const chats: JsonObject[][] = [];
  for (const folder of folders) {
    const path = `${folder}${sep}agent${sep}trajectory.json`;
    if (!isSurelyAbsent(path)) chats.push(...partsFrom(path, folder, selection, context));
  }
  return chats.length > 0 ? chats.flat() : undefined;
}

/** A bare chat, or an ATIF trajectory, which goes on in another file each time the agent's context is summarised. */
function partsFrom(
  first: string,
  folder: string,
  selection: Selection,
  { outputs, needs }: FormatContext,
): JsonObject[][] {
  const parts: JsonObject[][] = [];
  const seen = new Set<string>();
  let path: string | undefined = first;
  while (path !== undefined && !seen.has(path)) {
    seen.add(normalize(path));
    const trajectory = readSideFile(path, selection, outputs);
    if (Array.isArray(trajectory)) return [objectsIn(trajectory)];
    if (!isObject(trajectory) || !Array.isArray(trajectory.steps)) break;
    // What others said is only shown, as the prompt.
    const own = objectsIn(trajectory.steps).filter(
      (step) =>
        (step.source === "agent" || needs.paths.includes("prompt") || needs.isForShow) && !step.is_copied_context,
    );
    parts.push(own.flatMap(messagesOf));
    path = continuationOf(path, trajectory.continued_trajectory_ref, folder);
  }
  return parts;
}

/** A step holds a turn and the results of its calls. */
function messagesOf({ source, message, reasoning_content, tool_calls, observation }: JsonObject): JsonObject[] {
  const results = source === "agent" ? objectsIn(valueAt(observation, "results")) : [];
  return [
    { role: source === "agent" ? "assistant" : source, content: message, reasoning_content, tool_calls },
    ...results.map(({ content }) => ({ role: "tool", content })),
  ];
}

/** The agent can write to its own folder, so a reference that leads out of the trial is not followed. */
function continuationOf(path: string, reference: unknown, folder: string): string | undefined {
  if (typeof reference !== "string") return undefined;
  const next = join(dirname(path), reference);
  return existsSync(next) && realpathSync(next).startsWith(realpathSync(folder) + sep) ? next : undefined;
}
