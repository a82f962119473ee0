import { type GeneratedText, type StoredText, wants } from "../../rollout/rollout.js";
import { isObject, type JsonObject } from "../../rollout/values.js";
import { parseEmbeddedJson } from "../json-text.js";
import type { ReadSettings } from "../settings.js";
import { generatedTextOf, lengthOf, responseOf, textFieldsFor, toolCallsOf } from "../transcript.js";

/** A table may hold these as JSON text, as it may `rewards` and `metrics`. */
const NESTED_FIELDS = ["turns", "messages", "scores", "initial_scores", "token_distributions"];

export function storedText(text: GeneratedText): StoredText {
  return {
    chars: text.chars,
    hash: text.hash,
    blank: text.isBlank || undefined,
    matches_answer: text.matchesAnswer,
    structured: !text.isProse || undefined,
    tool_results: text.toolResults,
    tool_errors: text.toolErrors,
  };
}

function restoredText(stored: StoredText): GeneratedText {
  return {
    chars: Number(stored.chars),
    hash: Number(stored.hash),
    isBlank: stored.blank === true,
    matchesAnswer: stored.matches_answer ?? undefined,
    isProse: stored.structured !== true,
    toolResults: stored.tool_results ?? undefined,
    toolErrors: stored.tool_errors ?? undefined,
    endsOnOpenCall: undefined,
  };
}

/** Completes a record with the fields that follow from its others, as far as the run reads them. */
export class DerivedFields {
  private readonly nested: string[];
  private readonly addTexts: ((record: JsonObject) => void) | undefined;
  private readonly measuresText: boolean;
  private readonly countsCalls: boolean;
  private readonly countsTurns: boolean;
  private readonly wantsResponse: boolean;
  /** `--field` names the text anew, so a converted log's measure of it no longer holds. */
  private readonly remapsText: boolean;
  /** Our own `messages` stay out of a converted log, and so must their last reply. Only a formula can ask for it. */
  private readonly hidesLastReply: boolean;

  constructor({ needs, fields }: ReadSettings, isOurFormat: boolean) {
    this.nested = NESTED_FIELDS.filter((field) => wants(needs, field));
    this.addTexts = textFieldsFor(needs);
    this.measuresText = wants(needs, "chars");
    this.countsCalls = wants(needs, "tool_calls");
    this.countsTurns = wants(needs, "length");
    this.wantsResponse = wants(needs, "response");
    this.remapsText = fields.some(([name]) => ["response", "messages", "answer"].includes(name));
    this.hidesLastReply = isOurFormat && (needs.everything || !needs.words?.includes("response"));
  }

  /** Returns the measure of the generated text, if the run wants it. `stored` is a converted log's. */
  complete(record: JsonObject, stored: StoredText | undefined): GeneratedText | undefined {
    if (typeof record.rewards === "string") record.rewards = parseEmbeddedJson(record.rewards);
    if (typeof record.metrics === "string") record.metrics = parseEmbeddedJson(record.metrics);
    for (let index = 0; index < this.nested.length; index++) {
      const field = this.nested[index]!;
      if (typeof record[field] === "string") record[field] = parseEmbeddedJson(record[field]);
    }
    const text = this.measuresText ? this.measure(record, stored) : undefined;
    if (text !== undefined) record.chars = text.chars;
    if (this.countsCalls && (record.tool_calls ?? record.turns ?? record.messages) !== undefined)
      record.tool_calls = toolCallsOf(record);
    if (this.countsTurns) record.length = lengthOf(record);
    this.addTexts?.(record);
    if (this.wantsResponse && (!this.hidesLastReply || record.messages === record.completion))
      record.response = responseOf(record);
    return text;
  }

  private measure(record: JsonObject, stored: StoredText | undefined): GeneratedText | undefined {
    return isObject(stored) && !this.remapsText ? restoredText(stored) : generatedTextOf(record);
  }
}
