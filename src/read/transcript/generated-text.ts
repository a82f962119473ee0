import type { GeneratedText } from "../../rollout/rollout.js";
import { isAbsent, type JsonObject } from "../../rollout/values.js";
import { measureText } from "../json/parse.js";
import { isOnlyMarkup, judgeAnswer, referenceIn } from "./answer.js";
import { asText, isBlank, isText, type Text } from "./text.js";
import { beginsWithError, submits } from "./tools.js";
import { hidesText, readGenerated, type TurnSink } from "./turns.js";

/** The same words mean something else as reasoning than as a reply. */
const SALTS = { reasoning: 1, reply: 2, tool: 3, input: 4 };
/** From this length on, even a structured answer does not repeat by chance. */
const LONG_TEXT = 500;
const STRUCTURE = /^\s*(?:[[{]\s*["'[{\d]|```)/;
/** Six words in a row, or a run of a script without spaces. */
const SENTENCE = /(?: [\p{L}\d,'’-]{1,24}){5} \p{L}|[\u0e00-\u0e7f\u3040-\u9fff]{8}/u;

/** Adds up the measurements of a rollout's pieces. */
class Tally implements TurnSink {
  chars = 0;
  isBlank = true;
  /** Its reasoning and replies, while it is short. */
  readonly spoken: Text[] = [];
  lastReply: Text = "";
  results = 0;
  errors = 0;
  /** The turns that have called tools. */
  callingTurns = 0;
  /** The last call, if nothing has followed it. */
  private openName: Text | undefined = undefined;
  private openInput: unknown = undefined;
  private low = 0;
  private high = 0;

  reasoning(text: Text): void {
    this.speak(SALTS.reasoning, text);
  }

  reply(text: Text): void {
    this.lastReply = text;
    this.speak(SALTS.reply, text);
  }

  call(name: Text, input: unknown): void {
    if (this.openName === undefined) this.callingTurns++;
    this.openName = name;
    this.openInput = input;
    this.add(SALTS.tool, name);
    this.add(SALTS.input, isText(input) ? input : JSON.stringify(input));
  }

  result(content: unknown, isFlagged: boolean): void {
    this.openName = undefined;
    this.results++;
    if (isFlagged || beginsWithError(content)) this.errors++;
  }

  get hash(): number {
    return (this.high >>> 11) * 2 ** 32 + (this.low >>> 0);
  }

  /** Undefined without a call, and where several turns of calls have no result: such a log leaves results out. */
  get endsOnOpenCall(): boolean | undefined {
    if (this.callingTurns === 0 || (this.results === 0 && this.callingTurns > 1)) return undefined;
    return this.openName !== undefined && !submits(this.openName, this.openInput);
  }

  private speak(salt: number, text: Text): void {
    this.openName = undefined;
    this.add(salt, text);
    if (this.chars < LONG_TEXT) this.spoken.push(text);
  }

  private add(salt: number, text: Text): void {
    if (text.length === 0) return;
    const piece = typeof text !== "string" && text.isMeasured ? text : measureText(text.toString());
    this.chars += piece.chars;
    this.isBlank &&= isBlank(text);
    this.low = (scrambled(this.low + salt) + piece.hashLow) | 0;
    this.high = (scrambled(this.high) + piece.hashHigh) | 0;
  }
}

/** One to one, and not linear, so that the order of the pieces counts. */
function scrambled(hash: number): number {
  return Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
}

/** Undefined if the record logs no generated text. */
export function generatedTextOf(record: JsonObject): GeneratedText | undefined {
  if (isAbsent(record.messages) && isAbsent(record.response)) return ownTextOf(record);
  const tally = new Tally();
  const loggedAs = readGenerated(record, tally);
  if (!loggedAs || (tally.isBlank && hidesText(record.messages))) return undefined;
  const { chars, hash, lastReply, endsOnOpenCall } = tally;
  const reference = referenceOf(record.answer);
  const answer = judgeAnswer(lastReply, reference);
  const short = chars < LONG_TEXT ? tally.spoken.join(" ") : undefined;
  return {
    chars,
    hash,
    isBlank:
      tally.isBlank || answer === "empty" || (short !== undefined && tally.callingTurns === 0 && isOnlyMarkup(short)),
    matchesAnswer: reference === undefined ? undefined : answer === "matches",
    isProse: short === undefined || (!STRUCTURE.test(short) && SENTENCE.test(short)),
    toolResults: loggedAs === "chat" ? tally.results : undefined,
    toolErrors: loggedAs === "chat" ? tally.errors : undefined,
    endsOnOpenCall,
  };
}

/** For a log whose only text is its own `transcript` or `commands`. Nothing in it is known to be a final answer. */
function ownTextOf({ transcript, commands }: JsonObject): GeneratedText | undefined {
  const own = transcript ?? commands;
  if (!isText(own) && !Array.isArray(own)) return undefined;
  const text = generatedTextOf({ response: own });
  return text?.isBlank && own === commands ? undefined : text;
}

/** The rollouts of a group share their reference. */
let lastAnswer: unknown;
let lastReference: string | undefined;

function referenceOf(answer: unknown): string | undefined {
  if (answer !== lastAnswer) {
    lastAnswer = answer;
    lastReference = referenceIn(
      asText(Array.isArray(answer) && answer.length === 1 ? answer[0] : answer)?.toString() ?? "",
    );
  }
  return lastReference;
}
