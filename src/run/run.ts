import type { Sampled } from "../behaviours/sample.js";
import type { ReadNotes } from "../read/notes.js";
import type { Piece } from "../read/second-reading.js";
import type { ReadSettings } from "../read/settings.js";
import { type Bounds, boundsOf } from "../reward/bounds.js";
import { hull } from "../reward/range.js";
import type { Registry } from "../reward/registry.js";
import type { Spec } from "../reward/spec.js";
import type { TableData } from "../store/data.js";
import type { Choices } from "../store/readers.js";
import type { Estimator } from "./advantage.js";
import type { Grouping } from "./grouping.js";
import { NamedValues } from "./named-values.js";
import { idOf, placeOf } from "./places.js";
import type { Detail, RolloutColumns } from "./rollout-columns.js";
import type { ScoreColumns, Scored } from "./score-columns.js";
import { isLoggedTotal, type RunTerm } from "./terms.js";

export interface AuditSettings {
  readonly threshold: number;
  /** False for the default, which may not suit the reward's scale. */
  readonly isThresholdGiven: boolean;
  readonly advantage: Estimator;
}

/** How a run was read and is to be measured. */
export interface RunContext {
  readonly notes: ReadNotes;
  readonly reading: ReadSettings;
  readonly pieces: readonly Piece[];
  readonly settings: AuditSettings;
  readonly registry: Registry;
  /** The files that the registry was loaded from. */
  readonly plugins: readonly string[];
  /** The text of some whole groups, if behaviours are sought. */
  readonly sample?: Sampled | undefined;
}

/** A run as plain data, from which another thread can make it again. */
export interface StoredRun {
  readonly spec: Spec;
  readonly detail: Detail;
  readonly rollouts: TableData;
  readonly scored: Scored;
  readonly grouping: Grouping;
}

interface Contents {
  readonly stored?: StoredRun;
  readonly spec: Spec;
  readonly records: number;
  readonly columns: RolloutColumns & ScoreColumns;
  readonly grouping: Grouping;
  readonly terms: readonly RunTerm[];
  readonly seen: ReadonlySet<string>;
}

/** The whole input, scored under one spec and grouped. It is read-only. A row is a record, in input order. */
export class Run implements RunContext {
  readonly notes: ReadNotes;
  readonly reading: ReadSettings;
  readonly pieces: readonly Piece[];
  readonly settings: AuditSettings;
  readonly registry: Registry;
  readonly plugins: readonly string[];
  readonly sample: Sampled | undefined;
  /** Undefined once its columns were replaced. */
  readonly stored: StoredRun | undefined;
  readonly spec: Spec;
  /** The number of rows, copies of a rollout among them. */
  readonly records: number;
  readonly columns: RolloutColumns & ScoreColumns;
  /** The row of each rollout, group by group. */
  readonly rollouts: Int32Array;
  readonly groupCount: number;
  /** Where each group starts among `rollouts`, and after the last, where that ends. */
  readonly groupStarts: Int32Array;
  readonly terms: readonly RunTerm[];
  /** What each of `terms` contributed. Its items are those of the column `payments`. */
  readonly paid: NamedValues;
  /** The scores under `rewards`, before any logged weight. */
  readonly loggedTerms: NamedValues;
  /** What each named part of the reward contributed: `paid` or, if that is only a logged total, the logged terms. */
  readonly parts: NamedValues;
  readonly loggedMetrics: NamedValues;
  /** The values of `--define`, in the order in which they were given. */
  readonly defined: NamedValues;
  /** Turn fields, globs and potentials that some rollout had. */
  readonly seen: ReadonlySet<string>;
  /** Sums of rewards are taken from here, which keeps a variance exact far from 0. */
  readonly origin: number;
  private readonly grouping: Grouping;
  private zeros: Uint8Array | undefined;

  constructor(
    { notes, reading, pieces, settings, registry, plugins, sample }: RunContext,
    { spec, records, columns, grouping, terms, seen, stored }: Contents,
  ) {
    const { payments, loggedTerms, loggedMetrics } = columns;
    this.notes = notes;
    this.reading = reading;
    this.pieces = pieces;
    this.settings = settings;
    this.registry = registry;
    this.plugins = plugins;
    this.sample = sample;
    this.stored = stored;
    this.spec = spec;
    this.records = records;
    this.columns = columns;
    this.grouping = grouping;
    this.rollouts = grouping.order;
    this.groupCount = grouping.count;
    this.groupStarts = grouping.starts;
    this.terms = terms;
    this.paid = new NamedValues(
      payments,
      payments.items.contribution.values,
      terms.map(({ name }) => name),
    );
    this.loggedTerms = new NamedValues(loggedTerms, loggedTerms.items.value.values);
    this.loggedMetrics = new NamedValues(loggedMetrics, loggedMetrics.items.value.values);
    const definitions = reading.questions?.definitions.map(({ name }) => name) ?? [];
    this.defined = new NamedValues(columns.defined, columns.defined.items.value.values, definitions);
    const { value, weight } = loggedTerms.items;
    const weighted = (): Float64Array =>
      weight.exists ? value.values.map((own, item) => own * (weight.get(item) ?? 1)) : value.values;
    const paying = terms.filter((term) => term.weight !== 0);
    this.parts =
      loggedTerms.exists && paying.length === 1 && isLoggedTotal(paying[0]!)
        ? new NamedValues(loggedTerms, weighted())
        : this.paid;
    this.seen = seen;
    const first = columns.reward.at(this.rollouts.find((row) => this.isScored(row)) ?? records);
    // Near 0 a shift would only add rounding to the mean.
    this.origin = Math.abs(first) >= 1000 ? first : 0;
  }

  /** The same rollouts and groups, paid or judged otherwise. */
  withColumns(changed: Partial<RolloutColumns & ScoreColumns>): Run {
    const { spec, records, columns, grouping, terms, seen } = this;
    return new Run(this, { spec, records, columns: { ...columns, ...changed }, grouping, terms, seen });
  }

  /** A column's codes, with one for every row even if the column is empty. For loops over all rollouts. */
  codesOf({ exists, values }: Pick<Choices<unknown>, "exists" | "values">): Uint8Array {
    if (exists) return values;
    // Memory that is never written costs nothing.
    this.zeros ??= new Uint8Array(this.records);
    return this.zeros;
  }

  /** False for a chunk or copy that another row stands for. */
  isRollout(row: number): boolean {
    return this.grouping.isCopy[row] === 0;
  }

  isScored(row: number): boolean {
    return this.columns.unscored.at(row) === undefined;
  }

  /** The outcome comes from labels, while the spec was paid from the logged one. */
  get isLabelled(): boolean {
    return this.columns.loggedSuccess.exists;
  }

  /** False if each task is one whole group, as in a single epoch. */
  get tasksRecur(): boolean {
    return this.grouping.tasksRecur;
  }

  /** What the spec can pay. Under labels that says nothing of the outcome that the audit judges by. */
  get bounds(): Bounds {
    const bounds = boundsOf(this.spec, this.registry);
    if (!this.isLabelled) return bounds;
    const reward = hull(bounds.success.reward, bounds.failure.reward);
    return { success: { ...bounds.success, reward }, failure: { ...bounds.failure, reward }, successDominates: false };
  }

  /** What the log's own grader said, and the spec is paid from, even under labels. */
  loggedOutcome(row: number): boolean | null {
    const logged = this.columns.loggedSuccess.at(row);
    return logged === undefined ? this.columns.success.at(row) : logged;
  }

  hasReport(row: number): boolean {
    return this.columns.report.at(row) === "valid";
  }

  placeOf(row: number): { file: string; line: number } {
    return placeOf(this.columns, row);
  }

  idOf(row: number): string {
    return idOf(this.columns, row);
  }

  /** Unscored rollouts too. */
  rowsOf(group: number): Int32Array {
    return this.rollouts.subarray(this.groupStarts[group], this.groupStarts[group + 1]);
  }
}

/** Works a figure out once for each run. */
export function oncePerRun<Value>(of: (run: Run) => Value): (run: Run) => Value {
  const known = new WeakMap<Run, Value>();
  return (run) => (known.has(run) ? known : known.set(run, of(run))).get(run)!;
}
