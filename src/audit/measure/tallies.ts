import type { Block, Sum } from "../../run/block.js";
import { type Dimension, sharedNumbers, splitBy } from "./dimension.js";

/** The totals of some sums for each key that was met. It is plain data. Slot 0 takes the groups that are left out. */
export interface Tallies {
  slots: number;
  /** By slot: its key, and the first row that had it. */
  keys: Int32Array;
  rows: Int32Array;
  /** For each sum, its total by slot. */
  totals: Float64Array[];
}

function withLength<Values extends Int32Array | Float64Array>(values: Values, length: number): Values {
  const longer = new (values.constructor as new (length: number) => Values)(length);
  longer.set(values);
  return longer;
}

function addInto(totals: Float64Array, slots: Int32Array, values: Float64Array, keepsLeast = false): void {
  if (!keepsLeast) for (let at = 0; at < slots.length; at++) totals[slots[at]!]! += values[at]!;
  else
    for (let at = 0; at < slots.length; at++) if (values[at]! < totals[slots[at]!]!) totals[slots[at]!] = values[at]!;
}

/** Adds up sums by a key of each group. */
export class Tallier {
  private readonly sums: readonly Sum[];
  private readonly dimension: Dimension;
  /** By key. An entry counts only if its slot has that key, so none needs clearing. */
  private readonly slotOf: Int32Array;
  private tallies: Tallies;

  constructor(sums: readonly Sum[], dimension: Dimension) {
    this.sums = sums;
    this.dimension = dimension;
    this.slotOf = new Int32Array(dimension.count);
    this.tallies = this.empty();
  }

  /** Hands over what was added, and starts afresh. */
  take(): Tallies {
    const { tallies } = this;
    this.tallies = this.empty();
    return tallies;
  }

  /** A group whose rollouts differ in the dimension counts as one group for each of their values. */
  addParts(block: Block): void {
    const keys = sharedNumbers(block, this.dimension);
    if (!keys.includes(-1)) this.add(block, keys);
    else this.addParts(splitBy(block, this.dimension, keys));
  }

  /** A group of key -1 is left out. */
  add(block: Block, keys: Int32Array): void {
    const { tallies } = this;
    const firstNew = tallies.slots;
    const slots = this.slotsOf(block, keys);
    if (tallies.totals[0]!.length < tallies.keys.length)
      tallies.totals = Array.from(tallies.totals, (totals) => withLength(totals, tallies.keys.length));
    this.sums.forEach((sum, position) => {
      if (sum.keepsLeast) tallies.totals[position]!.fill(Infinity, firstNew, tallies.slots);
      addInto(tallies.totals[position]!, slots, block.of(sum), sum.keepsLeast);
    });
  }

  private slotsOf(block: Block, keys: Int32Array): Int32Array {
    const { tallies, slotOf } = this;
    const slots = block.scratch.integers(keys.length);
    for (let group = 0; group < keys.length; group++) {
      const key = keys[group]!;
      if (key < 0) continue;
      const slot = slotOf[key]!;
      slots[group] =
        slot > 0 && slot < tallies.slots && tallies.keys[slot] === key ? slot : this.open(key, block.firstRow(group));
    }
    return slots;
  }

  private empty(): Tallies {
    return {
      slots: 1,
      keys: new Int32Array(1),
      rows: new Int32Array(1),
      totals: Array.from(this.sums, () => new Float64Array(1)),
    };
  }

  private open(key: number, row: number): number {
    const { tallies } = this;
    const slot = tallies.slots++;
    if (slot === tallies.keys.length) {
      tallies.keys = withLength(tallies.keys, 4 * slot);
      tallies.rows = withLength(tallies.rows, 4 * slot);
    }
    tallies.keys[slot] = key;
    tallies.rows[slot] = row;
    this.slotOf[key] = slot;
    return slot;
  }
}

function addSlot(
  into: Float64Array[],
  target: number,
  totals: Float64Array[],
  slot: number,
  keepsLeast: boolean[],
): void {
  for (let position = 0; position < totals.length; position++) {
    const earlier = into[position]![target]!;
    const own = totals[position]![slot]!;
    into[position]![target] = keepsLeast[position] ? Math.min(earlier, own) : earlier + own;
  }
}

/**
 * Visits each key once, with its totals over all the parts. It uses the parts up: later totals are added to the first
 * part that has the key, in their order, so that millions of keys need no copy.
 */
export function forEachKey(
  parts: readonly Tallies[],
  sums: readonly Sum[],
  keyCount: number,
  visit: (tallies: Tallies, slot: number) => void,
): void {
  const [partOf, slotOf] = [new Uint8Array(keyCount), new Int32Array(keyCount)];
  const keepsLeast = sums.map((sum) => sum.keepsLeast === true);
  for (const [part, { slots, keys, totals }] of parts.entries()) {
    for (let slot = 1; slot < slots; slot++) {
      const key = keys[slot]!;
      if (slotOf[key] === 0) {
        partOf[key] = part;
        slotOf[key] = slot;
        continue;
      }
      addSlot(parts[partOf[key]!]!.totals, slotOf[key]!, totals, slot, keepsLeast);
    }
  }
  for (const [part, tallies] of parts.entries())
    for (let slot = 1; slot < tallies.slots; slot++) if (partOf[tallies.keys[slot]!] === part) visit(tallies, slot);
}
