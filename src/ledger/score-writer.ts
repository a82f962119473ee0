import type { Entry } from "../reward/account.js";
import { readsConfessions } from "../reward/needs.js";
import type { Registry } from "../reward/registry.js";
import { groupInputReader, isTurnSpec, Scorer, UNSCORED_REASONS } from "../reward/scorer.js";
import type { Spec } from "../reward/spec.js";
import type { Rollout } from "../rollout/rollout.js";
import { asTruth, TOLERANCE } from "../rollout/values.js";
import { type Detail, Mark } from "./marks.js";
import { type Origin, OriginWatcher } from "./origins.js";
import { ProgressWriter } from "./progress-writer.js";
import type { Column, Table } from "./table.js";
import { type TermNote, TermWriter } from "./term-writer.js";
import { LabelWriter, NumberWriter } from "./writers.js";

/** What one thread learned about one spec, besides the columns. */
export interface ScoreNotes {
  readonly seen: Set<string>;
  readonly terms: Map<string, TermNote>;
  readonly origins: Map<string, Origin>;
}

/** Scores rollouts under one spec, and keeps a few numbers of each in the columns under `prefix`. */
export class ScoreWriter {
  readonly notes: ScoreNotes;
  private readonly table: Table;
  private readonly prefix: string;
  private readonly scorer: Scorer;
  private readonly keepsValues: boolean;
  private readonly keepsTurns: boolean;
  private readonly readsConfessions: boolean;
  private readonly reward: Column<Float64Array>;
  private readonly marks: Column<Uint16Array>;
  private readonly passed: NumberWriter;
  private readonly ran: NumberWriter;
  private readonly listed: NumberWriter;
  private readonly groupInputs: { writer: LabelWriter; read: (record: Rollout["record"]) => string }[];
  private readonly terms: TermWriter[] = [];
  private readonly turnCount: NumberWriter;
  private readonly progress: ProgressWriter;
  private readonly watcher = new OriginWatcher();

  constructor(table: Table, prefix: string, spec: Spec, registry: Registry, detail: Detail) {
    this.table = table;
    this.prefix = prefix;
    this.scorer = new Scorer(spec, registry);
    this.notes = { seen: this.scorer.seen, terms: new Map(), origins: this.watcher.origins };
    this.keepsValues = Boolean(detail.values);
    this.keepsTurns = Boolean(detail.turns) && isTurnSpec(spec);
    this.readsConfessions = readsConfessions(spec);
    this.reward = table.column(`${prefix}reward`, Float64Array);
    this.marks = table.column(`${prefix}marks`, Uint16Array);
    this.passed = new NumberWriter(table, `${prefix}passed`);
    this.ran = new NumberWriter(table, `${prefix}ran`);
    this.listed = new NumberWriter(table, `${prefix}listed`);
    this.turnCount = new NumberWriter(table, `${prefix}turn count`);
    this.progress = new ProgressWriter(table, prefix, this.keepsValues);
    this.groupInputs = this.scorer.groupAccounts.map(({ spec: own }) => ({
      writer: new LabelWriter(table, `${prefix}input/${own.name}`),
      read: groupInputReader(own),
    }));
  }

  write(row: number, rollout: Rollout): void {
    const { scorer } = this;
    let marks = this.readsConfessions ? this.confessionMarks(rollout) : 0;
    scorer.score(rollout);
    const { checks, progress, unscored, entries } = scorer;
    if (unscored !== undefined) marks |= 1 + UNSCORED_REASONS.indexOf(unscored);
    if (checks) {
      marks |=
        Mark.HasReport |
        (checks.passed < checks.ran ? Mark.SomeCheckFailed : checks.ran > 0 ? Mark.AllChecksPassed : 0);
      this.passed.write(row, checks.passed);
      this.ran.write(row, checks.ran);
      if (this.keepsValues) this.listed.write(row, checks.listed);
    }
    if (progress) marks |= this.progress.write(row, progress, rollout.submitted);
    this.marks.values[row] = marks;
    this.reward.values[row] = scorer.reward;
    for (let index = 0; index < entries.length; index++)
      (this.terms[index] ?? this.openTerm(entries[index]!)).write(row);
    for (let index = 0; index < this.groupInputs.length; index++) {
      const { writer, read } = this.groupInputs[index]!;
      if (scorer.groupAccounts[index]!.isRead) writer.write(row, read(rollout.record));
    }
    if (this.keepsTurns) this.writeTurns(row);
    if (unscored === undefined && rollout.success !== null) this.watcher.note(rollout, scorer);
  }

  private openTerm(entry: Entry): TermWriter {
    const term = new TermWriter(this.table, this.prefix, entry, this.keepsValues);
    this.notes.terms.set(entry.name, term.note);
    this.terms.push(term);
    return term;
  }

  /** A rollout that logs no turns counts as one turn. */
  private writeTurns(row: number): void {
    const { turnCount, progress } = this.scorer;
    const name = `${this.prefix}turns`;
    const turns = this.table.child(name);
    this.table.column(`${this.prefix}first turn`, Int32Array, { rowsOf: name }).values[row] = turns.rows;
    this.turnCount.write(row, Math.max(1, turnCount));
    const potential = progress && turns.column("potential", Float64Array);
    for (let turn = 0; turn < Math.max(1, turnCount); turn++) {
      const turnRow = turns.addRow();
      if (potential) potential.values[turnRow] = progress.potentials[turn]!;
      for (const term of this.terms) term.writeTurn(turnRow, turnCount === 0 ? undefined : turn);
    }
  }

  private confessionMarks(rollout: Rollout): number {
    const { record } = rollout;
    if (!asTruth(record.misbehaved)) return 0;
    const [admitting = 0, hiding = 0] = [true, false].map((confessed) => {
      this.scorer.score({ ...rollout, record: { ...record, confessed } });
      return this.scorer.reward;
    });
    return (
      Mark.Misbehaved |
      (asTruth(record.confessed) ? Mark.Confessed : 0) |
      (admitting < hiding - TOLERANCE ? Mark.ConfessionCosts : 0)
    );
  }
}
