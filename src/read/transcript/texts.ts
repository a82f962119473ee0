// `transcript`, `commands` and `observations`: the texts of a rollout that formulas can search.
import type { Needs } from "../../rollout/rollout.js";
import { isAbsent, type JsonObject } from "../../rollout/values.js";
import { isText, type Text } from "./text.js";
import { commandOf, observationOf } from "./tools.js";
import { hidesText, readGenerated } from "./turns.js";

/** One generated reasoning, reply or tool call. */
export interface Turn {
  readonly source: "transcript" | "commands";
  readonly text: string;
}

const CALL_TAG = /<tool_call>|<function[=_]/;
const IGNORE = (): void => {};

/** Undefined where the log cannot know. Only what is asked for is decoded. */
function loggedTurns(record: JsonObject, wanted: Turn["source"]): Turn[] | undefined {
  const turns: Turn[] = [];
  const add = (source: Turn["source"], text: Text): void => {
    if (text.length > 0) turns.push({ source, text: text.toString() });
  };
  const speak = wanted === "transcript" ? (text: Text): void => add("transcript", text) : IGNORE;
  const call = (name: Text, input: unknown): void => add("commands", commandOf(name, input));
  const loggedAs = readGenerated(record, { reasoning: speak, reply: speak, call, result: IGNORE });
  if (wanted === "commands")
    return loggedAs === "chat" && (turns.length > 0 || !actsInText(record)) ? turns : undefined;
  return loggedAs && (turns.length > 0 || !hidesText(record.messages)) ? turns : undefined;
}

/**
 * For a chat that logs no call or no result: whether the agent seems to act in its replies, with a tag or with a block
 * of code that is then answered. Its commands are then unknown, which must not read as none.
 */
function actsInText(record: JsonObject): boolean {
  const replies: string[] = [];
  let hasResults = false;
  const reply = (text: Text): void => void replies.push(text.toString());
  const result = (): void => {
    hasResults = true;
  };
  readGenerated(record, { reasoning: IGNORE, reply, call: IGNORE, result });
  return (
    hasResults || replies.some((text, at) => CALL_TAG.test(text) || (at < replies.length - 1 && text.includes("```")))
  );
}

function joined(turns: Turn[] | undefined): string | undefined {
  return turns?.map(({ text }) => text).join("\n");
}

function observationsOf(record: JsonObject): string | undefined {
  const results: Text[] = [];
  const result = (content: unknown): void => void results.push(observationOf(content));
  const loggedAs = readGenerated(record, { reasoning: IGNORE, reply: IGNORE, call: IGNORE, result });
  return loggedAs === "chat" && (results.length > 0 || !actsInText(record)) ? results.join("\n") : undefined;
}

/** A log's own field as turns, if it is text, a list of texts or a chat. */
function ownTurns(value: unknown, source: Turn["source"]): Turn[] | undefined {
  if (isAbsent(value)) return undefined;
  const items = Array.isArray(value) ? value : [value];
  if (items.every(isText)) return items.map((text) => ({ source, text: text.toString() }));
  return loggedTurns({ messages: value }, source);
}

/** A log's own field wins. One that holds no text, such as a count, stays as it is. */
function ownOr(own: unknown, derive: () => string | undefined): unknown {
  return isAbsent(own) ? derive() : (joined(ownTurns(own, "transcript")) ?? own);
}

const TEXT_FIELDS: Record<string, (record: JsonObject) => string | undefined> = {
  commands: (record) => joined(loggedTurns(record, "commands")),
  observations: observationsOf,
  transcript: (record) => joined(loggedTurns(record, "transcript")),
};

/** Returns what sets those of the three texts that the run names, or undefined if it names none. */
export function textFieldsFor({ paths }: Needs): ((record: JsonObject) => void) | undefined {
  const named = Object.entries(TEXT_FIELDS).filter(([field]) => paths.includes(field));
  if (named.length === 0) return undefined;
  return (record) => {
    for (const [field, derive] of named) record[field] = ownOr(record[field], () => derive(record));
  };
}

/** What a rollout generated, in order. Each text is part of the field that is its `source`. */
export function turnsOf(record: JsonObject): Turn[] {
  const logged = loggedTurns(record, "transcript") ?? [];
  if (isAbsent(record.transcript) && isAbsent(record.commands)) return logged;
  const ownCommands = differing(ownTurns(record.commands, "commands"), logged.filter(isCommand));
  const turns = differing(ownTurns(record.transcript, "transcript"), logged) ?? logged;
  if (!ownCommands) return turns;
  const lines = ownCommands.flatMap(({ source, text }) => text.split("\n").map((line) => ({ source, text: line })));
  return [...turns.filter((turn) => !isCommand(turn)), ...lines];
}

const isCommand = ({ source }: Turn): boolean => source === "commands";

/** A field that `textFieldsFor` has set says the same as the logged turns, which show where each one ends. */
function differing(own: Turn[] | undefined, logged: Turn[]): Turn[] | undefined {
  return own && joined(own) !== joined(logged) ? own : undefined;
}
