/** Finds repeats among the hashes of one group or task after another. A `Map` for each would cost five times as much. */
export class FirstSeen {
  private hashes = new Float64Array(0);
  private items = new Int32Array(0);
  /** A slot is in use only if it has the present `round`, so none needs clearing. */
  private rounds = new Int32Array(0);
  private round = 0;
  private mask = 0;

  /** Forgets all, and makes room for so many. */
  clear(count: number): void {
    const slots = 4 << (32 - Math.clz32(count));
    if (slots > this.items.length) {
      this.hashes = new Float64Array(slots);
      this.items = new Int32Array(slots);
      this.rounds = new Int32Array(slots);
    }
    this.mask = slots - 1;
    this.round++;
  }

  /** The first item that came with this hash, a whole number: `item` itself, if the hash is new. */
  firstWith(hash: number, item: number): number {
    const { hashes, items, rounds, round, mask } = this;
    let slot = hash & mask;
    for (; rounds[slot] === round; slot = (slot + 1) & mask) if (hashes[slot] === hash) return items[slot]!;
    rounds[slot] = round;
    hashes[slot] = hash;
    items[slot] = item;
    return item;
  }
}
