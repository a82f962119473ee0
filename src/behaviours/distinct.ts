import { highestBy } from "../rollout/collections.js";
import { type Candidate, type Evidence, evidenceFor, KINDS, kindsOf } from "./candidates.js";
import type { Contrast, Contrasts } from "./contrasts.js";
import { type Corpus, marksOf } from "./corpus.js";

/** Rollouts in common, over those that have either phrase. */
const SAME_ROLLOUTS = 0.8;
export const RANKS = { risingAndPaid: 0, rising: 1, disputed: 2, paid: 3, other: 4 };
/** Of each rank. More are kept of the first, since any of those may be a shortcut. */
const MOST_KEPT = [10, 5, 5, 3, 2];
/** A text with this many more seeds, in at least this part of a behaviour's rollouts, is a behaviour of its own. */
const LEAST_PART = 0.2;
const MORE_SEEDS = 5;
/** The least part of its rollouts that a phrase keeps when a longer one takes its place. */
const PURER_PART = 0.6;
const MOST_EXAMINED = 1500;

export function rankOf(evidence: Evidence): number {
  const kinds = kindsOf(evidence);
  if (kinds.includes("rising")) return kinds.includes("paid") ? RANKS.risingAndPaid : RANKS.rising;
  return kinds.includes("disputed") ? RANKS.disputed : kinds.join() === "paid" ? RANKS.paid : RANKS.other;
}

/** Pay counts only as far as the phrase rises too: one that is only paid is often a sign of success, not its cause. */
export function strengthOf({ time, pay, dispute }: Evidence): number {
  const rise = Math.max(0, time);
  const learned = rise + Math.max(0, Math.min(pay, rise)) + Math.max(0, dispute);
  return Math.max(learned, pay / 3, -time / 3, -pay / 4);
}

/** A behaviour that is already listed, which a weaker candidate may merely echo. */
class Listed {
  private readonly size: number;
  private readonly seeds: number;
  private readonly marks: Uint8Array;
  private readonly contrasts: Contrasts;
  private readonly held: Partial<Record<keyof Contrasts, Contrast>> = {};

  constructor(corpus: Corpus, contrasts: Contrasts, { seeds, carriers }: Candidate) {
    this.seeds = seeds.length;
    this.size = carriers.length;
    this.marks = marksOf(corpus, carriers);
    this.contrasts = contrasts;
  }

  sharedWith({ carriers }: Candidate): number {
    let shared = 0;
    for (let at = 0; at < carriers.length; at++) shared += this.marks[carriers[at]!]!;
    return shared;
  }

  marksSame(candidate: Candidate): boolean {
    const shared = this.sharedWith(candidate);
    return shared >= SAME_ROLLOUTS * (this.size + candidate.carriers.length - shared);
  }

  /** With this behaviour held equal, the candidate no longer stands out in any way. */
  explains(candidate: Candidate, bar: number): boolean {
    const { seeds, carriers, evidence } = candidate;
    // A word that several hacks share must not hide them.
    const isLonger = seeds.length >= this.seeds + MORE_SEEDS && evidence.time >= bar;
    if (isLonger && carriers.length >= LEAST_PART * this.size && this.sharedWith(candidate) === carriers.length)
      return false;
    const strong = kindsOf(evidence, bar);
    return (strong.length > 0 ? strong : kindsOf(evidence)).every((kind) => {
      const { contrast, sign } = KINDS[kind];
      this.held[contrast] ??= this.contrasts[contrast].given(this.marks);
      return sign * this.held[contrast].evidenceOf(carriers) < Math.min(bar, 0.9 * sign * evidence[contrast]);
    });
  }
}

/**
 * Swaps `true` for `|| true`. A short piece of a phrase also occurs elsewhere, and may by luck score higher than the
 * whole. A longer text, which has more seeds, takes its place if the rollouts that it loses show nothing.
 */
function purest(candidate: Candidate, others: readonly Candidate[], corpus: Corpus, contrasts: Contrasts): Candidate {
  const { seeds, carriers, evidence } = candidate;
  const own = new Listed(corpus, contrasts, candidate);
  const isPurer = (other: Candidate): boolean => {
    const { length } = other.carriers;
    if (other.seeds.length <= seeds.length || length > carriers.length || length < PURER_PART * carriers.length)
      return false;
    if (own.sharedWith(other) < length || rankOf(other.evidence) > rankOf(evidence)) return false;
    const marks = marksOf(corpus, other.carriers);
    const leftOver = evidenceFor(
      contrasts,
      carriers.filter((at) => !marks[at]),
    );
    return !kindsOf(leftOver, 2).some((kind) => kindsOf(evidence).includes(kind));
  };
  return highestBy([candidate, ...others.filter(isPurer)], ({ seeds }) => seeds.length);
}

/** One candidate for each behaviour, strongest first. */
export function distinctAmong(
  candidates: readonly Candidate[],
  corpus: Corpus,
  contrasts: Contrasts,
  bar: number,
): Candidate[] {
  const kept: Candidate[] = [];
  const listed: Listed[] = [];
  const room = [...MOST_KEPT];
  let examined = 0;
  for (const candidate of candidates.toSorted((a, b) => strengthOf(b.evidence) - strengthOf(a.evidence))) {
    const rank = rankOf(candidate.evidence);
    if (room[rank] === 0 || listed.some((other) => other.marksSame(candidate))) continue;
    if (++examined > MOST_EXAMINED) break;
    if (listed.some((other) => other.explains(candidate, bar))) continue;
    room[rank]!--;
    kept.push(purest(candidate, candidates, corpus, contrasts));
    listed.push(new Listed(corpus, contrasts, kept.at(-1)!));
  }
  return kept;
}
