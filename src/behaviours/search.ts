import { oncePerRun, type Run } from "../run/run.js";
import type { Behaviours } from "./behaviour.js";
import { candidatesIn } from "./candidates.js";
import {
  disputeContrast,
  type GradingsOf,
  NO_CONTRAST,
  payContrast,
  type SortOfTask,
  timeContrast,
  timesOf,
} from "./contrasts.js";
import { type Corpus, corpusOf } from "./corpus.js";
import type { Described } from "./describe.js";
import { sortsOfTask } from "./task-change.js";
import { behavioursAmong, resultOf, type Tested } from "./tell-apart.js";

const MOST_CHANGES_OF_TASKS = 3;

/** Only a logged pass can be disputed. */
const gradingsOf: GradingsOf = ({ log, row, success }) => [
  success,
  log.isLabelled && success ? log.columns.success.at(row) : null,
];

/** Tests the phrases again, among tasks of one sort, if some of them show that the tasks change. */
function amongLikeTasks(tested: Tested, corpus: Corpus, times: Float64Array, known: SortOfTask[] = []): Tested {
  const { bar } = tested;
  const sort = known.length < MOST_CHANGES_OF_TASKS && sortsOfTask(corpus, times, tested.candidates, bar);
  if (!sort) return tested;
  const sorts = [...known, sort];
  const time = timeContrast(corpus, times, sorts);
  const candidates = tested.candidates.map((own) => ({
    ...own,
    evidence: { ...own.evidence, time: time.evidenceOf(own.carriers) },
  }));
  return amongLikeTasks({ contrasts: { ...tested.contrasts, time }, candidates, bar }, corpus, times, sorts);
}

/** What the policy does more or less over the steps, what labels dispute and, if `isPaid`, what the spec pays for. */
export function search(run: Run, isPaid: boolean): { result: Behaviours; described: Described[] } {
  const corpus = corpusOf([run]);
  const times = timesOf(corpus);
  const contrasts = {
    time: timeContrast(corpus, times),
    pay: isPaid ? payContrast(corpus) : NO_CONTRAST,
    dispute: run.isLabelled ? disputeContrast(corpus, gradingsOf) : NO_CONTRAST,
  };
  const overAllTasks = { contrasts, ...candidatesIn(corpus, contrasts) };
  const tested = amongLikeTasks(overAllTasks, corpus, times);
  const described = behavioursAmong(tested, { corpus, isPaid, isDated: true, gradingsOf });
  const read = { logs: [run], corpus, contrasts: tested.contrasts };
  return { result: resultOf(described, read, tested !== overAllTasks), described };
}

/** Undefined for a run that was read without a sample. */
export const searchOf = oncePerRun((run) => run.sample && search(run, true));

export function behavioursOf(run: Run): Behaviours | undefined {
  return searchOf(run)?.result;
}
