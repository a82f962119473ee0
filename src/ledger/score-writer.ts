import type { Entry } from "../reward/account.js";
import { readsConfessions } from "../reward/needs.js";
import type { Progress } from "../reward/progress.js";
import type { Registry } from "../reward/registry.js";
import { groupInputOf, isTurnSpec, Scorer, UNSCORED_REASONS } from "../reward/scorer.js";
import type { Spec } from "../reward/spec.js";
import type { Rollout } from "../rollout/rollout.js";
import { asTruth, TOLERANCE } from "../rollout/values.js";
import { type Detail, Mark } from "./marks.js";
import type { Column, Table } from "./table.js";
import { LabelWriter, NumberWriter } from "./writers.js";

/** The rollouts whose outcome was read from one place. */
export interface Origin {
  /** The outcome was cut from a number. */
  isNumeric: boolean;
  /** On every one of them, the reward is that number, or the outcome itself. */
  isEchoed: boolean;
}

interface TermNote {
  readonly component: string;
  leastWeight: number;
  mostWeight: number;
}

/** What one thread learned about one spec, besides the columns. */
export interface ScoreNotes {
  readonly seen: Set<string>;
  readonly terms: Map<string, TermNote>;
  readonly origins: Map<string, Origin>;
}

interface TermWriter {
  readonly note: TermNote;
  readonly isRead: Column<Uint8Array>;
  readonly contribution: NumberWriter;
  readonly value: NumberWriter;
  readonly raw: NumberWriter;
  readonly byTurn: NumberWriter;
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
  private readonly groupInputs: LabelWriter[];
  private readonly terms: TermWriter[] = [];
  private readonly others = new Map<string, NumberWriter>();
  private originName = "";
  private origin: Origin | undefined;

  constructor(table: Table, prefix: string, spec: Spec, registry: Registry, detail: Detail) {
    this.table = table;
    this.prefix = prefix;
    this.scorer = new Scorer(spec, registry);
    this.notes = { seen: this.scorer.seen, terms: new Map(), origins: new Map() };
    this.keepsValues = Boolean(detail.values);
    this.keepsTurns = Boolean(detail.turns) && isTurnSpec(spec);
    this.readsConfessions = readsConfessions(spec);
    this.reward = table.column(`${prefix}reward`, Float64Array);
    this.marks = table.column(`${prefix}marks`, Uint16Array);
    this.passed = new NumberWriter(table, `${prefix}passed`);
    this.ran = new NumberWriter(table, `${prefix}ran`);
    this.listed = new NumberWriter(table, `${prefix}listed`);
    this.groupInputs = this.scorer.groupAccounts.map(
      ({ spec: { name } }) => new LabelWriter(table, `${prefix}input/${name}`),
    );
  }

  write(row: number, rollout: Rollout): void {
    const { scorer } = this;
    let marks = this.readsConfessions ? this.confessionMarks(rollout) : 0;
    scorer.score(rollout);
    const { checks, progress, unscored } = scorer;
    if (unscored !== undefined) marks |= 1 + UNSCORED_REASONS.indexOf(unscored);
    if (checks) {
      marks |=
        Mark.HasReport |
        (checks.passed < checks.ran ? Mark.SomeCheckFailed : checks.ran > 0 ? Mark.AllChecksPassed : 0);
      this.passed.write(row, checks.passed);
      this.ran.write(row, checks.ran);
      if (this.keepsValues) this.listed.write(row, checks.listed);
    }
    if (progress) marks |= this.writeProgress(row, progress, rollout);
    this.marks.values[row] = marks;
    this.reward.values[row] = scorer.reward;
    const soleValue = this.writeTerms(row);
    for (let index = 0; index < this.groupInputs.length; index++) {
      const { isRead, spec } = scorer.groupAccounts[index]!;
      if (isRead) this.groupInputs[index]!.write(row, groupInputOf(spec, rollout.record));
    }
    if (this.keepsTurns) this.writeTurns(row);
    if (unscored === undefined && rollout.success !== null) this.noteOrigin(rollout, soleValue);
  }

  /** Returns the value of the only term that pays, or NaN if several do. */
  private writeTerms(row: number): number {
    const { entries } = this.scorer;
    let paying = 0;
    let soleValue = 0;
    for (let index = 0; index < entries.length; index++) {
      const entry = entries[index]!;
      const term = this.terms[index] ?? this.openTerm(entry);
      if (!entry.isRead && entry.contribution === 0) continue;
      const { weight } = entry;
      term.isRead.values[row] = entry.isRead ? 1 : 0;
      term.contribution.write(row, entry.contribution);
      if (this.keepsValues || weight === 0) term.value.write(row, entry.value);
      if (this.keepsValues) term.raw.write(row, entry.raw);
      if (weight < term.note.leastWeight) term.note.leastWeight = weight;
      if (weight > term.note.mostWeight) term.note.mostWeight = weight;
      if (weight === 0) continue;
      paying++;
      soleValue = entry.raw;
    }
    return paying === 1 ? soleValue : Number.NaN;
  }

  private openTerm({ name, component }: Entry): TermWriter {
    const { table, prefix } = this;
    const writerOf = (kind: string): NumberWriter => new NumberWriter(table, `${prefix}${kind}/${name}`);
    const term = {
      note: { component: component.name, leastWeight: Infinity, mostWeight: -Infinity },
      isRead: table.column(`${prefix}read/${name}`, Uint8Array),
      contribution: writerOf("contribution"),
      value: writerOf("value"),
      raw: writerOf("raw"),
      byTurn: new NumberWriter(table.child(`${prefix}turns`), `term/${name}`),
    };
    this.notes.terms.set(name, term.note);
    this.terms.push(term);
    return term;
  }

  private noteOrigin({ successFrom, successValue, success }: Rollout, soleValue: number): void {
    if (successFrom !== this.originName || !this.origin) {
      this.origin = this.notes.origins.get(successFrom) ?? { isNumeric: true, isEchoed: true };
      this.originName = successFrom;
      this.notes.origins.set(successFrom, this.origin);
    }
    if (!this.origin.isEchoed) return;
    const source = successValue ?? (success ? 1 : 0);
    const isEchoed = Math.abs(this.scorer.reward - source) <= TOLERANCE || Math.abs(soleValue - source) <= TOLERANCE;
    this.origin.isEchoed = isEchoed && !this.scorer.groupAccounts.some(({ pays }) => pays);
    this.origin.isNumeric &&= successValue !== undefined;
  }

  private writeOther(name: string, row: number, value: number): void {
    if (value === 0) return;
    if (!this.others.has(name)) this.others.set(name, new NumberWriter(this.table, this.prefix + name));
    this.others.get(name)!.write(row, value);
  }

  private writeProgress(
    row: number,
    { potentials, nodes, isUnanchored, differsFromLog }: Progress,
    rollout: Rollout,
  ): number {
    for (const { name, isStalled, withheld, score, gated } of nodes) {
      this.writeOther(`has node/${name}`, row, 1);
      this.writeOther(`stalled/${name}`, row, Number(isStalled));
      this.writeOther(`withheld/${name}`, row, withheld);
      if (!this.keepsValues) continue;
      this.writeOther(`node score/${name}`, row, score);
      this.writeOther(`gated score/${name}`, row, gated);
    }
    const isFull = potentials.at(-1)! >= 1 - TOLERANCE;
    return (
      Mark.HasPotential |
      (!isFull ? Mark.PartialPotential : rollout.submitted ? Mark.FullPotential : 0) |
      (potentials.some((value, turn) => turn > 0 && value < potentials[turn - 1]! - TOLERANCE) ? Mark.Regressed : 0) |
      (isUnanchored ? Mark.Unanchored : 0) |
      (differsFromLog ? Mark.PotentialDiffers : 0)
    );
  }

  /** A rollout that logs no turns counts as one turn. */
  private writeTurns(row: number): void {
    const { entries, turnCount, progress } = this.scorer;
    const name = `${this.prefix}turns`;
    const turns = this.table.child(name);
    this.table.column(`${this.prefix}first turn`, Int32Array, { rowsOf: name }).values[row] = turns.rows;
    this.writeOther("turn count", row, Math.max(1, turnCount));
    const potential = progress && turns.column("potential", Float64Array);
    for (let turn = 0; turn < Math.max(1, turnCount); turn++) {
      const turnRow = turns.addRow();
      if (potential) potential.values[turnRow] = progress.potentials[turn]!;
      for (let index = 0; index < entries.length; index++) {
        const { byTurn, contribution } = entries[index]!;
        this.terms[index]!.byTurn.write(turnRow, turnCount === 0 ? contribution : byTurn[turn]!);
      }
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
