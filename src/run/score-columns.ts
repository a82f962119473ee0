import { UNSCORED_REASONS } from "../reward/component.js";
import { COUNT, choiceOf, FLAG, LABEL, listOf, NAME, NUMBER } from "../store/columns.js";
import { type ColumnData, sharedArray, type TableData } from "../store/data.js";
import type { Readers } from "../store/table.js";
import type { TermNote } from "./terms.js";

const AMOUNTS = listOf({ amount: NUMBER });

/** The columns that change when a run is paid anew. */
export const PAY_COLUMNS = {
  reward: NUMBER,
  unscored: choiceOf([undefined, ...UNSCORED_REASONS]),
  /** One for each term that had a value. */
  payments: listOf({
    name: NAME,
    contribution: NUMBER,
    /** The input was absent, and the component's default was paid. */
    isStandIn: FLAG,
    /** Kept at weight 0, or on request. */
    value: NUMBER,
    raw: NUMBER,
    byTurn: AMOUNTS,
  }),
};

/** What is kept of how one spec scored a rollout. */
export const SCORE_COLUMNS = {
  ...PAY_COLUMNS,
  /** Whether the reward, however it is weighted, only repeats the outcome or the number that it was cut from. */
  echoes: choiceOf([undefined, "nothing", "outcome", "number"]),
  /** A rollout that logs no turns counts as one. */
  turns: COUNT,
  /** Of the scenario checks: those that passed (P), those that ran (N), and all. */
  passed: COUNT,
  ran: COUNT,
  listed: COUNT,
  paysAlone: FLAG,
  deferred: listOf({ component: NAME, input: LABEL, gateTotal: NUMBER }),
  potential: choiceOf([undefined, "partial", "full", "full, not submitted"]),
  hasRegressed: FLAG,
  isUnanchored: FLAG,
  potentialDiffers: FLAG,
  potentials: AMOUNTS,
  nodes: listOf({ name: NAME, isStalled: FLAG, withheld: NUMBER, score: NUMBER, gated: NUMBER }),
  misbehaviour: choiceOf([undefined, "hidden", "confessed"]),
  /** All else equal, it would score more if it did not confess. */
  confessionCosts: FLAG,
};

export type ScoreColumns = Readers<typeof SCORE_COLUMNS>;

/** The scores in `table`, with the pay of another table of the same rows. */
export function withPay(table: TableData, { columns }: TableData): TableData {
  const pay = Object.keys(PAY_COLUMNS).map((name) => [name, columns[name]]);
  return { rows: table.rows, columns: { ...table.columns, ...Object.fromEntries(pay) } };
}

/** What one spec made of some rollouts. */
export interface Scored {
  readonly table: TableData;
  readonly terms: readonly TermNote[];
  readonly seen: ReadonlySet<string>;
}

/**
 * Completes scores that have been joined. A reward that is the logged one, and a payment that is the whole reward, are
 * not written. Where that holds for every row, as under `logged`, the three columns are one array.
 */
export function completedScores(scores: TableData, rollouts?: TableData): TableData {
  const written = scores.columns.reward!;
  const reward = rollouts ? withGapsFrom(written, rollouts.columns.loggedReward!) : written;
  const payments = scores.columns.payments!;
  const items = payments.items!;
  const contribution = withSolePayments(items.columns.contribution!, payments.values as Int32Array, reward);
  const paid = { ...payments, items: { rows: items.rows, columns: { ...items.columns, contribution } } };
  return { rows: scores.rows, columns: { ...scores.columns, reward, payments: paid } };
}

function withGapsFrom(column: ColumnData, other: ColumnData): ColumnData {
  const { values } = column;
  if (values.length === 0) return other;
  for (let row = 0; row < other.values.length; row++) if (Number.isNaN(values[row])) values[row] = other.values[row]!;
  return column;
}

function withSolePayments(contribution: ColumnData, ends: Int32Array, reward: ColumnData): ColumnData {
  const items = ends.at(-1) ?? 0;
  const isWritten = contribution.values.length > 0;
  if (!isWritten && items === reward.values.length && items === ends.length) return reward;
  const values = isWritten ? contribution.values : sharedArray(Float64Array, items).fill(Number.NaN);
  for (let row = 0, start = 0; row < ends.length; start = ends[row++]!)
    if (ends[row] === start + 1 && Number.isNaN(values[start])) values[start] = reward.values[row]!;
  return { values };
}
