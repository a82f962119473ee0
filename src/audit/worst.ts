const KEPT = 5;

/** The few items with the highest scores; of equals, the first offered. */
export class Worst {
  readonly items: number[] = [];
  private readonly scores: number[] = [];
  private bar = -Infinity;

  offer(item: number, score: number): void {
    if (score <= this.bar && this.items.length === KEPT) return;
    const at = this.scores.findLastIndex((kept) => kept >= score) + 1;
    this.items.splice(at, 0, item);
    this.scores.splice(at, 0, score);
    this.items.length = this.scores.length = Math.min(KEPT, this.items.length);
    this.bar = this.scores.at(-1)!;
  }
}
