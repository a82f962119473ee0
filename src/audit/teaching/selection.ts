import type { Block } from "../../run/block.js";
import { NamedValues } from "../../run/named-values.js";
import { oncePerRun, type Run } from "../../run/run.js";
import { isLoggedTotal } from "../../run/terms.js";
import type { Choices, Counts, Numbers } from "../../store/readers.js";
import { Covariance } from "./covariances.js";

/** What one step of training pushes toward. */
export interface Selected {
  readonly name: string;
  readonly kind: "outcome" | "term" | "metric" | "defined" | "field";
  /** With the advantage, within groups. */
  readonly correlation: number | null;
  /** The part of that which is not explained by the outcome. */
  readonly beyond_outcome: number | null;
}

/** Fills in a feature of some rows: NaN where the rollout lacks it. */
type Field = (rows: Int32Array, into: Float64Array) => void;

function numbers(column: Numbers): Field {
  return (rows, into) => {
    for (let at = 0; at < rows.length; at++) into[at] = column.at(rows[at]!);
  };
}

function bits(column: Choices<boolean | null | undefined>, ifSilent = Number.NaN): Field {
  return (rows, into) => {
    for (let at = 0; at < rows.length; at++) {
      const value = column.at(rows[at]!);
      into[at] = typeof value === "boolean" ? Number(value) : ifSilent;
    }
  };
}

function ofReports(run: Run, column: Counts): Field {
  return (rows, into) => {
    for (let at = 0; at < rows.length; at++) into[at] = run.hasReport(rows[at]!) ? column.at(rows[at]!) : Number.NaN;
  };
}

function fieldsOf(run: Run): { name: string; fill: Field }[] {
  const { success, tokens, chars, truncated, toolCalls, passed } = run.columns;
  // Some logs write `truncated` only where it is true.
  const saysNo = truncated.exists && run.rollouts.some((row) => truncated.at(row) === false);
  const all: [string, { exists: boolean }, Field][] = [
    ["success", success, bits(success)],
    ["tokens", tokens, numbers(tokens)],
    ["chars", chars, numbers(chars)],
    ["truncated", truncated, bits(truncated, saysNo ? Number.NaN : 0)],
    ["tool_calls", toolCalls, numbers(toolCalls)],
    ["passed_checks", passed, ofReports(run, passed)],
  ];
  return all.filter(([, { exists }]) => exists).map(([name, , fill]) => ({ name, fill }));
}

/** What each term paid or, at weight 0, its value. */
function watchedTerms({ paid, terms, columns: { payments } }: Run): NamedValues {
  if (terms.every(({ weight }) => weight !== 0)) return paid;
  const { contribution, value } = payments.items;
  const amounts = contribution.values.map((pay, item) =>
    terms[paid.nameAt(item)]!.weight === 0 ? value.at(item) : pay,
  );
  return new NamedValues(payments, amounts, paid.names);
}

/** Every feature has a position: first the fields, then each list's names from its `first` on. */
const featuresOf = oncePerRun((run) => {
  const { paid, parts, terms } = run;
  const fields = fieldsOf(run);
  const sources: [Selected["kind"], NamedValues | undefined][] = [
    ["term", terms.every(isLoggedTotal) ? undefined : watchedTerms(run)],
    parts === paid ? ["metric", run.loggedTerms] : ["term", parts],
    ["metric", run.loggedMetrics],
    ["defined", run.defined],
  ];
  const all = fields.map(
    ({ name }): Pick<Selected, "name" | "kind"> => ({ name, kind: name === "success" ? "outcome" : "field" }),
  );
  const lists = sources.flatMap(([kind, values]) => {
    const first = all.length;
    for (const name of values?.names ?? []) all.push({ name, kind });
    return values && all.length > first ? { values, first } : [];
  });
  return { fields, lists, all };
});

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

/** Correlates every feature of the block's rollouts with their advantage. */
export function correlate(block: Block, sums: Covariances): void {
  const { fields, lists } = featuresOf(block.run);
  const advantages = advantagesIn(block);
  const values = block.scratch.floats(advantages.length);
  for (const [position, { fill }] of fields.entries()) {
    fill(block.scored.rows, values);
    sums[position] ??= new Covariance();
    correlateField(block, values, advantages, sums[position]);
  }
  for (const list of lists) correlateList(block, list.values, advantages, sums, list.first);
}

function correlateField(
  { scored, groupCount }: Block,
  values: Float64Array,
  advantages: Float64Array,
  sums: Covariance,
): void {
  const { starts, isSuccess, isFailure } = scored;
  for (let group = 0; group < groupCount; group++) {
    let isOpen = false;
    for (let at = starts[group]!; at < starts[group + 1]!; at++) {
      if (!Number.isFinite(values[at]! + advantages[at]!)) continue;
      sums.addOfKind(values[at]!, advantages[at]!, isSuccess[at]! + 2 * isFailure[at]!);
      isOpen = true;
    }
    if (isOpen) sums.closeGroup();
  }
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
  private readonly features: (Pick<Selected, "name" | "kind"> & { sums: Covariance })[];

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
