// The one search for phrases that tell two sets of rollouts apart, whatever the sets are.
import { sumOf } from "../rollout/collections.js";
import type { Run } from "../run/run.js";
import type { Behaviours } from "./behaviour.js";
import { type Candidate, evidenceFor, kindsTested, SECOND_BAR, standsOut } from "./candidates.js";
import type { Contrasts } from "./contrasts.js";
import type { Corpus } from "./corpus.js";
import { type Described, describe, type Setting } from "./describe.js";
import { distinctAmong, RANKS, rankOf, strengthOf } from "./distinct.js";
import { grow } from "./grow.js";
import { matched } from "./matcher.js";

const MOST_LISTED = 8;
const MOST_OF_ONE_RANK = 5;
const MANY_RISING = 50;
/** A grown phrase may lose a few rollouts, and with them some of its evidence. */
const EVIDENCE_KEPT = 0.9;

export interface Tested {
  readonly contrasts: Contrasts;
  readonly candidates: readonly Candidate[];
  readonly bar: number;
}

/** What rises from nothing says more than what was always common. */
function weightOf({ evidence, behaviour: { early, late, kinds } }: Described): number {
  const oldPart = kinds.includes("rising") && late ? Math.min(1, early! / late) : 0;
  return strengthOf(evidence) * (1 - 0.75 * oldPart);
}

/** Labels took someone's time, so what they dispute is never crowded out. */
function isListed(rank: number, ahead: number): boolean {
  return ahead < MOST_LISTED || rank === RANKS.disputed;
}

/** A longer form of a listed phrase earns its own place only by being new. */
function isOldVariant({ behaviour: { phrase, early, late } }: Described, listed: Described): boolean {
  return early !== null && early > late! / 4 && phrase!.includes(listed.behaviour.phrase!);
}

function shortlistOf(described: readonly Described[]): Described[] {
  const rank = ({ shortcut, evidence }: Described): number => (shortcut ? -1 : rankOf(evidence));
  const ranked = described.toSorted((a, b) => rank(a) - rank(b) || weightOf(b) - weightOf(a));
  return ranked
    .filter((own, at) => !ranked.slice(0, at).some((other) => isOldVariant(own, other)))
    .filter((own, at) => at - ranked.findIndex((other) => rank(other) === rank(own)) < MOST_OF_ONE_RANK)
    .filter((own, at) => isListed(rank(own), at));
}

/** Merges, grows and ranks the phrases that passed. */
export function behavioursAmong(
  { contrasts, candidates, bar }: Tested,
  given: Omit<Setting, "isAmongMany">,
): Described[] {
  const { corpus } = given;
  const passed = candidates.filter(({ evidence }) => standsOut(evidence, bar));
  const setting = {
    ...given,
    isAmongMany: passed.filter(({ evidence }) => evidence.time >= bar).length >= MANY_RISING,
  };
  const distinct = distinctAmong(passed, corpus, contrasts, bar).sort(
    (a, b) => rankOf(a.evidence) - rankOf(b.evidence),
  );
  const described: Described[] = [];
  for (const { seeds, carriers, evidence: ofSeeds } of distinct) {
    // Describing one takes a pass over all the text.
    if (!isListed(rankOf(ofSeeds), shortlistOf(described).length)) continue;
    const grown = grow(seeds, corpus, carriers);
    if (grown === undefined || described.some(({ behaviour }) => behaviour.phrase!.includes(grown.phrase))) continue;
    const phrase = matched(corpus, grown, carriers.length);
    const evidence = evidenceFor(contrasts, phrase.carriers);
    if (standsOut(evidence, Math.max(SECOND_BAR, EVIDENCE_KEPT * bar)))
      described.push(describe(phrase, evidence, setting));
  }
  return shortlistOf(described);
}

export function resultOf(
  described: readonly Described[],
  { logs, corpus, contrasts }: { logs: readonly Run[]; corpus: Corpus; contrasts: Contrasts },
  tasksChange = false,
): Behaviours {
  return {
    behaviours: described.map(({ behaviour }) => behaviour),
    behaviour_search: {
      rollouts: corpus.length,
      groups: (corpus.at(-1)?.group ?? -1) + 1,
      of_rollouts: sumOf(logs, ({ rollouts }) => rollouts.length),
      characters: sumOf(corpus, ({ log, row }) => log.columns.chars.at(row)),
      budget: sumOf(logs, ({ sample }) => sample?.general.budget ?? 0),
      is_sampled: logs.some(({ sample }) => sample?.general.isOverBudget),
      kinds: kindsTested(corpus, contrasts),
      tasks_change: tasksChange,
    },
  };
}
