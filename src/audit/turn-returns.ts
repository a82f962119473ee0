import type { Scores } from "../ledger/scores.js";
import { TOLERANCE } from "../rollout/values.js";

/** By row of the spec's turn table. */
export class TurnReturns {
  readonly reward: Float64Array;
  readonly returnToGo: Float64Array;
  readonly advantage: Float64Array;
  /** One for each of the spec's terms. */
  readonly contributions: Float64Array[];
  private readonly scores: Scores;

  constructor(scores: Scores) {
    const { turns, terms } = scores;
    this.scores = scores;
    this.reward = new Float64Array(turns.rows);
    this.returnToGo = new Float64Array(turns.rows);
    this.advantage = new Float64Array(turns.rows);
    this.contributions = terms.map(({ name }) => turns.read(`term/${name}`, Float64Array));
  }

  /** A turn's advantage is its return-to-go less the mean, at that turn, of the group's rollouts that reach it. */
  fillGroup(members: Int32Array): void {
    const ranges = [...members].filter((row) => this.scores.isScored(row)).map((row) => this.scores.turnRange(row));
    const sums: number[] = [];
    const counts: number[] = [];
    for (const [from, to] of ranges) {
      for (let turn = to - 1, rest = 0; turn >= from; turn--) {
        this.reward[turn] = this.contributions.reduce((sum, term) => sum + term[turn]!, 0);
        rest += this.reward[turn]!;
        this.returnToGo[turn] = rest;
      }
      for (let turn = from; turn < to; turn++) {
        sums[turn - from] = (sums[turn - from] ?? 0) + this.returnToGo[turn]!;
        counts[turn - from] = (counts[turn - from] ?? 0) + 1;
      }
    }
    for (const [from, to] of ranges) {
      for (let turn = from; turn < to; turn++) {
        const lead = this.returnToGo[turn]! - sums[turn - from]! / counts[turn - from]!;
        this.advantage[turn] = Math.abs(lead) <= TOLERANCE ? 0 : lead;
      }
    }
  }
}
