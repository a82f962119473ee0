import { isAbsent, isObject, type JsonObject, numberIn, objectsIn } from "../rollout/values.js";
import { isText, textOf } from "./transcript/text.js";
import { isCall, isGenerated, PlainTurn } from "./transcript/turns.js";

export { generatedTextOf } from "./transcript/generated-text.js";
export { readablePromptOf, readableReplyOf } from "./transcript/readable.js";
export { selectMessages, selectOwnTexts, selectReply, selectResult } from "./transcript/select.js";
export { DEFERRED, decoded, isText } from "./transcript/text.js";
export { type Turn, textFieldsFor, turnsOf } from "./transcript/texts.js";

/** Keys that hold transcripts in most tools' logs. */
export const TRANSCRIPT_KEYS = ["messages", "prompt", "completion", "transcript", "trajectory", "conversation"];

function assistantMessages(messages: unknown): JsonObject[] | undefined {
  return Array.isArray(messages) ? objectsIn(messages).filter(({ role }) => role === "assistant") : undefined;
}

function callsIn({ tool_calls, function_call, content }: JsonObject): number {
  if (Array.isArray(tool_calls)) return tool_calls.length;
  if (isAbsent(tool_calls) && isObject(function_call)) return 1;
  return numberIn(tool_calls, "tool_calls") ?? objectsIn(content).filter(isCall).length;
}

/** Undefined where the log cannot know, as when its replies are plain text. */
export function toolCallsOf(record: JsonObject): number | undefined {
  const { messages, turns } = record;
  if (!isAbsent(record.tool_calls)) return callsIn(record);
  if (
    Array.isArray(turns) &&
    (!Array.isArray(messages) || objectsIn(turns).some((turn) => !isAbsent(turn.tool_calls)))
  ) {
    return objectsIn(turns).reduce((sum, turn) => sum + callsIn(turn), 0);
  }
  if (!Array.isArray(messages)) return undefined;
  let calls: number | undefined;
  for (const message of messages) {
    if (message instanceof PlainTurn) return undefined;
    if (isObject(message) && isGenerated(message)) calls = (calls ?? 0) + (isCall(message) ? 1 : callsIn(message));
  }
  // Results without a call show that the calls are somewhere in the text.
  return calls === 0 && objectsIn(messages).some(({ role }) => role === "tool") ? undefined : calls;
}

export function lengthOf(record: JsonObject): number | undefined {
  const counted = Array.isArray(record.turns) ? record.turns : assistantMessages(record.messages);
  return numberIn(record.length, "length") ?? counted?.length;
}

export function responseOf(record: JsonObject): unknown {
  const last = isAbsent(record.response) ? assistantMessages(record.messages)?.at(-1) : undefined;
  return last ? textOf(last.content).toString() : record.response;
}

/** A chat, or the plain text that some tools log in its place: one turn, or a list. An empty list is an empty reply. */
export function asMessages(completion: unknown): unknown {
  if (isText(completion) || typeof completion === "number") return [new PlainTurn(completion)];
  if (!Array.isArray(completion) || !completion.every(isText)) return completion;
  return (completion.length === 0 ? [""] : completion).map((turn) => new PlainTurn(turn));
}
