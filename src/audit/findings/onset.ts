import { percent } from "../../rollout/wording.js";
import type { Run } from "../../run/run.js";
import type { Course } from "../course/courses.js";
import type { Periods, Shift } from "../course/fault.js";
import { Series, type StepRange } from "../course/series.js";
import { Moments, type StepTotals } from "../course/timeline.js";
import { Worst } from "../measure/worst.js";
import { EXAMPLES, exampleAt, type FoundExample } from "./evidence.js";
import type { Period } from "./finding.js";

const stepsText = ({ first, last }: StepRange): string =>
  first === last ? `at step ${first}` : `in steps ${first}–${last}`;

/** A change, with the steps that it compares. */
export function changeText({ before, after }: Shift, periods: Periods, show = percent): string {
  return `${show(before)} ${stepsText(periods.before)}, ${show(after)} ${stepsText(periods.after)}`;
}

/** The means on both sides of an onset. As in the detectors, each group counts once. */
export function describePeriods({ timeline }: Course, periods: Periods, term?: string): Record<keyof Periods, Period> {
  const describe = (range: StepRange): Period => {
    const meanOf = (cellOf: (step: StepTotals) => Moments | undefined): number | null => {
      const { groups, mean } = new Series(timeline, (step) => cellOf(step) ?? new Moments()).during(range);
      return groups > 0 ? mean : null;
    };
    return {
      ...range,
      reward: meanOf((step) => step.reward.mean)!,
      success: meanOf((step) => step.success),
      length: meanOf((step) => step.length.mean),
      term: term === undefined ? null : meanOf((step) => step.terms.get(term)?.mean),
    };
  };
  return { before: describe(periods.before), after: describe(periods.after) };
}

function scoredRowsIn(run: Run, course: Course, { first, last }: StepRange): number[] {
  const rows: number[] = [];
  for (const group of course.groups) {
    const members = run.rowsOf(group);
    const step = run.columns.step.at(members[0]!);
    if (step >= first && step <= last) for (const row of members) if (run.isScored(row)) rows.push(row);
  }
  return rows;
}

/** The rollout of median reward, of the same task as `like` if there is one. */
function typicalOf({ columns: { task, reward } }: Run, rows: number[], like: number): number {
  const sameTask = rows.filter((row) => task.numberAt(row) === task.numberAt(like));
  const pool = sameTask.length > 0 ? sameTask : rows;
  const median = Float64Array.from(pool, (row) => reward.at(row)).sort()[pool.length >> 1];
  return pool.find((row) => reward.at(row) === median)!;
}

/** The worst rollouts from after an onset and, second in the list, a typical one from before it. A badness of NaN leaves one out. */
export function examplesAround(
  run: Run,
  course: Course,
  periods: Periods,
  badness: (row: number) => number,
  note: (row: number) => string | undefined,
): FoundExample[] {
  const worst = new Worst();
  for (const row of scoredRowsIn(run, course, periods.after))
    if (!Number.isNaN(badness(row))) worst.offer(row, badness(row));
  const [first, ...others] = worst.items;
  if (first === undefined) return [];
  const from = (period: keyof Periods, row: number): FoundExample => ({ ...exampleAt(run, row, note(row)), period });
  const earlier = typicalOf(run, scoredRowsIn(run, course, periods.before), first);
  return [
    from("after", first),
    from("before", earlier),
    ...others.slice(0, EXAMPLES - 2).map((row) => from("after", row)),
  ];
}
