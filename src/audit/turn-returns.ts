import { TOLERANCE } from "../rollout/values.js";
import type { Group } from "../run/group.js";
import type { Run } from "../run/run.js";
import type { TermLister } from "./listed-terms.js";
import type { TurnRow } from "./report.js";

/** A turn's advantage is its return-to-go less the mean, at that turn, of the group's rollouts that reach it. */
export class TurnReturns {
  private readonly run: Run;
  /** By row: those means, shared by a group's rollouts. */
  private readonly means = new Map<number, number[]>();

  constructor(run: Run) {
    this.run = run;
  }

  add({ scored }: Group): this {
    if (!this.run.columns.turns.exists) return this;
    const means: number[] = [];
    const counts: number[] = [];
    for (const row of scored.list()) {
      for (const [turn, { toGo }] of this.returnsOf(row).entries()) {
        means[turn] = (means[turn] ?? 0) + toGo;
        counts[turn] = (counts[turn] ?? 0) + 1;
      }
      this.means.set(row, means);
    }
    for (const [turn, count] of counts.entries()) means[turn]! /= count;
    return this;
  }

  /** For a rollout of a group that was added; undefined unless the run kept turns. */
  of(row: number, listTerms: TermLister): TurnRow[] | undefined {
    const { columns } = this.run;
    if (!columns.turns.exists) return undefined;
    const means = this.means.get(row);
    const potentials = columns.potentials.map(row, (item, { amount }) => amount.at(item));
    return (means ? this.returnsOf(row) : []).map(({ reward, toGo }, turn) => {
      const components = listTerms(row, (item) => this.paidOn(row, item, turn));
      const lead = toGo - means![turn]!;
      return {
        reward,
        return_to_go: toGo,
        advantage: Math.abs(lead) <= TOLERANCE ? 0 : lead,
        potential: potentials[turn],
        components,
      };
    });
  }

  private paidOn(row: number, item: number, turn: number): number {
    const { payments, turns } = this.run.columns;
    const { byTurn, contribution } = payments.items;
    if (byTurn.end(item) > byTurn.start(item)) return byTurn.items.amount.at(byTurn.start(item) + turn);
    return turn === turns.at(row) - 1 ? contribution.at(item) : 0;
  }

  private returnsOf(row: number): { reward: number; toGo: number }[] {
    const { paid, columns } = this.run;
    const returns: { reward: number; toGo: number }[] = [];
    for (let turn = columns.turns.at(row) - 1, toGo = 0; turn >= 0; turn--) {
      let reward = 0;
      for (let item = paid.start(row); item < paid.end(row); item++) reward += this.paidOn(row, item, turn);
      toGo += reward;
      returns.push({ reward, toGo });
    }
    return returns.reverse();
  }
}
