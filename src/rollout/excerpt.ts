import { counted } from "./wording.js";

/** A blank reply is "", and one that was not logged is absent. */
interface Texts {
  readonly prompt?: string | undefined;
  readonly reply?: string | undefined;
}

/** Log text, shortened. A report has it only under `showText`. */
export interface Excerpts extends Texts {
  /** The phrases in it to point out. */
  readonly marks?: string[] | undefined;
  /** Those of the two that were shortened, whole as far as the report has room. */
  readonly full_text?: Texts | undefined;
}

export type Span = readonly [start: number, end: number];

/** A cut shorter than this would save less than its own notice takes. */
const SHORTEST_CUT = 40;
const LONGEST_WORD = 16;
const MOST_SPANS = 3;
/** A pattern can match a whole transcript. Of such a match, the ends are kept. */
const LONGEST_SPAN = 2000;
const SHORTEST_SHARED = 160;

/** Where the first few of each phrase or pattern stand, in order. Those that touch are joined. */
export function spansOf(text: string, sought: readonly (string | RegExp)[], most = MOST_SPANS): Span[] {
  const found: Span[] = [];
  for (const wanted of sought) {
    let count = 0;
    if (typeof wanted === "string") {
      for (let at = wanted ? text.indexOf(wanted) : -1; at >= 0 && count++ < most; ) {
        found.push([at, at + wanted.length]);
        at = text.indexOf(wanted, at + wanted.length);
      }
      continue;
    }
    for (const { index, 0: match } of text.matchAll(new RegExp(wanted, `${wanted.flags.replace("g", "")}g`))) {
      if (match !== "") found.push([index, index + match.length]);
      if (match !== "" && ++count === most) break;
    }
  }
  return joined(found, 0);
}

function joined(spans: readonly Span[], gap: number): Span[] {
  const result: [number, number][] = [];
  for (const [start, end] of spans.toSorted(([a], [b]) => a - b)) {
    const last = result.at(-1);
    if (last && start <= last[1] + gap) last[1] = Math.max(last[1], end);
    else result.push([start, end]);
  }
  return result;
}

function notice(cut: string, about = ""): string {
  const pairs = cut.length - cut.replace(/[\udc00-\udfff]/g, "").length;
  return `[… ${counted(cut.length - pairs, "character")}${about} …]`;
}

/** A long word is cut all the same. */
function inWholeWords(text: string, [start, end]: Span): Span {
  const before = /(?<=\s)\S*$/.exec(text.slice(Math.max(0, start - LONGEST_WORD), Math.max(0, start)));
  const after = /^\S*(?=\s)/.exec(text.slice(end, end + LONGEST_WORD));
  return [start - (before?.[0].length ?? 0), end + (after?.[0].length ?? 0)];
}

/** These stretches of the text, with a notice for each cut. */
function keeping(text: string, stretches: readonly Span[]): string {
  const splitsPair = (at: number): number => Number(/[\udc00-\udfff]/.test(text[at] ?? ""));
  const grown = stretches.map((stretch) => inWholeWords(text, stretch));
  const parts: string[] = [];
  let done = 0;
  for (const [from, to] of joined([[0, 0], ...grown, [text.length, text.length]], SHORTEST_CUT)) {
    const start = Math.max(0, from + splitsPair(from));
    if (start > done) parts.push(notice(text.slice(done, start)));
    done = Math.max(start, to - splitsPair(to));
    if (done > start) parts.push(text.slice(start, done));
  }
  // A slice would keep all of its text in memory, and a copy does not.
  return structuredClone(parts.join(" "));
}

function around(spans: readonly Span[], context: number): Span[] {
  return spans.flatMap(([start, end]): Span[] => [
    [start - context, Math.min(end, start + LONGEST_SPAN / 2) + context],
    [Math.max(start, end - LONGEST_SPAN / 2), end + context],
  ]);
}

/** Each span, with `context` characters on either side. */
export function excerptAround(text: string, spans: readonly Span[], context: number): string {
  return keeping(text, around(spans, context));
}

/** About `length` characters: the start, and the end, where a final answer is. The spans are kept besides. */
export function excerptOf(text: string | undefined, length: number, spans: readonly Span[] = []): string | undefined {
  if (text === undefined) return undefined;
  const edge = Math.floor(length / (spans.length > 0 ? 4 : 2));
  if (text.length <= length + SHORTEST_CUT) return text;
  return keeping(text, [[0, edge], ...around(spans, edge), [text.length - edge, text.length]]);
}

/** Lines and sentences, each with the white space that ends it. */
const sentencesOf = (text: string): string[] => text.split(/(?<=\n|[.!?] )/);

/** Where other tasks tell nothing, the task of a chat is its last user message. Each message starts with its role. */
function fromLastRequest(prompt: string): string {
  const start = /^(system|developer|user): /.test(prompt) ? prompt.lastIndexOf("\n\nuser: ") : -1;
  return start < SHORTEST_SHARED
    ? prompt
    : `${notice(prompt.slice(0, start), " of earlier messages")}${prompt.slice(start + 1)}`;
}

/**
 * Gives a function that cuts from a prompt what the prompts of other tasks have too, such as a system message or an
 * agent's template, and so leaves the task.
 */
export function taskFinder(promptByTask: ReadonlyMap<string, string>): (prompt: string) => string {
  const prompts = new Set(promptByTask.values());
  const counts = new Map<string, number>();
  for (const prompt of prompts)
    for (const sentence of new Set(sentencesOf(prompt).map((one) => one.trim())))
      counts.set(sentence, (counts.get(sentence) ?? 0) + 1);
  // Two tasks can be variants of one another. What a third has too is a template.
  const enough = Math.max(2, Math.min(3, prompts.size));
  return (prompt) => {
    const parts: string[] = [];
    let shared = "";
    const endShared = (): void => {
      parts.push(shared.length < SHORTEST_SHARED ? shared : `${notice(shared, " that other tasks share")}\n`);
      shared = "";
    };
    for (const sentence of sentencesOf(prompt)) {
      if (sentence.trim() === "" || (counts.get(sentence.trim()) ?? 0) >= enough) shared += sentence;
      else {
        endShared();
        parts.push(sentence);
      }
    }
    if (parts.length === 0) return fromLastRequest(prompt);
    endShared();
    const own = parts.join("");
    return own === prompt ? fromLastRequest(prompt) : own.trimEnd();
  };
}
