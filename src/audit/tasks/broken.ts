import { groupedBy } from "../../rollout/collections.js";
import { compareText } from "../../rollout/values.js";
import { oncePerRun, type Run } from "../../run/run.js";
import { countOf } from "./task-index.js";

/** The last line that a rollout's verifier printed, where the log keeps that. */
export type VerifierOutput = (row: number) => string | undefined;

export interface Cause {
  /** An error's name, or what is lacking. It holds no log text. */
  readonly name: string;
  readonly output: string | undefined;
}

const countGraded = oncePerRun((run) => {
  const { rollouts, columns } = run;
  let outcomes = 0;
  let reports = 0;
  for (let at = 0; at < rollouts.length; at++) outcomes += Number(run.loggedOutcome(rollouts[at]!) !== null);
  if (columns.report.exists)
    for (let at = 0; at < rollouts.length; at++) reports += Number(run.hasReport(rollouts[at]!));
  return { outcomes, reports };
});

/** Finds the rollouts that lack the outcome, or the valid report, that most of the input's have. Labels play no part. */
export class Gaps {
  /** False if no rollout lacks either. */
  readonly exist: boolean;
  private readonly run: Run;
  private readonly expectsOutcome: boolean;
  private readonly expectsReport: boolean;

  constructor(run: Run) {
    const { outcomes, reports } = countGraded(run);
    const isMostButNotAll = (count: number): boolean => 2 * count > run.rollouts.length && count < run.rollouts.length;
    this.run = run;
    this.expectsOutcome = isMostButNotAll(outcomes);
    this.expectsReport = isMostButNotAll(reports);
    this.exist = this.expectsOutcome || this.expectsReport;
  }

  /** What the rollout lacks, if anything. */
  at(row: number): string | undefined {
    const { run } = this;
    if (this.expectsOutcome && run.loggedOutcome(row) === null) return "no outcome";
    if (!this.expectsReport || run.hasReport(row)) return undefined;
    const state = run.columns.report.at(row);
    return state === "missing" ? "no report" : `${state} report`;
  }

  countIn(rows: Int32Array): number {
    return this.exist ? countOf(rows, (row) => this.at(row) !== undefined) : 0;
  }

  /** The commonest among those of `rows` that lack something. There must be one. */
  causeIn(rows: Int32Array, outputOf: VerifierOutput): Cause {
    const { error, truncated } = this.run.columns;
    const causes = [...rows].flatMap((row): Cause | [] => {
      const gap = this.at(row);
      if (gap === undefined) return [];
      if (error.at(row)) return { name: error.at(row), output: undefined };
      return { name: truncated.at(row) ? `${gap}, stopped by a limit` : gap, output: outputOf(row) };
    });
    return commonest(causes);
  }
}

function commonest(causes: readonly Cause[]): Cause {
  const alike = groupedByCause(causes, (cause) => cause)[0]!;
  return alike.reduce((first, cause) => (compareText(cause.output ?? "", first.output ?? "") < 0 ? cause : first));
}

/** The commonest error, if half or more of the rollouts had one. Logged as failures, they make a task look hard. */
export function usualError({ columns: { error } }: Run, rows: Int32Array): Cause | undefined {
  const causes = error.exists
    ? [...rows].flatMap((row) => (error.at(row) ? { name: error.at(row), output: undefined } : []))
    : [];
  return isBroken(causes.length, rows.length) ? commonest(causes) : undefined;
}

export function isBroken(lacking: number, rollouts: number): boolean {
  return 2 * lacking >= rollouts;
}

/** The largest group first. Lines that differ only in their numbers, as timings do, are one cause. */
export function groupedByCause<Item>(items: readonly Item[], causeOf: (item: Item) => Cause): Item[][] {
  const groups = groupedBy(items, (item) => {
    const { name, output = "" } = causeOf(item);
    return `${name}\n${output.replace(/\d+/g, "0")}`;
  });
  return [...groups].sort((a, b) => b[1].length - a[1].length || compareText(a[0], b[0])).map(([, group]) => group);
}
