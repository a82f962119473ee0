import type { Registry } from "../reward/registry.js";
import type { Spec } from "../reward/spec.js";
import type { Rollout } from "../rollout/rollout.js";
import type { TableData } from "../store/data.js";
import type { Detail } from "./rollout-columns.js";
import { RolloutWriter } from "./rollout-columns.js";
import { type Scored, ScoreWriter } from "./score-columns.js";

export type { Scored };

/** All that is kept of some rollouts, as plain data. */
export interface Collected {
  readonly rollouts: TableData;
  /** One for each spec. */
  readonly scores: readonly Scored[];
}

/** Scores each rollout as it is read, and keeps a few numbers of it. */
export class Collector {
  private readonly rollouts: RolloutWriter;
  private readonly scores: ScoreWriter[];

  constructor(specs: readonly Spec[], registry: Registry, detail: Detail) {
    this.rollouts = new RolloutWriter(detail, specs[0]!.hygiene);
    this.scores = specs.map((spec) => new ScoreWriter(spec, registry, detail));
  }

  get rows(): number {
    return this.rollouts.rows;
  }

  take(rollout: Rollout): void {
    const { scores } = this;
    this.rollouts.add(rollout);
    for (let spec = 0; spec < scores.length; spec++) scores[spec]!.add(rollout);
  }

  collected(): Collected {
    return { rollouts: this.rollouts.data(), scores: this.scores.map((writer) => writer.scored()) };
  }
}
