import { contractsOf } from "../../reward/needs.js";
import { divisorOf, specUses } from "../../reward/spec.js";
import { shownRunNames } from "../../rollout/runs.js";
import { asNumber, compareText } from "../../rollout/values.js";
import type { Run } from "../../run/run.js";
import { type Labels, Numbers } from "../../store/readers.js";
import type { FamilySummary, NamedSlice, NodeSummary, StepSummary } from "../report.js";
import type { Slice } from "./breakdown.js";
import type { ComponentSummaries } from "./components.js";
import { type Dimension, labelDimension, stepDimension } from "./dimension.js";
import { checkCountsByFamily, DEFAULT_QUANTILE } from "./quantiles.js";

export const NO_LABEL = "(none)";

const OWN_COLUMNS = ["run", "task", "family", "step"] as const;

/** Every run keeps these. To break one down by any other path, read it with that path as its `field`. */
export function hasOwnColumn(by: string): by is (typeof OWN_COLUMNS)[number] {
  return OWN_COLUMNS.some((name) => name === by);
}

function columnFor({ columns }: Run, by: string): Labels | Numbers {
  return columns[hasOwnColumn(by) ? by : "field"];
}

export function dimensionFor(run: Run, by: string): Dimension {
  return by === "step" ? stepDimension(run) : labelDimension(run, columnFor(run, by) as Labels);
}

/** Numbers come first and in their order, then other names, and last the rollouts that have no value. */
export function namedBy(run: Run, by: string, slices: readonly Slice[]): NamedSlice[] {
  const column = columnFor(run, by);
  const logged = slices.map(({ row }) => String((column instanceof Numbers ? column.get(row) : column.at(row)) ?? ""));
  const names = by === "run" ? shownRunNames(logged) : logged;
  const ranks = Float64Array.from(names, rankOf);
  return [...names.keys()]
    .sort((a, b) => ranks[a]! - ranks[b]! || compareText(names[a]!, names[b]!))
    .map((at) => ({ name: names[at] || NO_LABEL, ...slices[at]!.figures }));
}

function rankOf(name: string): number {
  if (name === "") return Infinity;
  const number = asNumber(name);
  return Number.isFinite(number) ? number! : Number.MAX_VALUE;
}

export function familiesOf(run: Run, slices: readonly Slice[]): FamilySummary[] {
  const families = namedBy(run, "family", slices);
  if (!specUses(run.spec, "divisor")) return families;
  const { divisors } = run.spec;
  const counts = checkCountsByFamily(run);
  return families.map((family) => {
    const name = family.name === NO_LABEL ? "" : family.name;
    return {
      ...family,
      divisor: divisorOf(divisors, name),
      is_fallback: !divisors?.byFamily.has(name),
      own_quantile: counts.get(name)?.quantile(divisors?.quantile ?? DEFAULT_QUANTILE) ?? null,
    };
  });
}

export function stepsOf({ columns }: Run, slices: readonly Slice[], components: ComponentSummaries): StepSummary[] {
  return slices
    .filter(({ row }) => columns.step.has(row))
    .map(({ row, figures }) => ({
      step: columns.step.at(row),
      ...figures,
      components: components.ofStepAt(row),
    }))
    .sort((a, b) => a.step - b.step);
}

/** Prerequisites first. */
function nodeNames({ spec }: Run): string[] {
  return [...new Set(contractsOf(spec).flatMap((contract) => contract.map(({ name }) => name)))];
}

export function nodesOf(run: Run): NodeSummary[] | undefined {
  const { nodes } = run.columns;
  if (!nodes.exists) return undefined;
  const sums = new Map(nodeNames(run).map((name) => [name, { name, rollouts: 0, stalled: 0, withheld: 0 }]));
  for (const row of run.rollouts) {
    for (let item = nodes.start(row); item < nodes.end(row) && run.isScored(row); item++) {
      const own = sums.get(nodes.items.name.at(item))!;
      own.rollouts++;
      own.stalled += Number(nodes.items.isStalled.at(item));
      own.withheld += nodes.items.withheld.at(item);
    }
  }
  const met = [...sums.values()].filter(({ rollouts }) => rollouts > 0);
  return met.length > 0 ? met.map((node) => ({ ...node, withheld: node.withheld / node.rollouts })) : undefined;
}
