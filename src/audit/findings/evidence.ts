import { basename } from "node:path";
import { formatsRead } from "../../read/formats/index.js";
import { sumOf } from "../../rollout/collections.js";
import { positionOf } from "../../rollout/ids.js";
import { TOLERANCE } from "../../rollout/values.js";
import { decimal, plain } from "../../rollout/wording.js";
import type { Group } from "../../run/group.js";
import type { Run } from "../../run/run.js";
import type { Course } from "../course/courses.js";
import { checksOf, spotOf } from "../describe.js";
import type { OutcomeSource } from "../measure/census.js";
import type { Totals } from "../measure/totals.js";
import { Worst, worstOf } from "../measure/worst.js";
import type { Metrics } from "../metrics/index.js";
import type { Measure } from "../metrics/measure.js";
import type { Report } from "../report.js";
import type { Task } from "../tasks/task-sums.js";
import type { SelectionPressure } from "../teaching/selection.js";
import type { Commands, Example, Finding, Severity, Topic } from "./finding.js";
import type { Figures, Need } from "./needs.js";

/** All that a finding may look at. */
export interface Evidence {
  readonly run: Run;
  readonly totals: Totals;
  readonly worstGroups: (measure: Measure) => Group[];
  readonly flakiest: readonly Task[];
  readonly courses: readonly Course[];
  readonly selection: SelectionPressure;
  readonly figures: Figures;
  /** For each field or rule that gave an outcome, how it relates to the reward. */
  readonly outcomeSources: ReadonlyMap<string, OutcomeSource>;
  /** The number of scored rollouts. */
  readonly scored: number;
  readonly commands: Commands;
}

/** How many a finding shows. */
export const EXAMPLES = 5;

export interface FoundExample extends Example {
  readonly row: number;
}

/** Without a `next` of its own, it suggests the command that explains its first example. */
export type Draft = Omit<Finding, "code" | "message" | "examples"> & { readonly examples?: FoundExample[] };

/** Everything about one finding code. */
export interface FindingKind {
  /** The question that it answers. A finding about the input or the spec has none. */
  readonly topic?: Topic;
  /** A few words for that question's line. */
  brief?(metrics: Metrics, finding?: Finding): string;
  /** What a log must have to test it. Without that, its absence proves nothing. */
  readonly needs: readonly Need[];
  find(evidence: Evidence): Draft | Draft[] | undefined;
  /** Figures that it wants from the pass over the groups, besides the metrics. */
  readonly measures?: readonly Measure[];
  /** From this severity up, it gives the gate this verdict. */
  readonly gate?: {
    readonly from: Severity;
    readonly verdict: "fail" | "inconclusive";
    when?(report: Report, run: Run): boolean;
  };
  /** It rests on a guess, so it fails no gate, but no pass can stand beside it. */
  isGuess?(figures: Figures): boolean;
  /** From a warning up it weakens every other result, and the conclusion says so in this sentence. */
  readonly doubt?: string;
  /** It leads the conclusion, even above an error. */
  readonly leadsConclusion?: boolean;
  /** It says what the log leaves untested. That is only information, but without a fault this sentence is the conclusion. */
  readonly caveat?: string;
  /** A constant added to the reward can raise or cure it, so it ranks only specs of a fixed scale. */
  readonly dependsOnLevel?: boolean;
  /** It is only about the outcome or the ranking, which a gate on health alone leaves aside. */
  readonly isAboutRanking?: boolean;
  /** From a warning up, or as a caveat, it weakens the safe ranges of `tune`. */
  readonly weakensTuning?: boolean;
}

export function exampleAt(run: Run, row: number, note?: string): FoundExample {
  const { task, step, reward, success } = run.columns;
  const checks = checksOf(run, row);
  const parts = [
    checks && `${checks.passed} of ${checks.ran} checks`,
    checks?.divisor && `D = ${plain(checks.divisor)}`,
    run.isScored(row) && `reward ${decimal(reward.at(row))}`,
    note,
  ];
  return {
    row,
    id: run.idOf(row),
    ...spotOf(run, row),
    task: task.at(row) || undefined,
    step: step.get(row),
    success: success.at(row),
    detail: parts.filter(Boolean).join(", "),
  };
}

export interface Matches {
  readonly count: number;
  readonly examples: FoundExample[];
}

/** The scored rollouts that `holds` picks, worst first: by default, those paid most. */
export function search(
  run: Run,
  holds: (row: number) => boolean,
  badness?: (row: number) => number,
  note?: (row: number) => string,
): Matches {
  const worst = new Worst();
  let count = 0;
  for (let row = 0; row < run.records; row++) {
    if (!run.isRollout(row) || !run.isScored(row) || !holds(row)) continue;
    count++;
    worst.offer(row, badness ? badness(row) : run.columns.reward.at(row));
  }
  return { count, examples: worst.items.map((row) => exampleAt(run, row, note?.(row))) };
}

/** As `search`, with unscored rollouts too. `pay` ends a sentence: what they and the others were paid. */
export function searchAll(
  { run, figures, scored }: Evidence,
  holds: (row: number) => boolean,
  note?: (row: number) => string,
): Matches & { readonly rows: number[]; readonly pay: string } {
  const { reward } = run.columns;
  const rows = [...run.rollouts.filter(holds).sort()];
  const rewards = rows.filter((row) => run.isScored(row)).map((row) => reward.at(row));
  const worst = worstOf(rows, (row) => (run.isScored(row) ? reward.at(row) : -Number.MAX_VALUE));
  const sum = sumOf(rewards, Number);

  const ofOthers =
    scored > rewards.length
      ? `, the others ${decimal((figures.metrics.mean_reward! * scored - sum) / (scored - rewards.length))}`
      : "";
  const pay = rewards.length === 0 ? "they are unscored" : `they average ${decimal(sum / rewards.length)}${ofOthers}`;
  return { count: rows.length, rows, pay, examples: worst.map((row) => exampleAt(run, row, note?.(row))) };
}

/** As `search`, among rows that the pass over the groups has found; undefined if there are none. */
export function searchAmong(
  run: Run,
  rows: Int32Array,
  badness?: (row: number) => number,
  note?: (row: number) => string,
): (Matches & { readonly rows: Int32Array }) | undefined {
  if (rows.length === 0) return undefined;
  const worst = worstOf(rows, badness ?? ((row) => run.columns.reward.at(row)));
  return { count: rows.length, rows, examples: worst.map((row) => exampleAt(run, row, note?.(row))) };
}

/** The best failure of each of a measure's worst groups, beside its worst success. */
export function bestFailures({ run, worstGroups }: Evidence, measure: Measure): FoundExample[] {
  return worstGroups(measure).map(({ failures, successes }) => {
    const gap = failures.most - successes.least;
    const isHidden = gap > TOLERANCE && decimal(failures.most) === decimal(successes.least);
    const success = isHidden ? `${decimal(gap)} less` : decimal(successes.least);
    return exampleAt(run, failures.best(), `a success ${success}`);
  });
}

/** Ids can repeat from group to group, so a rollout goes by its position. */
function nameForExplain({ notes, columns }: Run, { id, file, line, nth, row }: FoundExample): string {
  const isFolder = formatsRead(notes.files).some(({ folders }) => folders && file.endsWith(folders.files[0]!));
  if (isFolder && columns.id.at(row)) return columns.run.texts.count <= 2 ? id.slice(id.lastIndexOf("/") + 1) : id;
  return positionOf({ file: columns.file.texts.count === 2 ? basename(file) : file, line, nth });
}

export function commandToExplain({ run, commands }: Evidence, example: FoundExample): string {
  return commands.withSpec("explain", "--id", nameForExplain(run, example));
}
