// What a model generated and its tools returned, in the shapes that are logged. select.ts lists the keys read here.
import { isAbsent, isObject, type JsonObject, objectsIn } from "../../rollout/values.js";
import { parseEmbeddedJson } from "../json-text.js";
import { asText, isBlank, isText, type Text, textOf } from "./text.js";

/** Gets the pieces in order. Each message gives its reasoning, then a reply, if only an empty one, then its calls. */
export interface TurnSink {
  reasoning(text: Text): void;
  reply(text: Text): void;
  /** `input` is text, often JSON, or a decoded value. */
  call(name: Text, input: unknown): void;
  /** `content` is text, a list of parts or a decoded value. */
  result(content: unknown, isFlagged: boolean): void;
}

/** A chat shows its tool calls. In plain text, as a tokenizer decodes it, they cannot be told from the rest. */
export type LoggedAs = "chat" | "plain";

/** Plain text that a format has put in the place of a chat's turn. */
export class PlainTurn {
  readonly role = "assistant";
  readonly content: unknown;

  constructor(content: unknown) {
    this.content = content;
  }
}

const REASONING_TYPES = new Set<unknown>(["reasoning", "reasoning_text", "thinking"]);
const CALL_TYPES = new Set<unknown>([
  ...["tool_use", "server_tool_use", "mcp_tool_use", "tool_call"],
  ...["function_call", "custom_tool_call", "local_shell_call", "mcp_call"],
]);
const RESULT_TYPE = /(tool_result|_call_output)$/;

export const isCall = ({ type }: JsonObject): boolean => type !== undefined && CALL_TYPES.has(type);
const isReasoning = ({ type }: JsonObject): boolean => type !== undefined && REASONING_TYPES.has(type);
const isResult = ({ type }: JsonObject): boolean => typeof type === "string" && RESULT_TYPE.test(type);
const isPart = (part: unknown): part is JsonObject => isObject(part) && !isText(part);

export function isGenerated(turn: JsonObject): boolean {
  return turn.role === "assistant" || (isAbsent(turn.role) && (isReasoning(turn) || isCall(turn)));
}

/** Hands over the turns of a record, else its `response`. Undefined if it logs no generated text in a known shape. */
export function readGenerated({ messages, response }: JsonObject, sink: TurnSink): LoggedAs | undefined {
  return (
    (isAbsent(messages) ? undefined : readTurns(parseEmbeddedJson(messages), sink)) ?? readResponse(response, sink)
  );
}

function readResponse(response: unknown, sink: TurnSink): LoggedAs | undefined {
  if (isAbsent(response)) return undefined;
  const isParts = Array.isArray(response) && response.every(isReplyPart);
  if (!isParts && asText(response) === undefined) return readTurns([response].flat(), sink);
  readContent(response, sink);
  return "plain";
}

function isReplyPart(part: unknown): boolean {
  return isText(part) || (isObject(part) && isAbsent(part.role) && isText(part.text));
}

/** What comes before the first generated turn is the prompt. */
function readTurns(chat: unknown, sink: TurnSink): LoggedAs | undefined {
  if (!Array.isArray(chat)) return undefined;
  let loggedAs: LoggedAs | undefined;
  for (const turn of chat) {
    if (!isObject(turn)) continue;
    if (isGenerated(turn)) {
      loggedAs ??= turn instanceof PlainTurn ? "plain" : "chat";
      if (turn.role === "assistant") readMessage(turn, sink);
      else if (isCall(turn)) readCall(turn, sink);
      else sink.reasoning([textOf(turn.content), textOf(turn.summary)].find((text) => text.length > 0) ?? "");
    } else if (loggedAs) {
      if (turn.role === "tool" || turn.role === "function" || isResult(turn)) readResult(turn, sink);
      else for (const part of objectsIn(turn.content)) if (isResult(part)) readResult(part, sink);
    }
  }
  return loggedAs;
}

function readMessage(message: JsonObject, sink: TurnSink): void {
  // Some servers log the same reasoning under both keys.
  const reasoning = message.reasoning_content ?? message.reasoning;
  if (isText(reasoning)) sink.reasoning(reasoning);
  readContent(message.content ?? message.refusal, sink);
  const calls = parseEmbeddedJson(message.tool_calls ?? message.function_call);
  if (Array.isArray(calls)) for (const call of calls) readCall(parseEmbeddedJson(call), sink);
  else if (isObject(calls)) readCall(calls, sink);
}

function readContent(content: unknown, sink: TurnSink): void {
  if (!Array.isArray(content)) {
    sink.reply(asText(content) ?? "");
    return;
  }
  let reply: Text = "";
  const afterReply: unknown[] = [];
  for (const part of content) {
    if (isPart(part) && isReasoning(part)) sink.reasoning(asText(part.thinking ?? part.reasoning ?? part.text) ?? "");
    // One part stays undecoded. An answer can run from one into the next, so several are joined.
    else if (isPart(part) && isText(part.text)) reply = reply === "" ? part.text : `${reply}${part.text}`;
    else afterReply.push(part);
  }
  sink.reply(reply);
  for (const part of afterReply) {
    if (isText(part)) sink.reply(part);
    else if (!isObject(part)) continue;
    else if (isCall(part)) readCall(part, sink);
    else if (isResult(part)) readResult(part, sink);
    else if (isText(part.refusal)) sink.reply(part.refusal);
  }
}

/** Leaves out the call's id, which differs between equal replies. */
function readCall(logged: unknown, sink: TurnSink): void {
  const call = isPart(logged) ? logged : { arguments: logged };
  if (call.type === "local_shell_call") {
    sink.call("local_shell", isPart(call.action) ? (call.action.command ?? "") : "");
    return;
  }
  const named = isPart(call.function) ? call.function : call;
  sink.call(asText(named.name ?? named.function_name ?? named.function) ?? "", named.arguments ?? named.input ?? "");
  if (call.type === "mcp_call" && !isAbsent(call.output ?? call.error)) readResult(call, sink);
}

function readResult({ content, output, error, is_error, status }: JsonObject, sink: TurnSink): void {
  const hasError = isText(error) ? error.length > 0 : error === true || isObject(error);
  const result = content ?? output ?? "";
  // Inspect leaves the content empty, and shows the model the error's message.
  const isInError = hasError && isText(result) && result.length === 0;
  const message = isInError ? (isPart(error) ? error.message : error) : undefined;
  sink.result(isText(message) ? message : result, hasError || is_error === true || status === "error");
}

/** Whether an assistant turn was stripped of its text, or holds it in a shape that we cannot read: it is not empty. */
export function hidesText(messages: unknown): boolean {
  const isUnread = (part: unknown): boolean =>
    isPart(part) && isAbsent(part.text ?? part.thinking ?? part.reasoning ?? part.refusal);
  const holdsText = (value: unknown): boolean =>
    isText(value) ? !isBlank(value) : isObject(value) || Array.isArray(value);
  return objectsIn(parseEmbeddedJson(messages)).some((turn) => {
    const { role, content, tool_calls: calls } = turn;
    if (role !== "assistant") return false;
    if (content === undefined || Number(Array.isArray(calls) ? calls.length : calls) > 0) return true;
    if ([turn.action, turn.text, turn.output, turn.thinking].some(holdsText)) return true;
    return Array.isArray(content) ? content.some(isUnread) : isPart(content);
  });
}
