import { AuditError } from "../rollout/errors.js";
import type { JsonObject, Mutable } from "../rollout/values.js";
import type { Component, ComponentContext, ComponentValue, Term } from "./component.js";
import { GATE_NOISE, type SpecComponent } from "./spec.js";

/** What one term earned in one rollout. */
export interface Payment {
  readonly name: string;
  /** False if only a default was paid, for an input that is absent. */
  readonly isRead: boolean;
  readonly weight: number;
  /** Before clip, weight and gate. */
  readonly raw: number;
  /** After clip and gate: what the weight multiplies. */
  readonly value: number;
  readonly contribution: number;
  /** For the turn cadence. Other terms are paid on the last turn. */
  readonly byTurn: readonly number[];
}

/** A term's payment in the rollout last scored. Reused, since a run scores millions. */
export class Entry implements Payment {
  readonly name: string;
  readonly component: SpecComponent;
  isBooked = false;
  isRead = false;
  weight = 0;
  raw = 0;
  value = 0;
  contribution = 0;
  readonly byTurn: number[] = [];
  /** Over all rollouts so far: a log may weight each differently. */
  leastWeight = Infinity;
  mostWeight = -Infinity;

  constructor(name: string, component: SpecComponent) {
    this.name = name;
    this.component = component;
  }
}

export function emptyContext(params: JsonObject): Mutable<ComponentContext> {
  return { record: {}, params, turn: {}, index: 0, group: [], checks: undefined, divisor: 1, potentials: undefined };
}

/** Where accounts keep their entries. */
export interface Books {
  open(term: string, component: SpecComponent): Entry;
  /** An entry joins these when it gets its first value of a rollout. */
  readonly booked: Entry[];
}

/** Clips, weights, gates and sums the values of one component, whatever its cadence. */
export class Account {
  readonly spec: SpecComponent;
  readonly component: Component;
  /** The account of the component that this one is gated on. */
  gate: Account | undefined;
  /** A term of non-zero weight had a value. */
  pays = false;
  isFinite = true;
  total = 0;
  private readonly byTurn: number[] = [];
  private readonly own: Entry;
  private readonly terms = new Map<string, Entry>();
  private readonly books: Books;
  private turnCount = 0;

  constructor(spec: SpecComponent, component: Component, own: Entry, books: Books) {
    this.spec = spec;
    this.component = component;
    this.own = own;
    this.books = books;
  }

  reset(turnCount: number): void {
    this.pays = false;
    this.isFinite = true;
    this.total = 0;
    if (this.spec.cadence !== "turn") return;
    this.turnCount = turnCount;
    clear(this.byTurn, turnCount);
  }

  /** Returns false if there was no value. */
  pay(value: ComponentValue, turn = 0, isStandIn = false): boolean {
    if (value === undefined || value === null) return false;
    if (typeof value === "object") return this.payTerms(value, turn);
    const number = typeof value === "number" ? value : asBit(value, this.spec);
    return this.book(this.own, number, this.clipped(number), this.spec.weight, turn, isStandIn);
  }

  private clipped(value: number): number {
    return Math.min(Math.max(value, this.spec.clip[0]), this.spec.clip[1]);
  }

  /** Two turn components meet turn by turn. Across cadences a gate looks at the rollout's total. */
  private isOpen(turn: number): boolean {
    const { gate } = this;
    return !gate || (this.turnCount > 0 && gate.turnCount > 0 ? gate.byTurn[turn]! : gate.total) > GATE_NOISE;
  }

  private payTerms(terms: readonly Term[], turn: number): boolean {
    if (!Array.isArray(terms)) asBit(terms, this.spec);
    let sum: number | undefined;
    for (const { name, value, weight } of terms) {
      const entry = this.terms.get(name) ?? this.terms.set(name, this.books.open(name, this.spec)).get(name)!;
      if (value === undefined || !this.book(entry, value, value, weight * this.spec.weight, turn, false)) continue;
      sum = (sum ?? 0) + value * weight;
    }
    // The clip is on the sum, so what it takes off is booked under the component's own name.
    const correction = sum === undefined ? 0 : this.clipped(sum) - sum;
    if (correction !== 0 && Number.isFinite(correction))
      this.book(this.own, correction, correction, this.spec.weight, turn, false);
    return sum !== undefined;
  }

  private book(entry: Entry, raw: number, clipped: number, weight: number, turn: number, isStandIn: boolean): boolean {
    if (!Number.isFinite(raw) || !Number.isFinite(weight)) {
      // A metric is only watched, so it cannot take a rollout out of the audit.
      if (weight !== 0) this.isFinite = false;
      return weight !== 0;
    }
    const value = this.isOpen(turn) ? clipped : 0;
    const contribution = value * weight;
    if (weight !== 0) this.pays = true;
    if (isStandIn && contribution === 0) return true;
    if (!entry.isBooked) this.begin(entry);
    entry.isRead ||= !isStandIn;
    entry.weight = weight;
    if (weight < entry.leastWeight) entry.leastWeight = weight;
    if (weight > entry.mostWeight) entry.mostWeight = weight;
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

  private begin(entry: Entry): void {
    entry.isBooked = true;
    entry.isRead = false;
    entry.raw = entry.value = entry.contribution = 0;
    if (this.spec.cadence === "turn") clear(entry.byTurn, this.turnCount);
    this.books.booked.push(entry);
  }
}

function clear(values: number[], count: number): void {
  if (values.length > count) values.length = count;
  for (let index = 0; index < count; index++) values[index] = 0;
}

function asBit(value: unknown, { name }: SpecComponent): number {
  if (typeof value === "boolean") return value ? 1 : 0;
  throw new AuditError(
    `the component "${name}" returned ${typeof value}. It must return a number, a boolean, a list of {name, value, weight}, or undefined if its input is absent.`,
  );
}
