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
  readonly texts = [""];
  /** Pairs of a hash and a token. */
  private slots = new Int32Array(2 ** 12);

  numberOf(hash: number, text: string, from: number, to: number): number {
    const slot = this.slotOf(hash);
    if (this.slots[slot + 1] !== 0) return this.slots[slot + 1]!;
    const token = this.texts.push(text.slice(from, to)) - 1;
    this.slots[slot] = hash;
    this.slots[slot + 1] = token;
    if (4 * token > this.slots.length) this.grow();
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
  readonly texts: readonly string[];
  /** For each token, the one that stands for it whatever white space comes first. */
  readonly bare: Int32Array;
}

/** Returns the new length of the sequence. */
function appendTokens({ text, ends }: KeptText, vocabulary: Vocabulary, sequence: Int32Array, start: number): number {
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
      sequence[length++] = vocabulary.numberOf(hash, text, from, at);
    }
    sequence[length++] = END_OF_TURN;
    at++;
  }
  return length;
}

function bareTokensOf(texts: readonly string[]): Int32Array {
  const firsts = new Map([["", END_OF_TURN]]);
  return Int32Array.from(texts, (text, token) => {
    const word = text.trimStart();
    return firsts.get(word) ?? firsts.set(word, token).get(word)!;
  });
}

export function tokensOf(rollouts: readonly KeptText[]): Tokens {
  const most = rollouts.reduce((sum, { text }) => sum + text.length + 1, 0);
  // Pages that are never written take no memory.
  const [sequence, owners] = [new Int32Array(most), new Int32Array(most)];
  const vocabulary = new Vocabulary();
  let length = 0;
  for (const [rollout, kept] of rollouts.entries()) {
    const start = length;
    length = appendTokens(kept, vocabulary, sequence, length);
    owners.fill(rollout, start, length);
  }
  const { texts } = vocabulary;
  return { sequence: sequence.subarray(0, length), owners, texts, bare: bareTokensOf(texts) };
}
