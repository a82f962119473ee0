import type { Turn } from "../read/transcript.js";
import { highestBy } from "../rollout/collections.js";
import type { Corpus } from "./corpus.js";
import { type KeptText, startOfTurn, turnAt } from "./kept-text.js";
import { MASK, masked } from "./secrets.js";
import { isLetter } from "./tokens.js";

const NEARLY_ALL = 0.95;
const LONGEST_PHRASE = 300;
const MOST_ROLLOUTS = 150;
const MOST_PLACES_IN_ONE = 6;
const MOST_GROWN = 5;
/** How far from a phrase the start of a secret that overlaps it may lie. */
export const SECRET_REACH = 2000;

/** Where a turn of a rollout has a seed. */
interface Place extends Turn {
  readonly rollout: number;
  readonly at: number;
}

/** At most `count` of the items, evenly spread. */
export function spread<Item>(items: ArrayLike<Item>, count: number): Item[] {
  const length = Math.min(count, items.length);
  return Array.from({ length }, (_, at) => items[Math.floor(((at + 0.5) * items.length) / length)]!);
}

export function splitsWord(text: string, at: number): boolean {
  const code = text.charCodeAt(at);
  return (
    (code >= 0xdc00 && code < 0xe000) ||
    (at > 0 && at < text.length && isLetter(code) && isLetter(text.charCodeAt(at - 1)))
  );
}

/** The first few places where the seed stands as whole words, or else the first where it stands at all. */
function placesIn(kept: KeptText, rollout: number, seed: string): Place[] {
  const { text, ends, isCommand } = kept;
  const offsets: number[] = [];
  const first = text.indexOf(seed);
  for (let at = first; at >= 0 && offsets.length < MOST_PLACES_IN_ONE; at = text.indexOf(seed, at + seed.length))
    if (!splitsWord(text, at) && !splitsWord(text, at + seed.length)) offsets.push(at);
  return (offsets.length === 0 && first >= 0 ? [first] : offsets).flatMap((offset): Place[] => {
    const turn = turnAt(kept, offset);
    const start = startOfTurn(kept, turn);
    const source = isCommand[turn] ? "commands" : "transcript";
    return offset + seed.length > ends[turn]!
      ? []
      : [{ source, text: text.slice(start, ends[turn]), rollout, at: offset - start }];
  });
}

function rolloutsAt(places: readonly Place[]): number {
  let count = 0;
  for (let at = 0; at < places.length; at++) if (at === 0 || places[at]!.rollout !== places[at - 1]!.rollout) count++;
  return count;
}

/** The places that have the commonest character at this offset, if enough rollouts do. */
function agreeing(places: readonly Place[], offset: number, enough: number): Place[] | undefined {
  const codeAt = ({ text, at }: Place): number => text.charCodeAt(at + offset);
  // Nearly all rollouts have it, so one of the first few does.
  for (const code of new Set(places.slice(0, 10 * MOST_PLACES_IN_ONE).map(codeAt))) {
    const same = places.filter((place) => codeAt(place) === code);
    if (rolloutsAt(same) >= enough) return same;
  }
  return undefined;
}

export interface Grown {
  readonly phrase: string;
  readonly source: Turn["source"];
}

function grownFrom(seed: string, corpus: Corpus, rollouts: readonly number[]): Grown | undefined {
  let places = rollouts.flatMap((rollout) => placesIn(corpus[rollout]!.kept, rollout, seed));
  if (places.length === 0) return undefined;
  const enough = NEARLY_ALL * rolloutsAt(places);
  let [from, to] = [0, seed.length];
  for (let goesLeft = true, goesRight = true; (goesLeft || goesRight) && to - from < LONGEST_PHRASE; ) {
    const left: Place[] | undefined = goesLeft ? agreeing(places, from - 1, enough) : undefined;
    if (left) [places, from] = [left, from - 1];
    const right: Place[] | undefined = goesRight ? agreeing(places, to, enough) : undefined;
    if (right) [places, to] = [right, to + 1];
    [goesLeft, goesRight] = [left !== undefined, right !== undefined];
  }
  const isInWord = (offset: number): boolean =>
    rolloutsAt(places.filter(({ text, at }) => !splitsWord(text, at + offset))) < enough / 2;
  while (from < 0 && isInWord(from)) from++;
  while (to > seed.length && isInWord(to)) to--;

  const { text, at } = places[0]!;
  const start = Math.max(0, at + from - SECRET_REACH);
  const safe = masked(text.slice(start, at + to + SECRET_REACH)).slice(at + from - start, at + to - start);
  const phrase = highestBy(safe.split(MASK), ({ length }) => length).trim();
  const isCommand = rolloutsAt(places.filter(({ source }) => source === "commands")) >= enough;
  return phrase === "" ? undefined : { phrase, source: isCommand ? "commands" : "transcript" };
}

/** The longest text around a seed that nearly all its rollouts share, less any secret. What is done wins over what is said. */
export function grow(seeds: readonly string[], corpus: Corpus, carriers: Int32Array): Grown | undefined {
  const rollouts = spread(carriers, MOST_ROLLOUTS);
  const grown: Grown[] = [];
  let tries = 0;
  for (const seed of seeds) {
    if (grown.some(({ phrase }) => phrase.includes(seed))) continue;
    if (++tries > MOST_GROWN) break;
    const next = grownFrom(seed, corpus, rollouts);
    if (next) grown.push(next);
  }
  const worth = ({ phrase, source }: Grown): number => phrase.length * (source === "commands" ? 4 : 1);
  return grown.length === 0 ? undefined : highestBy(grown, worth);
}
