import { type Sampled, TextSample } from "../behaviours/sample.js";
import { LazyText } from "../read/json/lazy-text.js";
import { BUILT_IN_COMPONENTS } from "../reward/components/index.js";
import type { Registry } from "../reward/registry.js";
import type { Spec } from "../reward/spec.js";
import { located } from "../rollout/errors.js";
import type { Rollout } from "../rollout/rollout.js";
import type { TableData } from "../store/data.js";
import type { Detail } from "./rollout-columns.js";
import { RolloutWriter } from "./rollout-writer.js";
import type { Scored } from "./score-columns.js";
import { ScoreWriter } from "./score-writer.js";

/** All that is kept of some rollouts, as plain data. Its tables can be read once they have been joined. */
export interface Collected {
  readonly rollouts: TableData;
  /** One for each spec. */
  readonly scores: readonly Scored[];
  readonly sample?: Sampled | undefined;
}

/** Short loops over a batch run faster than one long path for each row. */
const BATCH_ROWS = 128;

/** A chat or a decoded reply is not worth keeping for a batch. A reply that was left in the input takes no room. */
function isLarge({ record }: Rollout): boolean {
  return record.messages !== undefined || !(record.response instanceof LazyText);
}

/** Scores each rollout as it is read, and keeps a few numbers of it. */
export class Collector {
  private readonly rollouts: RolloutWriter;
  private readonly scores: ScoreWriter[];
  private readonly sample: TextSample | undefined;
  /** A plugin may look at text that it did not declare, which can be read only while its record is handed over. */
  private readonly hasPlugins: boolean;
  private batch: Rollout[] = [];

  constructor(specs: readonly Spec[], registry: Registry, detail: Detail) {
    this.hasPlugins = registry.size > BUILT_IN_COMPONENTS.length;
    this.rollouts = new RolloutWriter(detail, specs[0]!.hygiene);
    this.scores = specs.map((spec) => new ScoreWriter(spec, registry, detail));
    this.sample = detail.behaviours && new TextSample(detail.behaviours);
  }

  get rows(): number {
    return this.rollouts.rows + this.batch.length;
  }

  take(rollout: Rollout): void {
    this.sample?.offer(rollout);
    const cannotWait = rollout.text !== undefined && (this.hasPlugins || isLarge(rollout));
    if (this.batch.push(rollout) === BATCH_ROWS || cannotWait) this.flush();
  }

  /** Scores and writes what has been taken. Call it at the end of each source, and before reporting a later error. */
  flush(): void {
    const { batch, scores } = this;
    this.batch = [];
    this.rollouts.add(batch);
    let at = 0;
    try {
      for (; at < batch.length; at++) for (let spec = 0; spec < scores.length; spec++) scores[spec]!.add(batch[at]!);
    } catch (error) {
      throw located(error, { file: batch[at]!.file, line: batch[at]!.line });
    }
  }

  collected(): Collected {
    return {
      rollouts: this.rollouts.part(),
      scores: this.scores.map((writer) => writer.scored()),
      sample: this.sample?.data(),
    };
  }
}
