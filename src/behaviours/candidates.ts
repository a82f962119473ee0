import { type BehaviourKind, FEWEST_GROUPS_READ } from "./behaviour.js";
import { barFor } from "./comparison.js";
import type { Contrasts } from "./contrasts.js";
import type { Corpus } from "./corpus.js";
import { mixed } from "./hash.js";
import { forEachPhrase } from "./phrases.js";
import { tokensOf } from "./tokens.js";

/** The chance that a log with nothing in it lists something. */
const FALSE_ALARMS = 0.03;
/** Once a phrase stands out in one way, it is one of a few, and this much is evidence of another. */
export const SECOND_BAR = 3;
/** No test could tell a phrase in fewer groups from chance. */
const FEWEST_GROUPS = 6;
const FEWEST_TASKS = 3;
const MOST_SEEDS = 64;

/** How far a phrase goes with each contrast, as a z. */
export type Evidence = Readonly<Record<keyof Contrasts, number>>;

/** The rollouts that some short phrases mark. */
export interface Candidate {
  /** Phrases of up to four tokens, to be grown. The longer the text that the rollouts share, the more there are. */
  readonly seeds: string[];
  /** The rollouts that have them, ascending. */
  readonly carriers: Int32Array;
  readonly evidence: Evidence;
}

export const KINDS: Readonly<Record<BehaviourKind, { contrast: keyof Contrasts; sign: number }>> = {
  rising: { contrast: "time", sign: 1 },
  fading: { contrast: "time", sign: -1 },
  paid: { contrast: "pay", sign: 1 },
  punished: { contrast: "pay", sign: -1 },
  disputed: { contrast: "dispute", sign: 1 },
};
const ALL_KINDS = Object.keys(KINDS) as BehaviourKind[];

export function kindsTested(corpus: Corpus, contrasts: Contrasts): BehaviourKind[] {
  if ((corpus.at(-1)?.group ?? 0) + 1 < FEWEST_GROUPS_READ) return [];
  return ALL_KINDS.filter((kind) => contrasts[KINDS[kind].contrast].exists);
}

export function kindsOf(evidence: Evidence, bar = SECOND_BAR): BehaviourKind[] {
  return ALL_KINDS.filter((kind) => KINDS[kind].sign * evidence[KINDS[kind].contrast] >= bar);
}

export function standsOut({ time, pay, dispute }: Evidence, bar: number): boolean {
  // To rise and to be paid are independent, so where a phrase does both the evidence adds up.
  const both = Math.min(time, pay) >= SECOND_BAR ? (time + pay) / Math.SQRT2 : 0;
  return Math.max(Math.abs(time), Math.abs(pay), dispute, both) >= bar;
}

export function evidenceFor({ time, pay, dispute }: Contrasts, carriers: Int32Array): Evidence {
  return { time: time.evidenceOf(carriers), pay: pay.evidenceOf(carriers), dispute: dispute.evidenceOf(carriers) };
}

/** Equal numbers stand together in `keys`, so a change counts a new one. */
function spans(keys: Int32Array, carriers: Int32Array, fewest: number): boolean {
  let count = 1;
  for (let at = 1; at < carriers.length && count < fewest; at++)
    if (keys[carriers[at]!] !== keys[carriers[at - 1]!]) count++;
  return count >= fewest;
}

function fingerprintOf(carriers: Int32Array): number {
  let sum = 0;
  for (let at = 0; at < carriers.length; at++) sum += mixed(carriers[at]! + 1);
  return sum * 2 ** 8 + (carriers.length % 2 ** 8);
}

/** Tests every phrase of several tasks, and keeps those with some evidence. `bar` is what so many tests call for. */
export function candidatesIn(corpus: Corpus, contrasts: Contrasts): { candidates: Candidate[]; bar: number } {
  const kinds = kindsTested(corpus, contrasts).length;
  if (kinds === 0) return { candidates: [], bar: Infinity };
  const groups = Int32Array.from(corpus, ({ group }) => group);
  const tasks = Int32Array.from(corpus, ({ task }) => task);
  const taskCount = tasks.at(-1)! + 1;
  const severalTasks = Math.min(taskCount, FEWEST_GROUPS, Math.max(FEWEST_TASKS, Math.floor(taskCount / 4)));
  // Phrases that mark the same rollouts are one test.
  const tested = new Map<number, Candidate | undefined>();
  forEachPhrase(tokensOf(corpus.map(({ kept }) => kept)), FEWEST_GROUPS, (carriers, spell) => {
    if (!spans(groups, carriers, FEWEST_GROUPS) || !spans(tasks, carriers, severalTasks)) return false;
    const fingerprint = fingerprintOf(carriers);
    if (!tested.has(fingerprint)) {
      const evidence = evidenceFor(contrasts, carriers);
      const mayPass = standsOut(evidence, SECOND_BAR);
      tested.set(fingerprint, mayPass ? { seeds: [], carriers: carriers.slice(), evidence } : undefined);
    }
    const seeds = tested.get(fingerprint)?.seeds;
    if (seeds && seeds.length < MOST_SEEDS) seeds.push(spell());
    return true;
  });
  const bar = Math.max(SECOND_BAR, barFor(tested.size * kinds, FALSE_ALARMS));
  return { candidates: [...tested.values()].filter((candidate) => candidate !== undefined), bar };
}
