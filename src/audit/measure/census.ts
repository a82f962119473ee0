import { FORMATS } from "../../read/formats/index.js";
import { REPORT_STATES, type ReportState } from "../../rollout/checks.js";
import { sumOf } from "../../rollout/collections.js";
import type { Block } from "../../run/block.js";
import type { ScoredRollouts } from "../../run/block-rollouts.js";
import type { Run } from "../../run/run.js";
import type { Distribution, FormatSummary, InputSummary, Report } from "../report.js";

const BINS = 40;

/** The scored rollouts whose outcome was read from one place. */
export interface OutcomeSource {
  /** On each of them the reward is the outcome itself, or the number that it was cut from. */
  isEchoed: boolean;
  /** It is that number. */
  isCutFromReward: boolean;
}

/** What some of the rollouts are. It is plain data. */
export class Counts {
  unscored = 0;
  /** Among the scored, and among the unscored. */
  scoredUnknown = 0;
  unscoredUnknown = 0;
  low = Infinity;
  high = -Infinity;
  /** In the order of `REPORT_STATES`. */
  readonly reports = new Float64Array(REPORT_STATES.length);
  /** By the number of an outcome's source: a bit for each kind of echo that was met, by its code. */
  readonly echoes: Int32Array;

  constructor({ columns }: Run) {
    this.echoes = new Int32Array(columns.successFrom.texts.count);
  }
}

export function count({ run, all, scored, groupCount, successes, failures, least, most }: Block, counts: Counts): void {
  const { success, report } = run.columns;
  let { low, high } = counts;
  let known = 0;
  for (let group = 0; group < groupCount; group++) {
    known += successes[group]! + failures[group]!;
    if (least[group]! < low) low = least[group]!;
    if (most[group]! > high) high = most[group]!;
  }
  Object.assign(counts, { low, high });
  counts.scoredUnknown += scored.rows.length - known;
  counts.unscored += all.rows.length - scored.rows.length;
  if (all.rows.length > scored.rows.length)
    for (const row of all.rows) counts.unscoredUnknown += Number(!run.isScored(row) && success.at(row) === null);
  if (report.exists) for (let at = 0; at < all.rows.length; at++) counts.reports[report.values[all.rows[at]!]!]!++;
  else counts.reports[report.codeOf("missing")]! += all.rows.length;
  noteEchoes(run, scored, counts.echoes);
}

function noteEchoes(run: Run, { rows, isSuccess, isFailure }: ScoredRollouts, bits: Int32Array): void {
  const echoes = run.codesOf(run.columns.echoes);
  const sources = run.columns.successFrom.values;
  for (let at = 0; at < rows.length; at++) {
    const source = sources.length > 0 ? sources[rows[at]!]! : 0;
    const bit = (isSuccess[at]! | isFailure[at]!) << echoes[rows[at]!]!;
    if ((bit & ~bits[source]!) !== 0) bits[source]! |= bit;
  }
}

/** The bins of each outcome in turn, by its code. */
function binned(run: Run, low: number, binsPerUnit: number): Int32Array {
  const { rollouts, columns } = run;
  const [rewards, outcomes, unscored] = [
    columns.reward.values,
    run.codesOf(columns.success),
    run.codesOf(columns.unscored),
  ];
  const bins = new Int32Array(3 * BINS);
  for (let at = 0; at < rollouts.length; at++) {
    const row = rollouts[at]!;
    if (unscored[row] !== 0) continue;
    const bin = ((rewards[row]! - low) * binsPerUnit + 1e-9) | 0;
    bins[BINS * outcomes[row]! + bin - Number(bin === BINS)]!++;
  }
  return bins;
}

/** Accounts for every record. */
export class Census {
  private readonly run: Run;
  private readonly parts: readonly Counts[];

  constructor(run: Run, parts: readonly Counts[]) {
    this.run = run;
    this.parts = parts;
  }

  reports(): Report["reports"] {
    const of = (state: ReportState): number =>
      sumOf(this.parts, ({ reports }) => reports[REPORT_STATES.indexOf(state)]!);
    return { valid: of("valid"), missing: of("missing"), malformed: of("malformed"), empty: of("empty") };
  }

  outcomeSources(): Map<string, OutcomeSource> {
    if (this.run.isLabelled) return new Map();
    const { successFrom, echoes } = this.run.columns;
    const sources = new Map<string, OutcomeSource>();
    for (let number = 0; number < successFrom.texts.count; number++) {
      const kinds = this.parts.reduce((bits, part) => bits | part.echoes[number]!, 0);
      const has = (echo: ReturnType<typeof echoes.at>): boolean => (kinds & (1 << echoes.codeOf(echo))) !== 0;
      // A chunk that took its outcome from another has no echo of its own.
      const isCutFromReward = has("number") && !has("outcome") && !has("nothing");
      const isEchoed = isCutFromReward || !(has("nothing") || has(undefined));
      if (kinds !== 0) sources.set(successFrom.texts.at(number) || "success", { isEchoed, isCutFromReward });
    }
    return sources;
  }

  input(): InputSummary {
    const { records, rollouts, notes } = this.run;
    const total = (key: "unscored" | "scoredUnknown" | "unscoredUnknown"): number =>
      sumOf(this.parts, (part) => part[key]);
    return {
      records,
      rollouts: rollouts.length,
      duplicates: records - rollouts.length,
      copied_files: notes.copiedFiles,
      copied_records: notes.copiedRecords,
      malformed: notes.malformed,
      unscored: total("unscored"),
      unknown_outcome: total("scoredUnknown") + total("unscoredUnknown"),
      unaudited: total("unscored") + total("scoredUnknown"),
      passed_over: notes.passedOver,
      side_files: notes.sideFiles,
      formats: this.formats(),
      remarks: [...notes.remarks].sort(),
      plan: notes.plan ?? [],
      runs: this.run.columns.run.texts.count - 1,
    };
  }

  distribution(): Distribution {
    const { run, parts } = this;
    const [low, high] = [Math.min(...parts.map((part) => part.low)), Math.max(...parts.map((part) => part.high))];
    const bins = binned(run, low, high > low ? BINS / (high - low) : 0);
    const of = (outcome: boolean | null): number[] => {
      const from = BINS * run.columns.success.codeOf(outcome);
      return [...bins.subarray(from, from + BINS)];
    };
    return { low, high, successes: of(true), failures: of(false), unknown: of(null) };
  }

  private formats(): FormatSummary[] {
    const { notes, reading, columns } = this.run;
    const pathOf = (field: string): string | undefined => reading.fields.findLast(([name]) => name === field)?.[1];
    return FORMATS.filter(({ name }) => notes.files.has(name)).map(({ name, title, takes, isOutcomeFromChecks }) => {
      // Converted logs say for themselves where their outcomes came from.
      const carried =
        name === "native" && notes.files.size === 1 ? [...this.outcomeSources().keys()].sort().join(", ") : "";
      const ownGroup =
        name !== "native" ? takes.group : columns.group.exists ? "group" : columns.task.exists ? "task" : "none";
      return {
        name,
        title,
        files: notes.files.get(name)!,
        success: this.run.isLabelled ? "labels" : (reading.success ?? (carried || takes.success)),
        group: pathOf("group") ?? (columns.group.exists ? undefined : pathOf("task")) ?? ownGroup,
        reward: pathOf("reward") ?? takes.reward,
        gates_on_checks: Boolean(isOutcomeFromChecks) && reading.success === undefined && !this.run.isLabelled,
      };
    });
  }
}
