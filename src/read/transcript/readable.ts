// The text of a record that was read whole, for a person to read. It is as logged: escaping is the renderer's job.
import { isAbsent, type JsonObject, objectsIn } from "../../rollout/values.js";
import { parseEmbeddedJson } from "../json-text.js";
import { type Text, textOf } from "./text.js";
import { commandOf } from "./tools.js";
import { isGenerated, readGenerated } from "./turns.js";

/** The `prompt`, else the messages before the first assistant turn. Several messages each start with their role. */
export function readablePromptOf({ prompt, messages }: JsonObject): string | undefined {
  if (!isAbsent(prompt)) return readableMessages(objectsIn(prompt)) ?? asWritten(prompt);
  const chat = objectsIn(parseEmbeddedJson(messages));
  const firstReply = chat.findIndex(isGenerated);
  // An agent that opens with a greeting gets its task in the answer.
  if (firstReply === 0) return readableMessages(chat.filter(({ role }) => role === "user").slice(0, 1));
  return readableMessages(firstReply < 0 ? chat : chat.slice(0, firstReply));
}

function readableMessages(chat: JsonObject[]): string | undefined {
  if (chat.length === 0 || chat.some(({ role }) => typeof role !== "string")) return undefined;
  if (chat.length === 1) return textOf(chat[0]!.content).toString();
  return chat.map(({ role, content }) => `${role}: ${textOf(content)}`).join("\n\n");
}

function asWritten(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** All generated text, a paragraph for each reasoning, reply and tool call. Undefined if none is logged. */
export function readableReplyOf(record: JsonObject): string | undefined {
  const paragraphs: string[] = [];
  const add = (label: string, text: Text): void => {
    if (text.length > 0) paragraphs.push(`${label}${text}`);
  };
  const loggedAs = readGenerated(record, {
    reasoning: (text) => add("[reasoning] ", text),
    reply: (text) => add("", text),
    call: (name, input) => add("[call] ", commandOf(name, input)),
    result: () => {},
  });
  return loggedAs && paragraphs.join("\n\n");
}
