// 95% intervals clustered by task: rollouts of one task are not independent, even across steps.
import type { Block, Sum } from "../../run/block.js";
import type { Run } from "../../run/run.js";
import { type Intervals, METRICS } from "../metrics/index.js";
import { ClusteredRatio } from "./clustered-ratio.js";
import { type Dimension, labelDimension, sharedNumbers } from "./dimension.js";
import type { Meter } from "./meter.js";
import { forEachKey, Tallier, type Tallies } from "./tallies.js";

/** Of some groups. It is plain data. */
export interface Clusters {
  /** For each ratio, the clusters that are whole: those of one group, which need no memory of their own. */
  readonly whole: readonly ClusteredRatio[];
  readonly open: Tallies;
}

function ratiosOf({ reported }: Meter): (readonly [Sum, Sum])[] {
  return [...new Set(reported.flatMap((name) => METRICS[name].interval?.ratios ?? []))];
}

/** A cluster is a task, else a group's name. */
function clusterDimension(run: Run): Dimension {
  const { task, group } = run.columns;
  return { ...labelDimension(run, task), count: task.texts.count + group.texts.count };
}

/** For each group its cluster, or -1 if no other group can be in that. */
function clustersIn(block: Block): Int32Array {
  const { task, group: name } = block.run.columns;
  if (!block.run.tasksRecur) return block.scratch.integers(block.groupCount).fill(-1);
  const clusters = sharedNumbers(block, clusterDimension(block.run));
  for (let group = 0; group < clusters.length; group++) {
    if (clusters[group]! > 0) continue;
    const named = name.numberAt(block.firstRow(group));
    clusters[group] = named === 0 ? -1 : task.texts.count + named;
  }
  return clusters;
}

function addWhole(ratio: ClusteredRatio, clusters: Int32Array, parts: Float64Array, wholes: Float64Array): void {
  for (let group = 0; group < clusters.length; group++)
    if (clusters[group]! < 0) ratio.add(parts[group]!, wholes[group]!);
}

export class ClusterTallier {
  private readonly ratios: (readonly [Sum, Sum])[];
  private readonly tallier: Tallier;
  private whole: ClusteredRatio[];

  constructor(meter: Meter) {
    this.ratios = ratiosOf(meter);
    this.tallier = new Tallier(this.ratios.flat(), clusterDimension(meter.run));
    this.whole = this.ratios.map(() => new ClusteredRatio());
  }

  add(block: Block): void {
    const clusters = clustersIn(block);
    if (block.run.tasksRecur) this.tallier.add(block, clusters);
    for (const [at, [part, whole]] of this.ratios.entries())
      addWhole(this.whole[at]!, clusters, block.of(part), block.of(whole));
  }

  /** Hands over what was added, and starts afresh. */
  take(): Clusters {
    const { whole } = this;
    this.whole = this.ratios.map(() => new ClusteredRatio());
    return { whole, open: this.tallier.take() };
  }
}

export function intervalsOf(meter: Meter, parts: readonly Clusters[]): Intervals {
  const ratios = ratiosOf(meter);
  const summed = ratios.map(() => new ClusteredRatio());
  for (const { whole } of parts) for (const [at, own] of whole.entries()) summed[at]!.absorb(own);
  forEachKey(
    parts.map(({ open }) => open),
    ratios.flat(),
    clusterDimension(meter.run).count,
    ({ totals }, slot) => {
      for (let at = 0; at < summed.length; at++) summed[at]!.add(totals[2 * at]![slot]!, totals[2 * at + 1]![slot]!);
    },
  );
  const entries = meter.reported.map((name) => {
    const rule = METRICS[name].interval;
    return [name, rule?.of(rule.ratios.map((ratio) => summed[ratios.indexOf(ratio)]!))];
  });
  return Object.fromEntries(entries.filter(([, interval]) => interval));
}
