import { AuditError } from "../rollout/errors.js";
import type { JsonObject } from "../rollout/values.js";
import type { Component, ComponentContext, ComponentValue, Term } from "./component.js";
import { GATE_NOISE, type SpecComponent } from "./spec.js";

/** What one term earned in the rollout last scored. Reused, since a run scores millions. */
export class Entry {
  readonly name: string;
  readonly component: SpecComponent;
  weight: number;
  /** It found its input. */
  isRead = false;
  /** Before clip, weight and gate. */
  raw = 0;
  /** After clip and gate: what a weight multiplies. */
  value = 0;
  contribution = 0;
  /** Contributions by turn, where they are kept. */
  readonly byTurn: number[] = [];

  constructor(name: string, component: SpecComponent) {
    this.name = name;
    this.component = component;
    this.weight = component.weight;
  }

  /** It was read, or a stand-in was paid. */
  get hasValue(): boolean {
    return this.isRead || this.contribution !== 0;
  }
}

export type MutableContext = { -readonly [Key in keyof ComponentContext]: ComponentContext[Key] };

export function emptyContext(params: JsonObject): MutableContext {
  return { record: {}, params, turn: {}, index: 0, group: [], checks: undefined, divisor: 1, potentials: undefined };
}

export function clipTo(value: number, { clip }: SpecComponent): number {
  return Math.min(Math.max(value, clip[0]), clip[1]);
}

/** Clips, weights, gates and sums the values of one component. */
export class Account {
  readonly spec: SpecComponent;
  readonly component: Component;
  readonly context: MutableContext;
  /** The component's own entry. Its terms, if it has any, get theirs as they appear. */
  readonly own: Entry;
  gate: Account | undefined;
  isRead = false;
  /** A term of non-zero weight had a value. */
  pays = false;
  isFinite = true;
  total = 0;
  private readonly byTurn: number[] = [];
  private readonly entries: Entry[];
  private readonly terms = new Map<string, Entry>();
  private readonly openEntry: (term: string, component: SpecComponent) => Entry;
  private turnCount = 0;

  constructor(spec: SpecComponent, component: Component, own: Entry, openEntry: Account["openEntry"]) {
    this.spec = spec;
    this.component = component;
    this.context = emptyContext(spec.params);
    this.own = own;
    this.entries = [own];
    this.openEntry = openEntry;
  }

  reset(turnCount: number): void {
    this.isRead = this.pays = false;
    this.isFinite = true;
    this.total = 0;
    this.turnCount = turnCount;
    clear(this.byTurn, turnCount);
    for (let index = 0; index < this.entries.length; index++) {
      const entry = this.entries[index]!;
      entry.isRead = false;
      entry.raw = entry.value = entry.contribution = 0;
      clear(entry.byTurn, turnCount);
    }
  }

  /** Two turn components meet turn by turn. Across cadences a gate looks at the rollout's total. */
  isOpen(turn: number): boolean {
    const { gate } = this;
    if (!gate) return true;
    const isByTurn = this.spec.cadence === "turn" && gate.spec.cadence === "turn" && this.turnCount > 0;
    return (isByTurn ? gate.byTurn[turn]! : gate.total) > GATE_NOISE;
  }

  /** Returns false if there was no value. */
  pay(value: ComponentValue, turn: number, isStandIn = false): boolean {
    if (value === undefined || value === null) return false;
    if (typeof value === "object") return this.payTerms(value, turn);
    const number = typeof value === "number" ? value : asBit(value, this.spec);
    return this.book(this.own, number, clipTo(number, this.spec), this.spec.weight, turn, isStandIn);
  }

  private payTerms(terms: readonly Term[], turn: number): boolean {
    if (!Array.isArray(terms)) asBit(terms, this.spec);
    let sum: number | undefined;
    for (const { name, value, weight } of terms) {
      const entry = this.terms.get(name) ?? this.openTerm(name);
      if (value === undefined || !this.book(entry, value, value, weight * this.spec.weight, turn, false)) continue;
      sum = (sum ?? 0) + value * weight;
    }
    // The clip is on the sum, so what it takes off is booked under the component's own name.
    const correction = sum === undefined ? 0 : clipTo(sum, this.spec) - sum;
    if (correction !== 0 && Number.isFinite(correction))
      this.book(this.own, correction, correction, this.spec.weight, turn, false);
    return sum !== undefined;
  }

  private openTerm(name: string): Entry {
    const entry = this.openEntry(name, this.spec);
    clear(entry.byTurn, this.turnCount);
    this.terms.set(name, entry);
    this.entries.push(entry);
    return entry;
  }

  private book(entry: Entry, raw: number, clipped: number, weight: number, turn: number, isStandIn: boolean): boolean {
    if (!Number.isFinite(raw) || !Number.isFinite(weight)) {
      // A metric is only watched, so it cannot take a rollout out of the audit.
      if (weight !== 0) this.isFinite = false;
      return weight !== 0;
    }
    const value = this.isOpen(turn) ? clipped : 0;
    const contribution = value * weight;
    if (!isStandIn) this.isRead = entry.isRead = true;
    if (weight !== 0) this.pays = true;
    entry.weight = weight;
    entry.raw += raw;
    entry.value += value;
    entry.contribution += contribution;
    this.total += contribution;
    if (this.turnCount > 0) {
      entry.byTurn[turn]! += contribution;
      this.byTurn[turn]! += contribution;
    }
    return true;
  }
}

function clear(values: number[], count: number): void {
  for (let index = 0; index < count; index++) values[index] = 0;
}

export function asBit(value: unknown, { name }: SpecComponent): number {
  if (typeof value === "boolean") return value ? 1 : 0;
  throw new AuditError(
    `the component "${name}" returned ${typeof value}. It must return a number, or undefined if its input is absent.`,
  );
}
