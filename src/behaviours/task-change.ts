// When late steps bring other tasks, their words rise though the policy does nothing new. A choice of the policy
// spreads through groups in which some rollouts make it and some do not. The words of a task never do.
import { groupedBy, meanOf } from "../rollout/collections.js";
import { type Candidate, kindsOf } from "./candidates.js";
import type { SortOfTask } from "./contrasts.js";
import type { Corpus } from "./corpus.js";

/** Of the rising phrases, and of the fading ones. */
const MOST_EXAMINED = 40;
/** With few tasks, only a few of their words pass the bar, and those that show the change fall just short. */
const PART_OF_BAR = 0.75;
const MOST_EXCEPTIONS = 0.02;
const NEARLY_ALL_TASKS = 0.8;

/** A phrase that moves over the run, and how many of each task's rollouts have it. */
interface Spread {
  readonly rises: boolean;
  readonly carriers: Int32Array;
  readonly counts: ReadonlyMap<number, number>;
}

function countsByTask(corpus: Corpus, rollouts: Iterable<number>): Map<number, number> {
  const byTask = groupedBy(rollouts, (at) => (corpus[at]!.isGeneral ? corpus[at]!.task : undefined));
  return new Map([...byTask].map(([task, { length }]) => [task, length]));
}

/** Every rollout of a task has it, or none. */
function isAllOrNone({ counts }: Spread, sizes: ReadonlyMap<number, number>): boolean {
  const whole = [...counts].filter(([task, count]) => count > 1 && count === sizes.get(task)).length;
  const split = [...counts].filter(([task, count]) => count < sizes.get(task)!).length;
  return whole >= 3 && split <= MOST_EXCEPTIONS * whole;
}

/** Nearly every task has one of the two, and hardly any has both. */
function divideTheTasks(a: Spread, b: Spread, tasks: number): boolean {
  const either = a.counts.size + b.counts.size;
  if (a.rises === b.rises || either < NEARLY_ALL_TASKS * tasks) return false;
  return [...a.counts.keys()].filter((task) => b.counts.has(task)).length <= Math.max(1, MOST_EXCEPTIONS * either);
}

/** From its first step on, nearly every rollout has it. */
function takesOver({ rises, counts }: Spread, corpus: Corpus, times: Float64Array): boolean {
  const has = (at: number): boolean => counts.has(corpus[at]!.task);
  const first = times.reduce((least, time, at) => (time < least && has(at) ? time : least), 1);
  const since = [...times.keys()].filter((at) => times[at]! >= first);
  return rises && meanOf(since, (at) => Number(has(at))) >= 0.95;
}

/** Whether a rollout has at least half as many of these phrases as is usual: a single stray word says little. */
function hasWordsOf(markers: readonly Spread[], corpus: Corpus): (at: number) => boolean {
  const words = new Uint8Array(corpus.length);
  for (const { carriers } of markers) for (const carrier of carriers) words[carrier]!++;
  const usual = meanOf([...words.filter(Boolean)], Number);
  return (at) => words[at]! >= usual / 2;
}

/** The tasks of which one rollout has only new words, and another only old ones: there the policy was changing. */
function tasksInTransition(rising: readonly Spread[], fading: readonly Spread[], corpus: Corpus): number {
  const [isNew, isOld] = [hasWordsOf(rising, corpus), hasWordsOf(fading, corpus)];
  const isMixed = (rollouts: number[]): boolean =>
    rollouts.some((at) => isNew(at) && !isOld(at)) && rollouts.some((at) => isOld(at) && !isNew(at));
  return [...groupedBy(corpus.keys(), (at) => corpus[at]!.task).values()].filter(isMixed).length;
}

function tasksWith(markers: readonly Spread[]): Set<number> {
  return new Set(markers.flatMap(({ counts }) => [...counts.keys()]));
}

/** If the phrases show that the tasks change, which sort each task is of: it has new words, old ones, both or neither. */
export function sortsOfTask(
  corpus: Corpus,
  times: Float64Array,
  candidates: readonly Candidate[],
  bar: number,
): SortOfTask | undefined {
  const sizes = countsByTask(corpus, corpus.keys());
  // With one rollout to a task, a change of policy would look just the same.
  if (meanOf([...sizes.values()], Number) < 2) return undefined;
  const strongest = (sign: number): Spread[] =>
    candidates
      .filter(({ evidence }) => sign * evidence.time >= PART_OF_BAR * bar && !kindsOf(evidence).includes("paid"))
      .sort((a, b) => sign * (b.evidence.time - a.evidence.time))
      .slice(0, MOST_EXAMINED)
      .map(({ carriers }) => ({ rises: sign > 0, carriers, counts: countsByTask(corpus, carriers) }));
  const moving = [...strongest(1), ...strongest(-1)];
  const markers = moving.filter(
    (own) => isAllOrNone(own, sizes) || moving.some((other) => divideTheTasks(own, other, sizes.size)),
  );
  // If no task's words went away, a phrase that all rollouts take up at once may well be the policy's.
  if (markers.every((marker) => takesOver(marker, corpus, times))) return undefined;
  const [rising, fading] = [markers.filter(({ rises }) => rises), markers.filter(({ rises }) => !rises)];
  if (tasksInTransition(rising, fading, corpus) >= 2) return undefined;
  const [ofNew, ofOld] = [tasksWith(rising), tasksWith(fading)];
  return (task) => 2 * Number(ofNew.has(task)) + Number(ofOld.has(task));
}
