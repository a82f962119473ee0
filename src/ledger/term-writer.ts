import type { Entry } from "../reward/account.js";
import type { Column, Table } from "./table.js";
import { NumberWriter } from "./writers.js";

export interface TermNote {
  readonly component: string;
  leastWeight: number;
  mostWeight: number;
}

/** Keeps what one term earned, rollout by rollout and turn by turn. */
export class TermWriter {
  readonly note: TermNote;
  private readonly entry: Entry;
  private readonly keepsValues: boolean;
  private readonly isRead: Column<Uint8Array>;
  private readonly contribution: NumberWriter;
  private readonly value: NumberWriter;
  private readonly raw: NumberWriter;
  private readonly byTurn: NumberWriter;

  constructor(table: Table, prefix: string, entry: Entry, keepsValues: boolean) {
    const { name, component } = entry;
    this.note = { component: component.name, leastWeight: Infinity, mostWeight: -Infinity };
    this.entry = entry;
    this.keepsValues = keepsValues;
    this.isRead = table.column(`${prefix}read/${name}`, Uint8Array);
    this.contribution = new NumberWriter(table, `${prefix}contribution/${name}`);
    this.value = new NumberWriter(table, `${prefix}value/${name}`);
    this.raw = new NumberWriter(table, `${prefix}raw/${name}`);
    this.byTurn = new NumberWriter(table.child(`${prefix}turns`), `term/${name}`);
  }

  write(row: number): void {
    const { entry, note } = this;
    if (!entry.hasValue) return;
    const { weight } = entry;
    this.isRead.values[row] = entry.isRead ? 1 : 0;
    this.contribution.write(row, entry.contribution);
    if (this.keepsValues || weight === 0) this.value.write(row, entry.value);
    if (this.keepsValues) this.raw.write(row, entry.raw);
    if (weight < note.leastWeight) note.leastWeight = weight;
    if (weight > note.mostWeight) note.mostWeight = weight;
  }

  /** With no `turn`, the whole rollout counts as one. */
  writeTurn(turnRow: number, turn: number | undefined): void {
    this.byTurn.write(turnRow, turn === undefined ? this.entry.contribution : this.entry.byTurn[turn]!);
  }
}
