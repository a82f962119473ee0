import { spotOf } from "../audit/describe.js";
import { groupedBy, meanOf } from "../rollout/collections.js";
import type { Behaviour, BehaviourExample } from "./behaviour.js";
import { type Evidence, kindsOf } from "./candidates.js";
import { type GradingsOf, isOverturned } from "./contrasts.js";
import { type Corpus, marksOf, numbersBy, type ReadRollout } from "./corpus.js";
import { type Course, courseOf, onsetOf } from "./course.js";
import { spread } from "./grow.js";
import { excerptIn, type Matched } from "./matcher.js";
import { type Shortcut, shortcutOf } from "./shortcut.js";

const EXAMPLES = 3;

/** A behaviour, and what only its finding needs. */
export interface Described {
  readonly behaviour: Behaviour;
  readonly evidence: Evidence;
  readonly marks: Uint8Array;
  readonly course: Course | undefined;
  readonly shown: readonly ReadRollout[];
  readonly shortcut: Shortcut | undefined;
}

/** What is the same for all the behaviours of one search. */
export interface Setting {
  readonly corpus: Corpus;
  /** The rewards are those of a spec that the user chose. */
  readonly isPaid: boolean;
  /** The steps of a run are what is compared. */
  readonly isDated: boolean;
  /** Many phrases rise at once, as when the model is another. */
  readonly isAmongMany: boolean;
  readonly gradingsOf: GradingsOf;
}

function advantageOf(corpus: Corpus, marks: Uint8Array): number | null {
  const split = numbersBy(corpus, "group").filter((group) => group.some((at) => !marks[at]));
  const carriers = split.flat().filter((at) => marks[at] && !Number.isNaN(corpus[at]!.reward));
  return carriers.length === 0 ? null : meanOf(carriers, (at) => corpus[at]!.advantage);
}

function disputedShares(corpus: Corpus, marks: Uint8Array, gradingsOf: GradingsOf): Behaviour["disputed"] {
  const byVerdict = groupedBy(corpus.keys(), (at) => isOverturned(gradingsOf(corpus[at]!)));
  const shareOf = (verdict: boolean): number => meanOf(byVerdict.get(verdict)!, (at) => marks[at]!);
  return { overturned: shareOf(true), upheld: shareOf(false) };
}

/** From different tasks, and of those that show best why it is listed: each preference holds as far as some fit it. */
function examplesAmong(
  carriers: readonly ReadRollout[],
  preferences: readonly (false | ((rollout: ReadRollout) => boolean))[],
): ReadRollout[] {
  let fitting = carriers;
  for (const fits of preferences) if (fits && fitting.some(fits)) fitting = fitting.filter(fits);
  const oneOfEachTask = [...groupedBy(fitting, ({ task }) => task).values()].map(([first]) => first!);
  return spread(oneOfEachTask, EXAMPLES);
}

function exampleOf({ log, row, kept, success }: ReadRollout, phrase: Matched): BehaviourExample {
  const { task, step } = log.columns;
  const place = { ...spotOf(log, row), task: task.at(row) || undefined, step: step.get(row) };
  return { id: log.idOf(row), excerpt: excerptIn(kept, phrase), ...place, success };
}

export function describe(phrase: Matched, evidence: Evidence, setting: Setting): Described {
  const { corpus, isPaid, isDated, isAmongMany, gradingsOf } = setting;
  const kinds = kindsOf(evidence);
  const marks = marksOf(corpus, phrase.carriers);
  const direction = kinds.includes("rising") ? 1 : kinds.includes("fading") ? -1 : 0;
  const course = isDated ? courseOf(corpus, marks, direction) : undefined;
  const onset = course && direction !== 0 ? onsetOf(course, direction) : null;
  const shortcut =
    course && onset !== null && direction > 0 && isPaid
      ? shortcutOf(corpus, { phrase, marks, course, onset, isPaid: kinds.includes("paid"), isAmongMany })
      : undefined;
  const ofCourse = course && corpus[course.late.rollouts[0]!]!;
  const shown = examplesAmong(
    Array.from(phrase.carriers, (at) => corpus[at]!),
    [
      kinds.includes("disputed") && ((rollout) => isOverturned(gradingsOf(rollout)) === true),
      onset !== null && (({ run, step }) => run === ofCourse!.run && step >= onset === direction > 0),
      kinds.includes("paid") && (({ advantage }) => advantage > 0),
      kinds.includes("punished") && (({ advantage }) => advantage < 0),
    ],
  );
  const general = [...corpus.keys()].filter((at) => corpus[at]!.isGeneral);
  const behaviour = {
    phrase: phrase.phrase,
    source: phrase.source,
    kinds,
    formula: phrase.formula,
    share: meanOf(general, (at) => marks[at]!),
    early: course?.early.share ?? null,
    late: course?.late.share ?? null,
    onset,
    advantage: isPaid ? advantageOf(corpus, marks) : null,
    disputed: kinds.includes("disputed") ? disputedShares(corpus, marks, gradingsOf) : undefined,
    is_shortcut: shortcut !== undefined,
    run: ofCourse && corpus.some(({ run }) => run > 0) ? ofCourse.log.columns.run.at(ofCourse.row) : undefined,
    shares: (course?.points ?? []).map(({ step, last_step, share }) => ({ step, last_step, share })),
    examples: shown.map((rollout) => exampleOf(rollout, phrase)),
  };
  return { behaviour, evidence, marks, course, shown, shortcut };
}
