import type { Progress } from "../reward/progress.js";
import { TOLERANCE } from "../rollout/values.js";
import { Mark } from "./marks.js";
import type { Table } from "./table.js";
import { NumberWriter } from "./writers.js";

export type NodeColumn = "has node" | "stalled" | "withheld" | "node score" | "gated score";

/** Keeps the final state of each node of a contract. */
export class ProgressWriter {
  private readonly table: Table;
  private readonly prefix: string;
  private readonly keepsScores: boolean;
  private readonly nodes = new Map<string, Record<"has" | "stalled" | "withheld" | "score" | "gated", NumberWriter>>();

  constructor(table: Table, prefix: string, keepsScores: boolean) {
    this.table = table;
    this.prefix = prefix;
    this.keepsScores = keepsScores;
  }

  /** Returns the rollout's marks. */
  write(row: number, { potentials, nodes, isUnanchored, differsFromLog }: Progress, submitted: boolean): number {
    for (const { name, isStalled, withheld, score, gated } of nodes) {
      if (!this.nodes.has(name)) this.openNode(name);
      const writers = this.nodes.get(name)!;
      writers.has.write(row, 1);
      writers.stalled.write(row, Number(isStalled));
      writers.withheld.write(row, withheld);
      if (!this.keepsScores) continue;
      writers.score.write(row, score);
      writers.gated.write(row, gated);
    }
    const isFull = potentials.at(-1)! >= 1 - TOLERANCE;
    return (
      Mark.HasPotential |
      (!isFull ? Mark.PartialPotential : submitted ? Mark.FullPotential : 0) |
      (potentials.some((value, turn) => turn > 0 && value < potentials[turn - 1]! - TOLERANCE) ? Mark.Regressed : 0) |
      (isUnanchored ? Mark.Unanchored : 0) |
      (differsFromLog ? Mark.PotentialDiffers : 0)
    );
  }

  private openNode(name: string): void {
    const writerOf = (column: NodeColumn): NumberWriter =>
      new NumberWriter(this.table, `${this.prefix}${column}/${name}`);
    this.nodes.set(name, {
      has: writerOf("has node"),
      stalled: writerOf("stalled"),
      withheld: writerOf("withheld"),
      score: writerOf("node score"),
      gated: writerOf("gated score"),
    });
  }
}
