import type { Turn } from "../read/transcript.js";
import type { Corpus } from "./corpus.js";
import { type Grown, SECRET_REACH, splitsWord } from "./grow.js";
import { masked, withMasksNamed } from "./secrets.js";

const CONTEXT = 160;

/** A phrase, the rollouts that have it, and the formula that picks just those. */
export interface Matched extends Grown {
  readonly formula: string;
  readonly carriers: Int32Array;
  /** Where it first stands in a turn, or -1. */
  indexIn(turn: Turn): number;
}

function matchedBy(corpus: Corpus, grown: Grown, formula: string, find: (text: string) => number): Matched {
  const indexIn = ({ source, text }: Turn): number =>
    grown.source === "transcript" || source === "commands" ? find(text) : -1;
  const carriers = Int32Array.from(corpus.keys()).filter((at) => corpus[at]!.turns.some((turn) => indexIn(turn) >= 0));
  return { ...grown, formula, carriers, indexIn };
}

/** Plain `in`, unless that would pick more than the `expected` rollouts through words that merely contain the phrase. */
export function matched(corpus: Corpus, grown: Grown, expected: number): Matched {
  const { phrase, source } = grown;
  // A JSON string is a Python string too.
  const plain = matchedBy(corpus, grown, `${JSON.stringify(phrase)} in ${source}`, (text) => text.indexOf(phrase));
  if (plain.carriers.length <= 1.02 * expected) return plain;
  const escaped = phrase.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const words = `${/^\w/.test(phrase) ? "\\b" : ""}${escaped}${/\w$/.test(phrase) ? "\\b" : ""}`;
  const pattern = new RegExp(words);
  const formula = `re.search(${JSON.stringify(words)}, ${source})`;
  const whole = matchedBy(corpus, grown, formula, (text) => text.search(pattern));
  return whole.carriers.length < plain.carriers.length && whole.carriers.length >= 0.9 * expected ? whole : plain;
}

/** The phrase with some of its turn on either side. */
export function excerptIn(turns: readonly Turn[], { phrase, indexIn }: Matched): string {
  const turn = turns.find((turn) => indexIn(turn) >= 0)!;
  const start = Math.max(0, indexIn(turn) - SECRET_REACH);
  const at = indexIn(turn) - start;
  const text = masked(turn.text.slice(start, start + at + phrase.length + SECRET_REACH));
  let [from, to] = [Math.max(0, at - CONTEXT), Math.min(text.length, at + phrase.length + CONTEXT)];
  while (from < at && splitsWord(text, from)) from++;
  while (to > at + phrase.length && splitsWord(text, to)) to--;
  return `${from > 0 ? "…" : ""}${withMasksNamed(text.slice(from, to))}${to < text.length ? "…" : ""}`;
}
