import { rowsOf } from "../../ledger/groups.js";
import type { Ledger } from "../../ledger/ledger.js";
import { Fact, Mark } from "../../ledger/marks.js";
import { labelAt, type Rows } from "../../ledger/rows.js";
import type { Scores, TermColumns } from "../../ledger/scores.js";
import { divisorOf } from "../../reward/spec.js";
import type { CheckStatus } from "../../rollout/checks.js";
import { AuditError, placeName } from "../../rollout/errors.js";
import { asId, asLabel } from "../../rollout/values.js";
import { didYouMean, plain, quoted } from "../../rollout/wording.js";
import { nodeNames } from "../measure/breakdowns.js";
import type { AuditSettings } from "../measure/group-meter.js";
import type { GroupDetail, RolloutDetail } from "../report.js";
import { RowBuilder } from "../row-builder.js";

export interface Wanted {
  /** An id, its last path segments, or `file:line`. */
  readonly id?: string | undefined;
  readonly task?: string | undefined;
  readonly step?: number | undefined;
}

export interface TermArithmetic {
  readonly name: string;
  /** How the value came about, where that is a formula over the checks. */
  readonly formula?: string | undefined;
  /** As computed, then after its clip and gate. */
  readonly raw: number;
  readonly value: number;
  readonly weight: number | null;
  readonly contribution: number;
  readonly gate?: string | undefined;
  readonly is_missing: boolean;
}

export interface ExplainedRollout extends RolloutDetail {
  readonly logged_reward?: number | undefined;
  readonly terms: TermArithmetic[];
  readonly nodes: { readonly name: string; readonly score: number; readonly gated: number }[];
}

export interface ExplainedGroup extends GroupDetail {
  /** The rollouts asked for. For a task, its best failure and worst success. */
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
}

const GROUPS_SHOWN = 20;
const ROLLOUTS_SHOWN = 16;

function rowsWanted({ rows, groups }: Ledger, { id, task, step }: Wanted): Set<number> {
  const taskLabel = asLabel(task);
  const isOfTask = (row: number): boolean =>
    task === undefined || labelAt(rows.task, row) === taskLabel || labelAt(rows.group, row) === taskLabel;
  const eligible = groups.order.filter((row) => isOfTask(row) && (step === undefined || rows.stepOf(row) === step));
  const idLabel = asId(id);
  const line = Number(/:(\d+)$/.exec(idLabel)?.[1]);
  const matchers: ((row: number) => boolean)[] = [
    (row) => id === undefined || rows.idOf(row) === idLabel,
    (row) => rows.lineOf(row) === line && `/${placeName(rows.placeOf(row))}`.endsWith(`/${idLabel}`),
    (row) => rows.idOf(row).endsWith(`/${idLabel}`),
  ];
  for (const matches of matchers) {
    const found = eligible.filter(matches);
    if (found.length > 0) return new Set(found);
  }
  const some = (candidates: Int32Array, nameOf: (row: number) => string): Set<string> =>
    new Set([...candidates.subarray(0, 50_000)].map(nameOf));
  const hint = (name: string, names: Set<string>): string =>
    `${didYouMean(name, names)}\`score --out rows.csv\` lists every id and task.`;
  if (eligible.length > 0)
    throw new AuditError(
      `no rollout has the id ${quoted(id)}. ${hint(
        idLabel,
        some(eligible, (row) => rows.idOf(row)),
      )}`,
    );
  if (!groups.order.some(isOfTask)) {
    throw new AuditError(
      `no rollout has the task ${quoted(task)}. ${hint(
        taskLabel,
        some(groups.order, (row) => labelAt(rows.task, row)),
      )}`,
    );
  }
  throw new AuditError(`no such rollout is at step ${step}. Leave out --step to see every step.`);
}

function formulaOf({ component }: TermColumns, scores: Scores, rows: Rows, row: number): string | undefined {
  if (component.type !== "check_progress") return undefined;
  const listed = scores.numbers("listed")[row]!;
  const { formula, without_report } = component.params;
  if (!scores.has(row, Mark.HasReport) || (formula === "fraction" && listed === 0)) {
    return `${scores.has(row, Mark.HasReport) ? "no scenario check" : `report ${rows.reportStateOf(row)}`}${without_report === "success" ? ", so S" : ""}`;
  }
  const [passed, divisor] = [scores.passed[row], plain(divisorOf(scores.spec.divisors, labelAt(rows.family, row)))];
  if (formula === "fraction") return `P / all = ${passed} / ${listed}`;
  return formula === "linear" ? `P / D = ${passed} / ${divisor}` : `P / (P + D) = ${passed} / (${passed} + ${divisor})`;
}

function explainRow(rows: Rows, scores: Scores, builder: RowBuilder, row: number): ExplainedRollout {
  const terms = scores.terms.map((term): TermArithmetic => {
    const [raw, value, contribution] = [term.raw[row]!, term.value[row]!, term.contribution[row]!];
    const weight = term.weight ?? (value === 0 ? null : contribution / value);
    return {
      name: term.name,
      formula: formulaOf(term, scores, rows, row),
      raw,
      value,
      weight,
      contribution,
      gate: term.component.gate,
      is_missing: !term.isRead[row],
    };
  });
  const nodes = nodeNames(scores)
    .filter((name) => scores.ofNode("has node", name)[row])
    .map((name) => ({
      name,
      score: scores.ofNode("node score", name)[row]!,
      gated: scores.ofNode("gated score", name)[row]!,
    }));
  return {
    ...builder.detailAt(row),
    logged_reward: rows.has(row, Fact.HasLoggedReward) ? rows.loggedReward[row] : undefined,
    terms,
    nodes,
  };
}

function differingChecks(rows: Rows, shown: number[]): ExplainedGroup["differing_checks"] {
  const statuses = new Map<number, (CheckStatus | null)[]>();
  const reports = shown.map((row) => rows.checksOf(row));
  reports.forEach((checks, column) => {
    for (const { name, status } of checks) {
      if (!statuses.has(name))
        statuses.set(
          name,
          shown.map(() => null),
        );
      const list = statuses.get(name)!;
      if (list[column] === null || list[column] === "passed") list[column] = status;
    }
  });
  const differs = (list: (CheckStatus | null)[]): boolean =>
    new Set(list.filter((_, column) => reports[column]!.length > 0)).size > 1;
  return [...statuses]
    .filter(([, list]) => differs(list))
    .map(([name, list]) => ({ name: rows.checkNames.at(name), statuses: list }));
}

export function explainRollouts(ledger: Ledger, scores: Scores, settings: AuditSettings, wanted: Wanted): Explanation {
  const { rows, groups } = ledger;
  const found = rowsWanted(ledger, wanted);
  const builder = new RowBuilder(ledger, scores, settings);
  const matching: { group: number; margin: number }[] = [];
  for (let group = 0; group < groups.count; group++) {
    if (rowsOf(groups, group).some((row) => found.has(row)))
      matching.push({ group, margin: Math.min(builder.prepare(group), Number.MAX_VALUE) });
  }
  const worstFirst = matching.sort((a, b) => a.margin - b.margin).slice(0, GROUPS_SHOWN);
  const explainGroup = ({ group }: { group: number }): ExplainedGroup => {
    const asked =
      wanted.id === undefined
        ? []
        : [...rowsOf(groups, group)].filter((row) => found.has(row)).slice(0, ROLLOUTS_SHOWN);
    const shown = builder.shownRows(group, ROLLOUTS_SHOWN, asked);
    const telling = [
      shown.find((row) => !rows.has(row, Fact.Success)),
      shown.findLast((row) => rows.has(row, Fact.Success)),
    ];
    const explained = (asked.length > 0 ? asked : telling.filter((row) => row !== undefined)).map((row) =>
      explainRow(rows, scores, builder, row),
    );
    return { ...builder.groupDetail(group, shown), explained, differing_checks: differingChecks(rows, shown) };
  };
  return {
    schema_version: 1,
    spec: { name: scores.spec.name, hash: scores.spec.hash },
    matches: matching.length,
    groups: worstFirst.map(explainGroup),
  };
}
