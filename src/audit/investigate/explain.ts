import { emptyContext } from "../../reward/account.js";
import { divisorOf } from "../../reward/spec.js";
import type { CheckStatus } from "../../rollout/checks.js";
import { ensured } from "../../rollout/collections.js";
import type { Excerpts } from "../../rollout/excerpt.js";
import type { Spot } from "../../rollout/ids.js";
import { type Group, groupAt } from "../../run/group.js";
import type { Run } from "../../run/run.js";
import { describeGroup, ROLLOUTS_SHOWN, shownRows, spotOf } from "../describe.js";
import type { GroupDetail, RolloutDetail } from "../report.js";
import type { Match } from "./explain-matches.js";
import { rowsWanted, type Wanted } from "./explain-search.js";

export interface TermArithmetic {
  readonly name: string;
  /** How the value came about, where that is a formula over the checks. */
  readonly formula?: string | undefined;
  /** `raw` is as computed; `value` is after its clip and gate. */
  readonly raw: number;
  readonly value: number;
  readonly weight: number | null;
  readonly contribution: number;
  readonly gate?: string | undefined;
  readonly is_missing: boolean;
}

interface LoggedValue {
  readonly name: string;
  readonly value: number;
  readonly weight?: number | undefined;
}

export interface ExplainedRollout extends RolloutDetail, Excerpts {
  /** The reference answer. */
  readonly answer?: string | undefined;
  /** Under `where`: each text in which the expression finds what it looks for, around those places. */
  readonly matched?: Match[] | undefined;
  /** What the log has under `rewards` and `metrics`, whatever the spec pays. */
  readonly logged_terms: LoggedValue[];
  readonly logged_metrics: LoggedValue[];
  readonly terms: TermArithmetic[];
  readonly nodes: { readonly name: string; readonly score: number; readonly gated: number }[];
}

export interface ExplainedGroup extends GroupDetail {
  /** The rollouts asked for. For a task, its best failure and worst success, or else its best and worst paid. */
  readonly explained: ExplainedRollout[];
  /** Each with one status for each of `rollouts`, null where it is not listed. */
  readonly differing_checks: { readonly name: string; readonly statuses: (CheckStatus | null)[] }[];
}

export interface Explanation {
  readonly schema_version: 1;
  readonly spec: { readonly name: string; readonly hash: string };
  /** How many groups matched; the first few are shown. */
  readonly matches: number;
  readonly groups: ExplainedGroup[];
  /** Under `where`: the rollouts for which it holds, and the first few after the one that is explained. */
  readonly where?: { readonly expression: string; readonly rollouts: number; readonly others: Listed[] } | undefined;
}

export interface Listed extends Spot, Pick<RolloutDetail, "id" | "task" | "step" | "success" | "reward"> {}

const GROUPS_SHOWN = 20;

function arithmeticOf(run: Run, row: number): TermArithmetic[] {
  const { paid, registry, columns } = run;
  const { raw, value, contribution, isStandIn } = columns.payments.items;
  const checks = run.hasReport(row)
    ? { passed: columns.passed.at(row), ran: columns.ran.at(row), listed: columns.listed.at(row) }
    : undefined;
  const divisor = divisorOf(run.spec.divisors, columns.family.at(row));
  return run.terms.map(({ name, component, weight }, term) => {
    const item = paid.itemOf(row, term);
    const [ownRaw = 0, ownValue = 0, pays = 0] =
      item < 0 ? [] : [raw, value, contribution].map((column) => column.at(item));
    const context = { ...emptyContext(component.params), checks, divisor };
    return {
      name,
      formula: registry.get(component.type)!.explain?.(context, columns.report.at(row)),
      raw: ownRaw,
      value: ownValue,
      weight: weight ?? (ownValue === 0 ? null : pays / ownValue),
      contribution: pays,
      gate: component.gate,
      is_missing: item < 0 || isStandIn.at(item),
    };
  });
}

function differingChecks({ columns: { checks } }: Run, shown: number[]): ExplainedGroup["differing_checks"] {
  const statuses = new Map<string, (CheckStatus | null)[]>();
  const reports = shown.map((row) =>
    checks.map(row, (item, { name, status }) => [name.at(item), status.at(item)] as const),
  );
  for (const [column, report] of reports.entries()) {
    for (const [name, status] of report) {
      const list = ensured(statuses, name, () => shown.map(() => null));
      if (list[column] === null || list[column] === "passed") list[column] = status;
    }
  }
  const differs = (list: (CheckStatus | null)[]): boolean =>
    new Set(list.filter((_, column) => reports[column]!.length > 0)).size > 1;
  return [...statuses].filter(([, list]) => differs(list)).map(([name, list]) => ({ name, statuses: list }));
}

function loggedValues(list: Run["columns"]["loggedTerms"], row: number): LoggedValue[] {
  return list.map(row, (item, { name, value, weight }) => ({
    name: name.at(item),
    value: value.at(item),
    weight: weight.get(item),
  }));
}

/** The two rollouts of a group that say most about its ranking. `shown` is best first. */
function mostTelling(run: Run, shown: number[]): number[] {
  const { success, reward } = run.columns;
  const failure = shown.find((row) => !success.at(row));
  const worstSuccess = shown.findLast((row) => success.at(row));
  if (failure !== undefined && worstSuccess !== undefined) return [failure, worstSuccess];
  const [best, worst] = [shown[0]!, shown.findLast((row) => run.isScored(row)) ?? shown[0]!];
  return reward.at(best) > reward.at(worst) ? [best, worst] : [best];
}

function explainGroup(group: Group, asked: number[]): ExplainedGroup {
  const { run } = group;
  const { loggedTerms, loggedMetrics, nodes } = run.columns;
  // Without a pair, what tells most is how far the rewards spread.
  const { scored } = group;
  const extremes = [scored.most, scored.least].map((reward) => scored.rows[scored.rewards.indexOf(reward)]!);
  const shown = shownRows(group, group.pairs === 0 && scored.length > 0 ? [...asked, ...extremes] : asked);
  const detail = describeGroup(group, shown, true);
  const explained = (asked.length > 0 ? asked : mostTelling(run, shown)).map((row) => ({
    ...detail.rollouts[shown.indexOf(row)]!,
    logged_terms: loggedValues(loggedTerms, row),
    logged_metrics: loggedValues(loggedMetrics, row),
    terms: arithmeticOf(run, row),
    nodes: nodes.map(row, (item, { name, score, gated }) => ({
      name: name.at(item),
      score: score.at(item),
      gated: gated.at(item),
    })),
  }));
  return { ...detail, explained, differing_checks: differingChecks(run, shown) };
}

/** The rollouts asked for, in the order of the input. */
export function listRollouts(run: Run, wanted: Wanted, most: number): { count: number; first: Listed[] } {
  const { task, step, success, reward } = run.columns;
  const rows = rowsWanted(run, wanted).toSorted();
  const first = Array.from(rows.subarray(0, most), (row) => ({
    id: run.idOf(row),
    ...spotOf(run, row),
    task: task.at(row) || null,
    step: step.get(row),
    success: success.at(row),
    reward: run.isScored(row) ? reward.at(row) : null,
  }));
  return { count: rows.length, first };
}

/** The explanation lacks prompts and replies, which a run does not keep. */
export function explainRollouts(run: Run, wanted: Wanted): Explanation {
  const found = new Set(rowsWanted(run, wanted));
  const matching: { index: number; rows: number[]; margin: number }[] = [];
  for (let index = 0; index < run.groupCount; index++) {
    const rows = [...run.rowsOf(index).filter((row) => found.has(row))];
    if (rows.length > 0) matching.push({ index, rows, margin: Math.min(groupAt(run, index).margin, Number.MAX_VALUE) });
  }
  const worstFirst = matching.sort((a, b) => a.margin - b.margin).slice(0, GROUPS_SHOWN);
  return {
    schema_version: 1,
    spec: { name: run.spec.name, hash: run.spec.hash },
    matches: matching.length,
    groups: worstFirst.map(({ index, rows }) =>
      explainGroup(groupAt(run, index), wanted.id === undefined ? [] : rows.slice(0, ROLLOUTS_SHOWN)),
    ),
  };
}
