import { meanOf } from "../rollout/collections.js";
import type { Run } from "../run/run.js";
import type { Behaviours } from "./behaviour.js";
import { candidatesIn } from "./candidates.js";
import { type Contrasts, disputeContrast, type GradingsOf, logContrast, NO_CONTRAST } from "./contrasts.js";
import { type Corpus, corpusOf } from "./corpus.js";
import type { Described } from "./describe.js";
import { outcomeKey } from "./sample.js";
import { behavioursAmong, resultOf } from "./tell-apart.js";

const NO_CONTRASTS = { time: NO_CONTRAST, pay: NO_CONTRAST, dispute: NO_CONTRAST };

/** A run's outcomes, as `Sampling.gradedBefore` takes them. */
export function gradingOf(run: Run): Uint32Array {
  const { id, isNamed, textHash } = run.columns;
  if (!textHash.exists || !isNamed.exists) return new Uint32Array();
  const graded = run.rollouts.filter((row) => isNamed.at(row) && run.loggedOutcome(row) !== null);
  return new Uint32Array(graded).map((row) => outcomeKey(id.at(row), run.loggedOutcome(row)!)).sort();
}

function toldApart(corpus: Corpus, contrasts: Contrasts, gradingsOf: GradingsOf): Described[] {
  const tested = { contrasts, ...candidatesIn(corpus, contrasts) };
  return behavioursAmong(tested, { corpus, isPaid: false, isDated: false, gradingsOf });
}

/** What the rollouts whose outcome flipped have more than those where it stands: each is `disputed`. */
export function behavioursOfFlips(run: Run, outcomeBefore: (row: number) => boolean | null): Behaviours {
  const corpus = corpusOf([run]);
  const gradingsOf: GradingsOf = ({ row, success }) => [outcomeBefore(row), success];
  const dispute = disputeContrast(corpus, gradingsOf);
  const contrasts = { ...NO_CONTRASTS, dispute };
  return resultOf(toldApart(corpus, contrasts, gradingsOf), { logs: [run], corpus, contrasts });
}

/** What the new policy does more (`rising`) or less (`fading`) than the old one, on the tasks that both have. */
export function behavioursBetween(oldRun: Run, newRun: Run): Behaviours {
  const logs = [oldRun, newRun];
  const corpus = corpusOf(logs);
  const contrasts = { ...NO_CONTRASTS, time: logContrast(corpus, ({ log }) => log === newRun) };
  const [inOld, inNew] = logs.map((run) =>
    [...corpus.keys()].filter((at) => corpus[at]!.log === run && corpus[at]!.isGeneral),
  );
  const described = toldApart(corpus, contrasts, () => [null, null]).map((own) => {
    const [early, late] = [inOld!, inNew!].map((rollouts) => meanOf(rollouts, (at) => own.marks[at]!));
    return { ...own, behaviour: { ...own.behaviour, early: early!, late: late! } };
  });
  return resultOf(described, { logs, corpus, contrasts });
}
