// A run that cannot learn must not hide among the sound runs of a sweep, so each is judged by itself.
import { shownRunNames } from "../../rollout/runs.js";
import { compareText } from "../../rollout/values.js";
import { percent } from "../../rollout/wording.js";
import { oncePerRun, type Run } from "../../run/run.js";
import { countOf, rowsByTask } from "../tasks/task-index.js";

/** Fewer rollouts than this cannot show that a run is unable to learn. */
export const FEWEST_FOR_ERROR = 20;

interface TrainingRun {
  /** Such as " of run a", or nothing if it is the whole input. */
  readonly ofRun: string;
  readonly rows: Int32Array;
}

/** The input as a whole, then each training run by name, if they have enough rollouts to judge. */
export const runsToJudge = oncePerRun((run): TrainingRun[] => {
  const { texts } = run.columns.run;
  const names = shownRunNames(Array.from({ length: texts.count }, (_, number) => texts.at(number)));
  const named = texts.count <= 2 ? [] : [...rowsByTask(run, run.columns.run)];
  const runs = named.map(([number, rows]) => ({ ofRun: ` of run ${names[number] || "(none)"}`, rows }));
  return [{ ofRun: "", rows: run.rollouts }, ...runs.sort((a, b) => compareText(a.ofRun, b.ofRun))].filter(
    ({ rows }) => rows.length >= FEWEST_FOR_ERROR,
  );
});

/** Undefined unless a quarter of the input, or of one run, is lost to training. For one run, the words that say so. */
export function quarterLost(run: Run, isLost: (row: number) => boolean): string | undefined {
  for (const { ofRun, rows } of runsToJudge(run)) {
    const count = countOf(rows, isLost);
    if (4 * count >= rows.length) return ofRun && `, and ${percent(count / rows.length)}${ofRun}`;
  }
  return undefined;
}
