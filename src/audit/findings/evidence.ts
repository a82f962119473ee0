import { basename } from "node:path";
import { rowsOf } from "../../ledger/groups.js";
import type { Ledger } from "../../ledger/ledger.js";
import { Fact, Mark } from "../../ledger/marks.js";
import { labelAt } from "../../ledger/rows.js";
import type { Scores } from "../../ledger/scores.js";
import { decimal, plain } from "../../rollout/wording.js";
import type { AuditSettings } from "../measure/group-meter.js";
import type { Measurement } from "../measure/measure.js";
import { MARKED, type MarkedCount, type MarkedName } from "../measure/tally.js";
import { Worst } from "../measure/worst.js";
import type { Report } from "../report.js";
import type { RowBuilder } from "../row-builder.js";
import type { Commands, Example, Finding } from "./finding.js";

/** All that a finding may look at. */
export interface Evidence extends AuditSettings {
  readonly ledger: Ledger;
  readonly scores: Scores;
  readonly measurement: Measurement;
  readonly builder: RowBuilder;
  readonly figures: Omit<Report, "schema_version" | "conclusion" | "findings">;
  /** Every fact that some rollout has. */
  readonly facts: number;
  readonly successDominates: boolean;
  readonly commands: Commands;
}

export interface FoundExample extends Example {
  readonly row: number;
}

export type Draft = Omit<Finding, "message" | "examples"> & { readonly examples?: FoundExample[] };
export type Finder = (evidence: Evidence) => Draft | undefined;

export function exampleAt({ ledger: { rows }, scores, builder }: Evidence, row: number, note?: string): FoundExample {
  const { checks } = builder.detailAt(row);
  const parts = [
    checks && `${checks.passed} of ${checks.ran} checks`,
    checks?.divisor && `D = ${plain(checks.divisor)}`,
    scores.isScored(row) && `reward ${decimal(scores.reward[row]!)}`,
    note,
  ];
  const task = labelAt(rows.task, row) || undefined;
  return {
    row,
    id: rows.idOf(row),
    ...rows.placeOf(row),
    task,
    step: rows.stepOf(row),
    detail: parts.filter(Boolean).join(", "),
  };
}

export interface Search {
  readonly count: number;
  readonly rows: readonly number[];
  readonly examples: FoundExample[];
}

/** The scored rollouts that `holds` picks, worst first: by default, those paid most. */
export function search(
  evidence: Evidence,
  holds: (row: number) => boolean,
  badness?: (row: number) => number,
  note?: (row: number) => string,
): Search {
  const { facts, count: rowCount } = evidence.ledger.rows;
  const { marks, reward } = evidence.scores;
  const worst = new Worst();
  const rows: number[] = [];
  for (let row = 0; row < rowCount; row++) {
    if (facts[row]! & Fact.Duplicate || marks[row]! & Mark.Unscored || !holds(row)) continue;
    rows.push(row);
    worst.offer(row, badness ? badness(row) : reward[row]!);
  }
  return { count: rows.length, rows, examples: worst.items.map((row) => exampleAt(evidence, row, note?.(row))) };
}

/** Undefined if no rollout has the mark. */
export function searchMarked(evidence: Evidence, name: MarkedName): Search | undefined {
  if (evidence.measurement.total.marked(name) === 0) return undefined;
  const { mark, outcome }: MarkedCount = MARKED[name];
  return search(
    evidence,
    (row) => evidence.scores.has(row, mark) && (outcome === undefined || evidence.ledger.rows.has(row, outcome)),
  );
}

/** Undefined if no scored rollout has the fact. */
export function searchWithFact(evidence: Evidence, fact: Fact): Search | undefined {
  const found = evidence.facts & fact ? search(evidence, (row) => evidence.ledger.rows.has(row, fact)) : undefined;
  return found?.count ? found : undefined;
}

/** A group's scored rollouts, or those of one outcome. */
export function membersOf({ ledger, scores }: Evidence, group: number, outcome?: Fact): Int32Array {
  return rowsOf(ledger.groups, group).filter(
    (row) => scores.isScored(row) && (outcome === undefined || ledger.rows.has(row, outcome)),
  );
}

export function bestOf({ scores: { reward } }: Evidence, rows: Int32Array): number {
  return rows.reduce((best, row) => (reward[row]! > reward[best]! ? row : best));
}

/** The best failure of each of the groups, beside its worst success. */
export function bestFailures(evidence: Evidence, { items }: Worst): FoundExample[] {
  return items.map((group) => {
    const success = membersOf(evidence, group, Fact.Success).reduce(
      (least, row) => Math.min(least, evidence.scores.reward[row]!),
      Infinity,
    );
    return exampleAt(
      evidence,
      bestOf(evidence, membersOf(evidence, group, Fact.Failure)),
      `a success ${decimal(success)}`,
    );
  });
}

/** Ids can repeat from group to group, so a rollout goes by its place, unless it shares its line. */
function argumentsFor(
  { ledger: { rows, notes } }: Evidence,
  { id, file, line, task, step, row }: FoundExample,
): string[] {
  if (notes.files.has("harbor") && file.endsWith("result.json")) {
    return ["--id", rows.run.texts.count <= 2 ? id.slice(id.lastIndexOf("/") + 1) : id];
  }
  const isBeside = (other: number): boolean => rows.lineOf(other) === line && rows.placeOf(other).file === file;
  if (!isBeside(row - 1) && !isBeside(row + 1))
    return ["--id", `${rows.fileCount === 1 ? basename(file) : file}:${line}`];
  return [
    "--id",
    id,
    ...(task === undefined ? [] : ["--task", task]),
    ...(step === undefined ? [] : ["--step", String(step)]),
  ];
}

/** The examples, and the command that explains the first. */
export function withExamples(evidence: Evidence, examples: FoundExample[]): Pick<Draft, "examples" | "next"> {
  return {
    examples,
    next: examples[0] && evidence.commands.withSpec("explain", ...argumentsFor(evidence, examples[0])),
  };
}
