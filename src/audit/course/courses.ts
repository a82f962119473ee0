import { shownRunNames } from "../../rollout/runs.js";
import { compareText } from "../../rollout/values.js";
import { type Block, blocksOf } from "../../run/block.js";
import { inversions, pairs } from "../../run/pairs.js";
import type { Run } from "../../run/run.js";
import { isLoggedTotal } from "../../run/terms.js";
import { StepTotals, type Timeline, type ValueTotals } from "./timeline.js";

/** One training run of the input, over its steps. */
export interface Course {
  /** Null if the log names no run. */
  readonly name: string | null;
  /** The first of these that the run has. */
  readonly lengthColumn: "tokens" | "chars";
  readonly timeline: Timeline;
  /** The indexes of its groups. */
  readonly groups: readonly number[];
}

interface Gathered extends Pick<Course, "name" | "lengthColumn"> {
  readonly steps: Map<number, StepTotals>;
  readonly groups: number[];
}

/** The numbers of the runs that log tokens. */
function runsWithTokens({ columns: { tokens, run, step }, records }: Run): Set<number> {
  const runs = new Set<number>();
  for (let row = 0, last = -1; step.exists && tokens.exists && row < records; row++) {
    if (run.numberAt(row) === last || !tokens.has(row)) continue;
    last = run.numberAt(row);
    runs.add(last);
  }
  return runs;
}

/** Sums the groups of each run by step. Groups with no step are left out. */
export class Courses {
  private readonly run: Run;
  /** As they are shown, by number. */
  private readonly names: readonly string[];
  private readonly withTokens: Set<number>;
  /** False if all that is logged is the total. */
  private readonly hasTerms: boolean;
  private readonly byRun = new Map<number, Gathered>();
  /** By term: the step that last had it, and its totals there. */
  private readonly lastOfTerm: ({ step: StepTotals; totals: ValueTotals } | undefined)[];

  constructor(run: Run) {
    this.run = run;
    const { texts } = run.columns.run;
    this.names = shownRunNames(Array.from({ length: texts.count }, (_, number) => texts.at(number)));
    this.lastOfTerm = run.parts.names.map(() => undefined);
    this.withTokens = runsWithTokens(run);
    this.hasTerms = run.parts !== run.paid || !run.terms.every(isLoggedTotal);
  }

  add(block: Block): void {
    const { columns, parts, defined } = this.run;
    if (!columns.step.exists) return;
    const { rows, starts, reward } = block.scored;
    const pairCounts = block.of(pairs);
    const inverted = block.of(inversions);
    for (let group = 0; group < block.groupCount; group++) {
      const step = columns.step.at(block.firstRow(group));
      if (Number.isNaN(step) || block.size[group] === 0) continue;
      const { steps, groups, lengthColumn } = this.gatheredAt(block.firstRow(group));
      const totals = steps.get(step) ?? steps.set(step, new StepTotals(step)).get(step)!;
      const lengths = columns[lengthColumn];
      for (let at = starts[group]!; at < starts[group + 1]!; at++) {
        const row = rows[at]!;
        const success = columns.success.at(row);
        totals.addRollout(reward[at]!, success, lengths.at(row));
        for (let item = defined.start(row), end = defined.end(row); item < end; item++)
          totals.addDefined(defined.nameAt(item), defined.valueAt(item));
        if (!this.hasTerms) continue;
        for (let item = parts.start(row), end = parts.end(row); item < end; item++)
          totals.addTerm(this.termOf(totals, parts.nameAt(item)), parts.valueAt(item), success);
      }
      totals.endGroup();
      totals.pairs += pairCounts[group]!;
      totals.inversions += inverted[group]!;
      groups.push(block.firstGroup + group);
    }
  }

  /** In the order of their names. */
  finish(): Course[] {
    return [...this.byRun.values()]
      .map(({ steps, ...rest }) => ({ ...rest, timeline: [...steps.values()].sort((a, b) => a.step - b.step) }))
      .sort((a, b) => compareText(a.name ?? "", b.name ?? ""));
  }

  private termOf(step: StepTotals, term: number): ValueTotals {
    const last = this.lastOfTerm[term];
    if (last?.step === step) return last.totals;
    const totals = step.termNamed(this.run.parts.names[term]!);
    this.lastOfTerm[term] = { step, totals };
    return totals;
  }

  private gatheredAt(row: number): Gathered {
    const number = this.run.columns.run.numberAt(row);
    let gathered = this.byRun.get(number);
    if (!gathered) {
      const lengthColumn = this.withTokens.has(number) ? "tokens" : "chars";
      gathered = { name: this.names[number] || null, lengthColumn, steps: new Map(), groups: [] };
      this.byRun.set(number, gathered);
    }
    return gathered;
  }
}

export function coursesOf(run: Run): Course[] {
  const courses = new Courses(run);
  if (run.columns.step.exists) for (const block of blocksOf(run)) courses.add(block);
  return courses.finish();
}
