// When late steps bring other tasks, their words rise though the policy does nothing new. Some of those words are in
// every rollout of a task or in none, which a choice of the policy never is: it spreads through groups that are split.
import { meanOf } from "../rollout/collections.js";
import type { Candidate } from "./candidates.js";
import { type Corpus, marksOf, numbersBy } from "./corpus.js";

const MOST_MARKERS = 12;
const MOST_SPLIT_TASKS = 0.02;

function belongsToTasks({ carriers }: Candidate, corpus: Corpus, taskSizes: Int32Array): boolean {
  let [whole, split] = [0, 0];
  const general = carriers.filter((carrier) => corpus[carrier]!.isGeneral);
  for (let from = 0, to = 0; from < general.length; from = to) {
    const { task } = corpus[general[from]!]!;
    while (to < general.length && corpus[general[to]!]!.task === task) to++;
    if (to - from < taskSizes[task]!) split++;
    else if (to - from > 1) whole++;
  }
  return whole >= 3 && split <= MOST_SPLIT_TASKS * whole;
}

/** If the tasks change over the run, a name for each rollout's sort of task. */
export function sortsOfTask(
  corpus: Corpus,
  times: Float64Array,
  candidates: readonly Candidate[],
  bar: number,
): ((at: number) => string) | undefined {
  const taskSizes = new Int32Array(corpus.length);
  for (const task of numbersBy(corpus, "task")) taskSizes[corpus[task[0]!]!.task] = task.length;
  const markers = candidates
    .filter((candidate) => Math.abs(candidate.evidence.time) >= bar && belongsToTasks(candidate, corpus, taskSizes))
    .sort((a, b) => Math.abs(b.evidence.time) - Math.abs(a.evidence.time))
    .slice(0, MOST_MARKERS)
    .map(({ carriers, evidence }) => ({ marks: marksOf(corpus, carriers), rises: evidence.time > 0 }));
  // If no task's words went away, and from some step on every rollout has the new ones, it may well be the policy.
  const takesOver = ({ marks, rises }: (typeof markers)[number]): boolean => {
    const first = times.reduce((least, time, at) => (marks[at] && time < least ? time : least), 1);
    const since = [...times.keys()].filter((at) => times[at]! >= first);
    return rises && meanOf(since, (at) => marks[at]!) >= 0.95;
  };
  return markers.every(takesOver) ? undefined : (at) => markers.map(({ marks }) => marks[at]).join("");
}
