/** The few items with the highest scores; of equals, the first offered. */
export class Worst {
  readonly items: number[] = [];
  readonly scores: number[] = [];
  private readonly kept: number;
  /** What a score must pass, once the list is full. */
  private bar = -Infinity;

  constructor(kept = 5) {
    this.kept = kept;
  }

  offer(item: number, score: number): void {
    if (score <= this.bar && this.items.length === this.kept) return;
    const at = this.scores.findLastIndex((kept) => kept >= score) + 1;
    this.items.splice(at, 0, item);
    this.scores.splice(at, 0, score);
    this.items.length = this.scores.length = Math.min(this.kept, this.items.length);
    this.bar = this.scores.at(-1)!;
  }
}

export function worstOf(items: ArrayLike<number>, scoreOf: (item: number) => number): number[] {
  const worst = new Worst();
  for (let at = 0; at < items.length; at++) worst.offer(items[at]!, scoreOf(items[at]!));
  return worst.items;
}
