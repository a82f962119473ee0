import { compareText } from "../rollout/values.js";
import type { Labels, Lists } from "../store/readers.js";

/** Numbers under names, of which a rollout may have any few: its terms, or its metrics. */
export class NamedValues {
  readonly names: readonly string[];
  private readonly ends: Int32Array;
  private readonly numbers: Int32Array;
  private readonly values: Float64Array;
  private readonly positions: Int32Array;

  /** Without `names`, they are those that occur, in alphabetical order. */
  constructor(lists: Lists<{ name: Labels }>, values: Float64Array, names?: readonly string[]) {
    const { texts, exists, values: numbers } = lists.items.name;
    // Number 0 is the name "", which a log may use too.
    this.numbers = exists ? numbers : new Int32Array(lists.ends.at(-1) ?? 0);
    const found = Array.from({ length: texts.count }, (_, number) => texts.at(number));
    this.names = names ?? found.slice(this.numbers.includes(0) ? 0 : 1).sort(compareText);
    const positions = new Map(this.names.map((name, position) => [name, position]));
    this.positions = Int32Array.from(found, (name) => positions.get(name) ?? -1);
    this.ends = lists.ends;
    this.values = values;
  }

  /** A rollout's items go from `start` up to `end`. */
  start(row: number): number {
    return row > 0 ? this.end(row - 1) : 0;
  }

  end(row: number): number {
    return row < this.ends.length ? this.ends[row]! : 0;
  }

  /** The position of an item's name among `names`. */
  nameAt(item: number): number {
    return this.positions[this.numbers[item]!]!;
  }

  valueAt(item: number): number {
    return this.values[item]!;
  }

  /** The rollout's item of this name, or -1. */
  itemOf(row: number, name: number): number {
    for (let item = this.start(row), end = this.end(row); item < end; item++)
      if (this.nameAt(item) === name) return item;
    return -1;
  }

  /** 0 where the rollout has none. */
  valueOf(row: number, name: number): number {
    const item = this.itemOf(row, name);
    return item < 0 ? 0 : this.valueAt(item);
  }
}
