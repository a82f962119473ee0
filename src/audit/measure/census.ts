import type { Ledger } from "../../ledger/ledger.js";
import { Fact, HAS_OUTCOME, Mark, REPORT_STATE_SHIFT } from "../../ledger/marks.js";
import type { Scores } from "../../ledger/scores.js";
import { FORMATS } from "../../read/formats/index.js";
import { REPORT_STATES } from "../../rollout/checks.js";
import type { Distribution, FormatSummary, InputSummary, Report } from "../report.js";

const BINS = 40;

/** Who is who among the rows: one pass, in input order. */
export interface Census {
  readonly input: InputSummary;
  readonly reports: Report["reports"];
  readonly distribution: Distribution;
  /** Every fact that some rollout has, so that findings can skip their search. */
  readonly facts: number;
}

function formatsOf({ notes, settings, rows }: Ledger, { origins }: Scores): FormatSummary[] {
  const pathOf = (field: string): string | undefined => settings.fields.findLast(([name]) => name === field)?.[1];
  return FORMATS.filter(({ name }) => notes.files.has(name)).map(({ name, title, takes, gatesOnChecks }) => {
    // Converted logs say for themselves where their outcomes came from.
    const carried = name === "native" && notes.files.size === 1 ? [...origins.keys()].sort().join(", ") : "";
    const ownGroup = name !== "native" ? takes.group : rows.group.exists ? "group" : rows.task.exists ? "task" : "none";
    return {
      name,
      title,
      files: notes.files.get(name)!,
      success: settings.success ?? (carried || takes.success),
      group: pathOf("group") ?? (rows.group.exists ? undefined : pathOf("task")) ?? ownGroup,
      reward: pathOf("reward") ?? takes.reward,
      gates_on_checks: Boolean(gatesOnChecks) && settings.success === undefined,
    };
  });
}

export function takeCensus(ledger: Ledger, scores: Scores, low: number, high: number): Census {
  const { rows, notes } = ledger;
  const { reward, marks } = scores;
  const { facts } = rows;
  // Indexed by the outcome bits and, for `kinds`, the report state and whether the rollout is unscored.
  const bins = new Float64Array(3 * BINS);
  const kinds = new Float64Array(32);
  const binsPerUnit = high > low ? BINS / (high - low) : 0;
  let seenFacts = 0;
  for (let row = 0; row < rows.count; row++) {
    const rowFacts = facts[row]!;
    if (rowFacts & Fact.Duplicate) continue;
    seenFacts |= rowFacts;
    const isUnscored = (marks[row]! & Mark.Unscored) !== 0;
    kinds[(rowFacts & (HAS_OUTCOME | Fact.ReportState)) + (isUnscored ? 16 : 0)]!++;
    if (!isUnscored)
      bins[(rowFacts & HAS_OUTCOME) * BINS + Math.min(BINS - 1, ((reward[row]! - low) * binsPerUnit + 1e-9) | 0)]!++;
  }
  const count = (holds: (kind: number) => boolean): number =>
    kinds.reduce((sum, rollouts, kind) => sum + (holds(kind) ? rollouts : 0), 0);
  const binsOf = (outcome: number): number[] => [...bins.subarray(outcome * BINS, (outcome + 1) * BINS)];
  const inState = (state: (typeof REPORT_STATES)[number]): number =>
    count((kind) => REPORT_STATES[(kind & Fact.ReportState) >> REPORT_STATE_SHIFT] === state);
  const rollouts = count(() => true);
  return {
    input: {
      records: rows.count,
      rollouts,
      duplicates: rows.count - rollouts,
      malformed: notes.malformed,
      unscored: count((kind) => kind >= 16),
      unknown_outcome: count((kind) => !(kind & HAS_OUTCOME)),
      unaudited: count((kind) => kind >= 16 || !(kind & HAS_OUTCOME)),
      passed_over: notes.passedOver,
      side_files: notes.sideFiles,
      formats: formatsOf(ledger, scores),
    },
    reports: {
      valid: inState("valid"),
      missing: inState("missing"),
      malformed: inState("malformed"),
      empty: inState("empty"),
    },
    distribution: { low, high, successes: binsOf(Fact.Success), failures: binsOf(Fact.Failure), unknown: binsOf(0) },
    facts: seenFacts,
  };
}
