import type { Block } from "../../run/block.js";
import type { NamedValues } from "../../run/named-values.js";
import type { Run } from "../../run/run.js";
import { isLoggedTotal } from "../../run/terms.js";
import { Covariance } from "./covariances.js";
import { type Feature, featuresOf } from "./features.js";

/** What one step of training pushes toward. */
export interface Selected extends Feature {
  /** With the advantage, within groups. */
  readonly correlation: number | null;
  /** The part of that which is not explained by the outcome. */
  readonly beyond_outcome: number | null;
}

/** The spec pays what the log says, unchanged, so the trainer's own advantages speak for it. */
function paysAsLogged({ spec }: Run): boolean {
  return (
    spec.weightedTerms.size === 0 &&
    spec.components.every(
      ({ reads, weight, clip, gate }) =>
        weight === 0 ||
        (reads.includes("reward") &&
          reads.includes("rewards") &&
          weight === 1 &&
          !clip.some(Number.isFinite) &&
          gate === undefined),
    )
  );
}

/** The trainer's own, in the groups that log one. */
function advantagesIn({ run, scored, groupCount, scratch }: Block): Float64Array {
  const { loggedAdvantage } = run.columns;
  if (!loggedAdvantage.exists || !paysAsLogged(run)) return scored.advantage;
  const { rows, groupOf, advantage } = scored;
  const [chosen, isLogged] = [scratch.floats(rows.length), scratch.integers(groupCount)];
  for (let at = 0; at < rows.length; at++)
    if (Number.isFinite(loggedAdvantage.at(rows[at]!))) isLogged[groupOf[at]!] = 1;
  for (let at = 0; at < rows.length; at++)
    chosen[at] = isLogged[groupOf[at]!] ? loggedAdvantage.at(rows[at]!) : advantage[at]!;
  return chosen;
}

/** By the position of each feature that was met. */
export type Covariances = (Covariance | undefined)[];

export const noCovariances = (run: Run): Covariances => Array.from(featuresOf(run).all, () => undefined);

/** Correlates every feature of the block's rollouts with their advantage. */
export function correlate(block: Block, sums: Covariances): void {
  const { fields, lists } = featuresOf(block.run);
  const advantages = advantagesIn(block);
  const values = block.scratch.floats(advantages.length);
  for (const [position, { fill }] of fields.entries()) {
    fill(block.scored.rows, values);
    sums[position] ??= new Covariance();
    sums[position].addColumn(block.scored, values, advantages);
  }
  for (const list of lists) correlateList(block, list.values, advantages, sums, list.first);
}

function correlateList(
  { scored, groupCount }: Block,
  values: NamedValues,
  advantages: Float64Array,
  sums: Covariances,
  first: number,
): void {
  const { rows, starts, isSuccess, isFailure } = scored;
  const open: Covariance[] = [];
  for (let group = 0; group < groupCount; group++) {
    for (let at = starts[group]!; at < starts[group + 1]!; at++) {
      if (!Number.isFinite(advantages[at])) continue;
      for (let item = values.start(rows[at]!), end = values.end(rows[at]!); item < end; item++) {
        const position = first + values.nameAt(item);
        sums[position] ??= new Covariance();
        if (sums[position].addOfKind(values.valueAt(item), advantages[at]!, isSuccess[at]! + 2 * isFailure[at]!))
          open.push(sums[position]);
      }
    }
    while (open.length > 0) open.pop()!.closeGroup();
  }
}

/** How every feature of the rollouts goes with their advantage. */
export class SelectionPressure {
  private readonly run: Run;
  private readonly features: (Feature & { sums: Covariance })[];

  constructor(run: Run, parts: readonly Covariances[]) {
    this.run = run;
    this.features = featuresOf(run).all.map((feature, position) => {
      const sums = new Covariance();
      for (const { [position]: own } of parts) if (own) sums.absorb(own);
      return { ...feature, sums };
    });
  }

  /** For one of the fields, such as `tokens`. */
  of(field: string): Covariance | undefined {
    return this.features.find(({ name, kind }) => name === field && (kind === "field" || kind === "outcome"))?.sums;
  }

  /** Of features that share a name, the first; but a definition stands for a logged metric. */
  result(): Selected[] {
    const totals = new Set(this.run.terms.filter(isLoggedTotal).map(({ name }) => name));
    const defined = new Set(this.run.defined.names);
    const found = new Map<string, Selected>();
    for (const { name, kind, sums } of this.features) {
      const isHidden = found.has(name) || totals.has(name) || (kind === "metric" && defined.has(name));
      if (sums.varies && !isHidden) found.set(name, { name, kind, ...sums.correlations() });
    }
    return [...found.values()];
  }
}
