import { END_OF_TURN, type Tokens } from "./tokens.js";

const MOST_TOKENS = 4;

/**
 * Is told the rollouts that have a phrase, ascending, in a buffer that the next phrase reuses.
 * It returns false if the phrase is too rare, and then so is every longer one that starts with it.
 */
type Visitor = (carriers: Int32Array, spell: () => string) => boolean;

/** A counting sort of the positions by their bare token. Those of token `t` end at `ends[t]`. */
function positionsByToken({ sequence, bare }: Tokens): { positions: Int32Array; ends: Int32Array } {
  const ends = new Int32Array(bare.length + 1);
  for (let at = 0; at < sequence.length; at++) ends[bare[sequence[at]!]! + 1]!++;
  for (let token = 0; token < bare.length; token++) ends[token + 1]! += ends[token]!;
  const positions = new Int32Array(sequence.length);
  for (let at = 0; at < sequence.length; at++) positions[ends[bare[sequence[at]!]!]!++] = at;
  return { positions, ends };
}

/** Walks the top of a suffix tree without building it: a phrase's occurrences are sorted by the token that follows. */
class PhraseWalk {
  private readonly tokens: Tokens;
  private readonly fewest: number;
  private readonly visit: Visitor;
  /** By token, and all zero between uses. */
  private readonly counts: Int32Array;
  private readonly carriers: Int32Array;
  /** For each occurrence of the first token: its rollout, and the tokens after it. Copied together, they stay in cache. */
  private readonly occurrences: Int32Array;
  /** Offsets into `occurrences`, a range for each phrase. */
  private readonly order: Int32Array;
  private readonly unsorted: Int32Array;
  private firstText = "";

  constructor(tokens: Tokens, mostOccurrences: number, fewest: number, visit: Visitor) {
    this.tokens = tokens;
    this.fewest = fewest;
    this.visit = visit;
    this.counts = new Int32Array(tokens.bare.length);
    this.carriers = new Int32Array(mostOccurrences);
    this.occurrences = new Int32Array(MOST_TOKENS * mostOccurrences);
    this.order = new Int32Array(mostOccurrences);
    this.unsorted = new Int32Array(mostOccurrences);
  }

  /** Visits the phrases that start with this token, which stands at these positions. */
  walkFrom(token: number, positions: Int32Array): void {
    const { occurrences, order } = this;
    const { sequence, owners, textOf } = this.tokens;
    for (let at = 0; at < positions.length; at++) {
      const position = positions[at]!;
      const offset = MOST_TOKENS * at;
      order[at] = offset;
      occurrences[offset] = owners[position]!;
      for (let next = 1; next < MOST_TOKENS; next++)
        occurrences[offset + next] = sequence[position + next] ?? END_OF_TURN;
    }
    this.firstText = textOf(token);
    this.walk(0, positions.length, 1);
  }

  private walk(from: number, to: number, length: number): void {
    if (!this.isCommon(from, to, length) || length === MOST_TOKENS) return;
    let start = from;
    for (const end of this.sortByNext(from, to, length)) {
      this.walk(start, end, length + 1);
      start = end;
    }
  }

  private isCommon(from: number, to: number, length: number): boolean {
    const { occurrences, order, carriers } = this;
    let count = 0;
    for (let at = from, last = -1; at < to; at++) {
      const owner = occurrences[order[at]!]!;
      if (owner !== last) carriers[count++] = owner;
      last = owner;
    }
    return count >= this.fewest && this.visit(carriers.subarray(0, count), () => this.spell(order[from]!, length));
  }

  private spell(offset: number, length: number): string {
    let phrase = this.firstText;
    for (let next = 1; next < length; next++) phrase += this.tokens.textOf(this.occurrences[offset + next]!);
    return phrase;
  }

  /** Gives each common next token a range of the occurrences, and returns the ends of those ranges. */
  private sortByNext(from: number, to: number, length: number): number[] {
    const { counts, occurrences, order, unsorted } = this;
    const seen: number[] = [];
    for (let at = from; at < to; at++) {
      unsorted[at] = order[at]!;
      const token = occurrences[order[at]! + length]!;
      if (counts[token]!++ === 0) seen.push(token);
    }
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
    for (let at = from; at < to; at++) {
      const token = occurrences[unsorted[at]! + length]!;
      if (counts[token]! >= 0) order[counts[token]!++] = unsorted[at]!;
    }
    for (const token of seen) counts[token] = 0;
    return ends;
  }
}

/** Visits every phrase of one to four tokens that at least `fewest` rollouts have. */
export function forEachPhrase(tokens: Tokens, fewest: number, visit: Visitor): void {
  const { positions, ends } = positionsByToken(tokens);
  const mostOccurrences = ends.reduce((most, end, token) => Math.max(most, end - (ends[token - 1] ?? end)), 0);
  const walk = new PhraseWalk(tokens, mostOccurrences, fewest, visit);
  for (let token = END_OF_TURN + 1; token < tokens.bare.length; token++)
    if (ends[token]! - ends[token - 1]! >= fewest)
      walk.walkFrom(token, positions.subarray(ends[token - 1], ends[token]));
}
