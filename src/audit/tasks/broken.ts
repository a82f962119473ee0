import { groupedBy } from "../../rollout/collections.js";
import { compareText } from "../../rollout/values.js";
import { oncePerRun, type Run } from "../../run/run.js";
import type { Choices } from "../../store/readers.js";
import { countOf } from "./task-index.js";

/** The last line that a rollout's verifier printed, where the log keeps that. */
export type VerifierOutput = (row: number) => string | undefined;

export interface Cause {
  /** An error's name, or what is lacking. It holds no log text. */
  readonly name: string;
  readonly output: string | undefined;
}

/** A column that shows whether a rollout was graded, and for each of its codes 1 if it was not. */
interface Sign {
  readonly codes: Uint8Array;
  readonly isLacking: Uint8Array;
}

function signOf<Choice>(run: Run, column: Choices<Choice>, isLacking: (code: number) => boolean): Sign {
  return { codes: run.codesOf(column), isLacking: new Uint8Array(256).map((_, code) => Number(isLacking(code))) };
}

function countLacking({ codes, isLacking }: Sign, rows: Int32Array): number {
  let count = 0;
  for (let at = 0; at < rows.length; at++) count += isLacking[codes[rows[at]!]!]!;
  return count;
}

/** Each is there only if most rollouts have it, but not all. */
const signsOf = oncePerRun((run) => {
  const { success, report } = run.columns;
  const ifExpected = (sign: Sign): Sign | undefined => {
    const lacking = countLacking(sign, run.rollouts);
    return lacking > 0 && 2 * lacking < run.rollouts.length ? sign : undefined;
  };
  const unknown = signOf(run, success, (code) => code === success.codeOf(null));
  const logged = run.isLabelled && new Uint8Array(run.records).map((_, row) => success.codeOf(run.loggedOutcome(row)));
  return {
    outcome: ifExpected(logged ? { ...unknown, codes: logged } : unknown),
    report: report.exists ? ifExpected(signOf(run, report, (code) => code !== report.codeOf("valid"))) : undefined,
  };
});

/** Finds the rollouts that lack the outcome, or the valid report, that most of the input's have. Labels play no part. */
export class Gaps {
  /** False if no rollout lacks either. */
  readonly exist: boolean;
  private readonly run: Run;
  private readonly outcome: Sign | undefined;
  private readonly report: Sign | undefined;

  constructor(run: Run) {
    this.run = run;
    this.outcome = signsOf(run).outcome;
    this.report = signsOf(run).report;
    this.exist = this.outcome !== undefined || this.report !== undefined;
  }

  /** 1 if the rollout lacks something, else 0. */
  lacks(row: number): number {
    const { outcome, report } = this;
    return (
      (outcome ? outcome.isLacking[outcome.codes[row]!]! : 0) | (report ? report.isLacking[report.codes[row]!]! : 0)
    );
  }

  /** What the rollout lacks, if anything. */
  at(row: number): string | undefined {
    if (this.lacks(row) === 0) return undefined;
    if (this.outcome && this.run.loggedOutcome(row) === null) return "no outcome";
    const state = this.run.columns.report.at(row);
    return state === "missing" ? "no report" : `${state} report`;
  }

  countIn(rows: Int32Array): number {
    return this.exist ? countOf(rows, (row) => this.lacks(row) === 1) : 0;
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
