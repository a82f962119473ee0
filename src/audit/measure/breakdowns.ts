import type { Ledger } from "../../ledger/ledger.js";
import type { Scores } from "../../ledger/scores.js";
import type { Texts } from "../../ledger/texts.js";
import { contractsOf } from "../../reward/needs.js";
import { divisorOf, specUses } from "../../reward/spec.js";
import { compareText } from "../../rollout/values.js";
import type { Breakdown, FamilySummary, NodeSummary, StepSummary } from "../report.js";
import type { ComponentSummaries } from "./components.js";
import type { Measurement } from "./measure.js";
import { checkCountsByFamily, DEFAULT_QUANTILE } from "./quantiles.js";
import { metricsOf, Sum, type Tally } from "./tally.js";

export const NO_LABEL = "(none)";

function byName<Item extends Breakdown>(items: Item[]): Item[] {
  return items.sort((a, b) => compareText(a.name, b.name));
}

function breakdownOf(
  [label, tally]: [number, Tally],
  texts: Texts,
  { meter }: Measurement,
  { spec }: Scores,
): Breakdown {
  return {
    name: texts.at(label) || NO_LABEL,
    rollouts: tally.of(Sum.Scored),
    metrics: metricsOf(tally, meter.origin, spec),
  };
}

export function tasksOf({ rows }: Ledger, scores: Scores, measurement: Measurement): Breakdown[] {
  return byName([...measurement.byTask].map((entry) => breakdownOf(entry, rows.task.texts, measurement, scores)));
}

export function familiesOf(ledger: Ledger, scores: Scores, measurement: Measurement): FamilySummary[] {
  const { texts } = ledger.rows.family;
  const { divisors } = scores.spec;
  const counts = specUses(scores.spec, "divisor") ? checkCountsByFamily(ledger, scores) : undefined;
  const families = [...measurement.byFamily].map((entry): FamilySummary => {
    const breakdown = breakdownOf(entry, texts, measurement, scores);
    if (!counts) return breakdown;
    const [name, own] = [texts.at(entry[0]), counts.get(entry[0])];
    const own_quantile = own?.quantile(divisors?.quantile ?? DEFAULT_QUANTILE) ?? null;
    return {
      ...breakdown,
      divisor: divisorOf(divisors, name),
      is_fallback: !divisors?.byFamily.has(name),
      own_quantile,
    };
  });
  return byName(families);
}

export function stepsOf(
  { spec }: Scores,
  { byStep, meter }: Measurement,
  components: ComponentSummaries,
): StepSummary[] {
  return [...byStep]
    .sort(([a], [b]) => a - b)
    .map(([step, tally]) => ({
      step,
      rollouts: tally.of(Sum.Scored),
      metrics: metricsOf(tally, meter.origin, spec),
      components: components.ofStep(step),
    }));
}

export function nodeNames({ spec }: Scores): string[] {
  return [...new Set(contractsOf(spec).flatMap((contract) => contract.map(({ name }) => name)))];
}

export function nodesOf({ groups }: Ledger, scores: Scores): NodeSummary[] | undefined {
  const sumOf = (values: Float64Array): number =>
    groups.order.reduce((sum, row) => sum + (scores.isScored(row) ? values[row]! : 0), 0);
  const nodes = nodeNames(scores).flatMap((name) => {
    const rollouts = sumOf(scores.ofNode("has node", name));
    return rollouts > 0
      ? [
          {
            name,
            rollouts,
            stalled: sumOf(scores.ofNode("stalled", name)),
            withheld: sumOf(scores.ofNode("withheld", name)) / rollouts,
          },
        ]
      : [];
  });
  return nodes.length > 0 ? nodes : undefined;
}
