import { UNSCORED_REASONS, type UnscoredReason } from "../reward/scorer.js";
import type { Spec, SpecComponent } from "../reward/spec.js";
import { compareText } from "../rollout/values.js";
import { Mark } from "./marks.js";
import type { Origin } from "./origins.js";
import type { NodeColumn } from "./progress-writer.js";
import type { ScoreNotes } from "./score-writer.js";
import type { Table } from "./table.js";

/** A component, or one named term of it, over all rows. */
export interface TermColumns {
  readonly name: string;
  readonly component: SpecComponent;
  /** Null if the log gives different rollouts different weights. */
  readonly weight: number | null;
  readonly isRead: Uint8Array;
  readonly contribution: Float64Array;
  /** Kept at weight 0, or on request. */
  readonly value: Float64Array;
  readonly raw: Float64Array;
}

/** For a term that never had a value, only the spec says what it weighs. */
function statedWeight({ name, weight, params }: SpecComponent, term: string): number {
  const key = term.startsWith(`${name}.`) ? term.slice(name.length + 1) : term;
  const own = term === name ? undefined : Object.getOwnPropertyDescriptor(params.weights ?? {}, key)?.value;
  return weight * (own ?? 1);
}

/** What one spec made of every row. */
export class Scores {
  readonly spec: Spec;
  readonly reward: Float64Array;
  readonly marks: Uint16Array;
  /** P and N. */
  readonly passed: Float64Array;
  readonly ran: Float64Array;
  readonly terms: readonly TermColumns[];
  readonly seen: ReadonlySet<string>;
  readonly origins: ReadonlyMap<string, Origin>;
  readonly turns: Table;
  readonly table: Table;
  readonly prefix: string;

  constructor(table: Table, prefix: string, spec: Spec, notes: ScoreNotes) {
    this.table = table;
    this.prefix = prefix;
    this.spec = spec;
    this.reward = this.numbers("reward");
    this.marks = table.read(`${prefix}marks`, Uint16Array);
    this.passed = this.numbers("passed");
    this.ran = this.numbers("ran");
    this.seen = notes.seen;
    this.origins = notes.origins;
    this.turns = table.child(`${prefix}turns`);
    this.terms = spec.components.flatMap((component) => this.termsOf(component, notes));
  }

  numbers(name: string): Float64Array {
    return this.table.read(this.prefix + name, Float64Array);
  }

  ofNode(column: NodeColumn, node: string): Float64Array {
    return this.numbers(`${column}/${node}`);
  }

  isScored(row: number): boolean {
    return (this.marks[row]! & Mark.Unscored) === 0;
  }

  has(row: number, mark: Mark): boolean {
    return (this.marks[row]! & mark) !== 0;
  }

  unscoredReasonOf(row: number): UnscoredReason | undefined {
    return UNSCORED_REASONS[(this.marks[row]! & Mark.Unscored) - 1];
  }

  /** The rows of `turns` that belong to a rollout; none unless the run kept turns. */
  turnRange(row: number): [from: number, to: number] {
    const first = this.table.read(`${this.prefix}first turn`, Int32Array)[row]!;
    return [first, first + this.numbers("turn count")[row]!];
  }

  private termsOf(component: SpecComponent, { terms }: ScoreNotes): TermColumns[] {
    const wasPaid = (name: string): boolean => Number.isFinite(terms.get(name)?.leastWeight);
    const named = [...terms]
      .filter(([name, note]) => note.component === component.name && name !== component.name)
      .map(([name]) => name);
    const names = [
      ...(named.length === 0 || wasPaid(component.name) ? [component.name] : []),
      ...named.sort(compareText),
    ];
    return names.map((name) => {
      const stated = statedWeight(component, name);
      const { leastWeight, mostWeight } = wasPaid(name)
        ? terms.get(name)!
        : { leastWeight: stated, mostWeight: stated };
      // A group component is paid later, so its columns must be its own.
      const numbers = (kind: string): Float64Array =>
        component.cadence === "group"
          ? this.table.column(`${this.prefix}${kind}/${name}`, Float64Array).values
          : this.numbers(`${kind}/${name}`);
      const isRead = this.table.column(`${this.prefix}read/${name}`, Uint8Array).values;
      const weight = leastWeight === mostWeight ? leastWeight : null;
      return {
        name,
        component,
        weight,
        isRead,
        contribution: numbers("contribution"),
        value: numbers("value"),
        raw: numbers("raw"),
      };
    });
  }
}
