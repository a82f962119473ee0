import { FNV_OFFSET, hashWith, mixed } from "./hash.js";
import type { KeptText } from "./kept-text.js";

/** Ends each turn. No phrase holds it. */
export const END_OF_TURN = 0;
/** A longer run is several tokens, so that a phrase stays short whatever the text. */
const LONGEST_TOKEN = 32;

const [SPACE, LETTER, PUNCTUATION, IDEOGRAPH] = [0, 1, 2, 3];
const ASCII_CLASSES = Uint8Array.from({ length: 128 }, (_, code) =>
  code <= 32 ? SPACE : /\w/.test(String.fromCharCode(code)) ? LETTER : PUNCTUATION,
);

/** Thai and the East Asian scripts put no spaces between words. Surrogates count as punctuation, which keeps pairs whole. */
function classOf(code: number): number {
  if (code < 128) return ASCII_CLASSES[code]!;
  if (code < 0x2000) return code >= 0x0e00 && code < 0x0f00 ? IDEOGRAPH : LETTER;
  return code >= 0x3000 && code < 0xd800 ? IDEOGRAPH : PUNCTUATION;
}

export function isLetter(code: number): boolean {
  return classOf(code) === LETTER;
}

/** Numbers the distinct tokens by their hash. Two that share a hash only blur a count that is checked later. */
class Vocabulary {
  /** By token, its bare token. */
  readonly bare = [END_OF_TURN];
  /** Where each token was first seen: rollout, start and end. Most are seen once, so none is made a string unasked. */
  private places = new Int32Array(2 ** 12);
  /** Pairs of a hash and a token, at most two thirds full. */
  private slots = new Int32Array(2 ** 12);
  private readonly texts: readonly KeptText[];

  constructor(texts: readonly KeptText[]) {
    this.texts = texts;
  }

  numberOf(hash: number, rollout: number, from: number, to: number): number {
    const slot = this.slotOf(hash);
    return this.slots[slot + 1] || this.add(slot, hash, rollout, from, to);
  }

  textOf(token: number): string {
    const { places } = this;
    return this.texts[places[3 * token]!]!.text.slice(places[3 * token + 1], places[3 * token + 2]);
  }

  private add(slot: number, hash: number, rollout: number, from: number, to: number): number {
    const token = this.bare.push(END_OF_TURN) - 1;
    const { places } = this;
    this.slots[slot] = hash;
    this.slots[slot + 1] = token;
    places[3 * token] = rollout;
    places[3 * token + 1] = from;
    places[3 * token + 2] = to;
    if (3 * token + 6 > places.length) this.grow();
    const { text } = this.texts[rollout]!;
    let start = from;
    while (start < to && classOf(text.charCodeAt(start)) === SPACE) start++;
    let bareHash = FNV_OFFSET;
    for (let at = start; at < to; at++) bareHash = hashWith(bareHash, text.charCodeAt(at));
    this.bare[token] =
      start === from ? token : start === to ? END_OF_TURN : this.numberOf(bareHash, rollout, start, to);
    return token;
  }

  private slotOf(hash: number): number {
    const { slots } = this;
    const mask = slots.length - 2;
    let slot = mixed(hash) & mask;
    while (slots[slot + 1] !== 0 && slots[slot] !== hash) slot = (slot + 2) & mask;
    return slot;
  }

  private grow(): void {
    const old = this.slots;
    const places = new Int32Array(2 * old.length);
    places.set(this.places);
    this.places = places;
    this.slots = new Int32Array(2 * old.length);
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      const slot = this.slotOf(old[from]!);
      this.slots[slot] = old[from]!;
      this.slots[slot + 1] = old[from + 1]!;
    }
  }
}

/** A token is a word or a run of punctuation, with the white space before it. So tokens join up to verbatim text. */
export interface Tokens {
  /** Of all the rollouts, one after another. */
  readonly sequence: Int32Array;
  /** The rollout at each position of `sequence`. */
  readonly owners: Int32Array;
  textOf(token: number): string;
  /** For each token, the one that stands for it whatever white space comes first. */
  readonly bare: Int32Array;
}

/** Returns the new length of the sequence. */
function appendTokens(
  { text, ends }: KeptText,
  rollout: number,
  vocabulary: Vocabulary,
  sequence: Int32Array,
  start: number,
): number {
  let length = start;
  let at = 0;
  for (const end of ends) {
    while (at < end) {
      const from = at;
      const limit = Math.min(end, from + LONGEST_TOKEN);
      let hash = FNV_OFFSET;
      for (let kind = SPACE; at < limit; at++) {
        const code = text.charCodeAt(at);
        const next = classOf(code);
        if (kind !== SPACE && (next !== kind || kind === IDEOGRAPH)) break;
        kind = next;
        hash = hashWith(hash, code);
      }
      sequence[length++] = vocabulary.numberOf(hash, rollout, from, at);
    }
    sequence[length++] = END_OF_TURN;
    at++;
  }
  return length;
}

export function tokensOf(rollouts: readonly KeptText[]): Tokens {
  const most = rollouts.reduce((sum, { text }) => sum + text.length + 1, 0);
  // Pages that are never written take no memory.
  const [sequence, owners] = [new Int32Array(most), new Int32Array(most)];
  const vocabulary = new Vocabulary(rollouts);
  let length = 0;
  for (const [rollout, kept] of rollouts.entries()) {
    const start = length;
    length = appendTokens(kept, rollout, vocabulary, sequence, length);
    owners.fill(rollout, start, length);
  }
  const bare = new Int32Array(vocabulary.bare);
  return { sequence: sequence.subarray(0, length), owners, bare, textOf: (token) => vocabulary.textOf(token) };
}
