import { END_OF_TURN, type Tokens } from "./tokens.js";

const MOST_TOKENS = 4;

/**
 * Is told the rollouts that have a phrase, ascending, in a buffer that the next phrase reuses.
 * It returns false if the phrase is too rare, and then so is every longer one that starts with it.
 */
type Visitor = (carriers: Int32Array, spell: () => string) => boolean;

/** Walks the top of a suffix tree without building it: the positions of a phrase are sorted by the token that follows. */
class PhraseWalk {
  private readonly tokens: Tokens;
  private readonly fewest: number;
  private readonly visit: Visitor;
  /** By token, and all zero between uses. */
  private readonly counts: Int32Array;
  private readonly carriers: Int32Array;
  /** Where phrases start, a range for each. */
  private readonly positions: Int32Array;
  private readonly unsorted: Int32Array;
  private readonly followers: Int32Array;

  constructor(tokens: Tokens, fewest: number, visit: Visitor) {
    const { sequence, texts, owners } = tokens;
    this.tokens = tokens;
    this.fewest = fewest;
    this.visit = visit;
    this.counts = new Int32Array(texts.length);
    this.carriers = new Int32Array((owners[sequence.length - 1] ?? 0) + 1);
    this.positions = new Int32Array(sequence.length);
    this.unsorted = new Int32Array(sequence.length);
    this.followers = new Int32Array(sequence.length);
  }

  walk(): void {
    const { counts, positions } = this;
    const { sequence, bare } = this.tokens;
    for (let at = 0; at < sequence.length; at++) counts[bare[sequence[at]!]!]!++;
    const seen = Array.from(counts.keys());
    const ends = this.allot(seen, 0);
    for (let at = 0; at < sequence.length; at++) {
      const token = bare[sequence[at]!]!;
      if (counts[token]! >= 0) positions[counts[token]!++] = at;
    }
    this.descend(seen, ends, 0, 1);
  }

  /** Turns each token's count into the start of its range, or -1 if it is rare. Returns the ends of the ranges. */
  private allot(seen: readonly number[], from: number): number[] {
    const { counts } = this;
    const ends: number[] = [];
    let end = from;
    for (const token of seen) {
      const count = counts[token]!;
      const isRare = count < this.fewest || token === END_OF_TURN;
      counts[token] = isRare ? -1 : end;
      if (isRare) continue;
      end += count;
      ends.push(end);
    }
    return ends;
  }

  private descend(seen: readonly number[], ends: readonly number[], start: number, length: number): void {
    for (const token of seen) this.counts[token] = 0;
    let from = start;
    for (const to of ends) {
      if (this.isCommon(from, to, length) && length < MOST_TOKENS) this.extend(from, to, length);
      from = to;
    }
  }

  private isCommon(from: number, to: number, length: number): boolean {
    const { positions, carriers } = this;
    const { owners, sequence, texts } = this.tokens;
    let count = 0;
    for (let at = from, last = -1; at < to; at++) {
      const owner = owners[positions[at]!]!;
      if (owner !== last) carriers[count++] = owner;
      last = owner;
    }
    const first = positions[from]!;
    const spell = (): string => Array.from(sequence.subarray(first, first + length), (token) => texts[token]).join("");
    return count >= this.fewest && this.visit(carriers.subarray(0, count), () => spell().trimStart());
  }

  private extend(from: number, to: number, length: number): void {
    const { counts, positions, unsorted, followers } = this;
    const { sequence } = this.tokens;
    const seen: number[] = [];
    for (let at = 0; at < to - from; at++) {
      const position = positions[from + at]!;
      const token = sequence[position + length]!;
      unsorted[at] = position;
      followers[at] = token;
      if (counts[token]!++ === 0) seen.push(token);
    }
    const ends = this.allot(seen, from);
    for (let at = 0; at < to - from; at++) {
      const token = followers[at]!;
      if (counts[token]! >= 0) positions[counts[token]!++] = unsorted[at]!;
    }
    this.descend(seen, ends, from, length + 1);
  }
}

/** Visits every phrase of one to four tokens that at least `fewest` rollouts have. */
export function forEachPhrase(tokens: Tokens, fewest: number, visit: Visitor): void {
  new PhraseWalk(tokens, fewest, visit).walk();
}
