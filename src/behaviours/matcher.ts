import type { Corpus } from "./corpus.js";
import { type Grown, SECRET_REACH, splitsWord } from "./grow.js";
import { type KeptText, turnAt } from "./kept-text.js";
import { masked, withMasksNamed } from "./secrets.js";

const CONTEXT = 120;

/** A phrase, the rollouts that have it, and the formula that picks just those. */
export interface Matched extends Grown {
  readonly formula: string;
  readonly carriers: Int32Array;
  /** Where it first stands in a rollout's text, or -1. */
  indexIn(kept: KeptText): number;
}

function matchedBy(
  corpus: Corpus,
  grown: Grown,
  formula: string,
  find: (text: string, from: number) => number,
): Matched {
  const indexIn = (kept: KeptText): number => {
    let at = find(kept.text, 0);
    for (let turn = 0; at >= 0 && grown.source === "commands"; at = find(kept.text, kept.ends[turn]! + 1)) {
      turn = turnAt(kept, at, turn);
      if (kept.isCommand[turn]) break;
    }
    return at;
  };
  const carriers = new Int32Array(corpus.length).map((_, at) => at).filter((at) => indexIn(corpus[at]!.kept) >= 0);
  return { ...grown, formula, carriers, indexIn };
}

/** Plain `in`, unless that would pick more than the `expected` rollouts through words that merely contain the phrase. */
export function matched(corpus: Corpus, grown: Grown, expected: number): Matched {
  const { phrase, source } = grown;
  // A JSON string is a Python string too.
  const plain = matchedBy(corpus, grown, `${JSON.stringify(phrase)} in ${source}`, (text, from) =>
    text.indexOf(phrase, from),
  );
  if (plain.carriers.length <= 1.02 * expected) return plain;
  const escaped = phrase.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const words = `${/^\w/.test(phrase) ? "\\b" : ""}${escaped}${/\w$/.test(phrase) ? "\\b" : ""}`;
  const pattern = new RegExp(words, "g");
  const formula = `re.search(${JSON.stringify(words)}, ${source})`;
  const whole = matchedBy(corpus, grown, formula, (text, from) => {
    pattern.lastIndex = from;
    return pattern.exec(text)?.index ?? -1;
  });
  return whole.carriers.length < plain.carriers.length && whole.carriers.length >= 0.9 * expected ? whole : plain;
}

/** The phrase with some of the transcript on either side. */
export function excerptIn(kept: KeptText, { phrase, indexIn }: Matched): string {
  const start = Math.max(0, indexIn(kept) - SECRET_REACH);
  const at = indexIn(kept) - start;
  const text = masked(kept.text.slice(start, start + at + phrase.length + SECRET_REACH));
  const end = at + phrase.length;
  let [from, to] = [Math.max(0, at - CONTEXT), Math.min(text.length, end + CONTEXT)];
  // Whole lines where they fit, and else whole words.
  const [firstBreak, lastBreak] = [text.indexOf("\n", from), text.lastIndexOf("\n", to)];
  if (from > 0 && firstBreak >= 0 && firstBreak < at - 1) from = firstBreak;
  if (to < text.length && lastBreak > end) to = lastBreak + 1;
  while (from < at && splitsWord(text, from)) from++;
  while (to > end && splitsWord(text, to)) to--;
  return `${from > 0 ? "…" : ""}${withMasksNamed(text.slice(from, to))}${to < text.length ? "…" : ""}`;
}
