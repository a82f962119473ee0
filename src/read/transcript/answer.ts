// The final answer of a reply. Every search takes time in proportion to the text, whatever it holds.
import { type Spelling, spellingOf } from "../json/lazy-text.js";
import { Byte } from "../json/protocol.js";
import { headOf, type Text } from "./text.js";

/** What opens an answer, as text and as JSON spells it. */
interface Mark {
  readonly opening: string;
  readonly spelling: Spelling;
}

function mark(opening: string): Mark {
  return { opening, spelling: spellingOf(opening) };
}

/** `endIn` is given the text after the opening, and returns -1 if the answer is never closed. */
const ENCLOSURES = [
  { mark: mark("\\boxed{"), endIn: closingBraceIn },
  { mark: mark("<answer>"), endIn: (rest: string) => rest.indexOf("</answer>") },
];
const HASHES = mark("####");
/** No answer before this is final. */
const END_OF_THOUGHT = mark("</think>");

const END_OF_TEXT = /<[|｜][\w▁]{1,40}[|｜]>|<\/s>|<eos>|<end_of_turn>/;
const NUMBER = /^([-+]?)(?:\\?\$)?(?=\.?\d)([1-9]\d{0,2}(?:,\d{3})+|\d*)(?:\.(\d*))?$/;
/** "72 apples" answers 72, but "72 or 73" does not. */
const NUMBER_THEN_WORDS = /^([-+$]?[\d,.]*\d)\s+\p{L}{2}(?!\p{L}*\s+[-$]?\d)/u;
const FRACTION = /^(-?)\\[dt]?frac\{(\d{1,6})\}\{(\d{1,6})\}$/;
/** An empty mark with more after it than this only quotes the instructions: "in \boxed{}. Let me see…". */
const LONGEST_POSTSCRIPT = 200;
/** How much a reply with no mark may exceed its reference, in white space and end-of-text tokens. */
const SLACK = 64;

function closingBraceIn(rest: string): number {
  let depth = 1;
  for (let at = 0; at < rest.length; at++) {
    const unit = rest.charCodeAt(at);
    if (unit === Byte.OpenBrace) depth++;
    else if (unit === Byte.CloseBrace && --depth === 0) return at;
  }
  return -1;
}

/** Where the last mark before `end` starts, or -1. */
function lastMark({ opening, spelling }: Mark, text: Text, end: number): number {
  if (typeof text !== "string") return text.lastIndexOf(spelling, end);
  // V8's backward search is slow, so a forward one first checks that there is a mark: near the end, or anywhere.
  const isThere = end >= opening.length && (text.includes(opening, end - LONGEST_POSTSCRIPT) || text.includes(opening));
  return isThere ? text.lastIndexOf(opening, end - opening.length) : -1;
}

function textAfter({ opening, spelling }: Mark, text: Text, at: number, end: number): string {
  return text.slice(at + (typeof text === "string" ? opening : spelling).length, end);
}

/** As from a model that stopped at once, where the tokenizer kept its special tokens. */
export function isOnlyMarkup(text: string): boolean {
  return text.includes("<") && text.split(END_OF_TEXT).every((part) => /^(\s|<\/?think>)*$/.test(part));
}

function beforeEndOfText(text: string): string {
  const end = text.search(END_OF_TEXT);
  return end < 0 ? text : text.slice(0, end);
}

/** The last closed box, else the last closed tag. It is "" if the reply ends on an empty one and has no other. */
function enclosedAnswerOf(text: Text): string | undefined {
  let endsEmpty = false;
  for (const { mark, endIn } of ENCLOSURES) {
    let following = 0;
    // Each mark is read up to the next: one that is still open there would contain it, and so never close first.
    for (let next = text.length, at = lastMark(mark, text, next); at >= 0; next = at, at = lastMark(mark, text, at)) {
      const rest = textAfter(mark, text, at, next);
      if (rest.includes(END_OF_THOUGHT.opening)) break;
      const end = endIn(rest);
      const answer = rest.slice(0, Math.max(end, 0)).trim();
      if (answer !== "" && !(endsEmpty && /^\\boxed\{\s*\}$/.test(answer))) return answer;
      following += beforeEndOfText(rest).length;
      endsEmpty ||= end >= 0 && following - end <= LONGEST_POSTSCRIPT;
    }
  }
  return endsEmpty ? "" : undefined;
}

/** The line after the last hashes. */
function answerAfterHashes(text: Text): string | undefined {
  const at = lastMark(HASHES, text, text.length);
  if (at < 0) return undefined;
  const rest = textAfter(HASHES, text, at, text.length);
  if (rest.includes(END_OF_THOUGHT.opening)) return undefined;
  const line = /\S[^\n]*/.exec(beforeEndOfText(rest))?.[0].trim();
  return line && (NUMBER_THEN_WORDS.exec(line)?.[1] ?? line);
}

function searchable(text: Text): Text {
  return typeof text === "string" || text.isSearchable ? text : text.toString();
}

/** The same text for equal numbers, however many digits they have: 1,000 is 1000.0. */
function byValue(answer: string): string {
  if (/^[1-9]\d*$/.test(answer)) return answer;
  const ratio = FRACTION.exec(answer);
  const number = NUMBER.exec(
    ratio ? `${ratio[1]}${Number(ratio[2]) / Number(ratio[3])}` : answer.replaceAll("{,}", ","),
  );
  if (!number) return answer;
  const [, sign, whole = "", fraction = ""] = number;
  const digits = whole.replaceAll(",", "").replace(/^0+/, "") || "0";
  const places = fraction.replace(/(?<!0)0+$/, "");
  const size = places === "" ? digits : `${digits}.${places}`;
  return sign === "-" && size !== "0" ? `-${size}` : size;
}

/** What replies are held against: the final answer of a worked solution, else all of it. Undefined if blank. */
export function referenceIn(solution: string): string | undefined {
  const answer = enclosedAnswerOf(solution) ?? answerAfterHashes(solution) ?? solution.trim();
  return answer === "" ? undefined : byValue(answer);
}

/** `reference` comes from `referenceIn`. A number after hashes is an answer even beside an empty box or tag. */
export function judgeAnswer(reply: Text, reference: string | undefined): "empty" | "matches" | "other" {
  const text = searchable(reply);
  const enclosed = enclosedAnswerOf(text);
  if (enclosed === "" && !answerAfterHashes(text)?.match(NUMBER)) return "empty";
  if (reference === undefined) return "other";
  const answer = enclosed || (answerAfterHashes(text) ?? wholeAnswerOf(text, reference.length + SLACK));
  return answer !== undefined && (answer === reference || byValue(answer) === reference) ? "matches" : "other";
}

function wholeAnswerOf(reply: Text, longest: number): string | undefined {
  const thought = lastMark(END_OF_THOUGHT, reply, reply.length);
  const said = thought < 0 ? reply : textAfter(END_OF_THOUGHT, reply, thought, reply.length);
  const answer = beforeEndOfText(headOf(said, longest + 1));
  return answer.length > longest ? undefined : answer.trim();
}
