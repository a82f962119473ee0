import type { Ledger } from "../../ledger/ledger.js";
import { Fact, Mark } from "../../ledger/marks.js";
import type { Scores, TermColumns } from "../../ledger/scores.js";
import { TOLERANCE } from "../../rollout/values.js";
import type { ComponentSummary } from "../report.js";
import { ratio } from "./tally.js";

/** Sums for one term, over the whole run or one step. */
class TermSums {
  scored = 0;
  read = 0;
  amount = 0;
  /** Σ c·a and Σ a², with contribution c and reward a centred on their group. */
  covariance = 0;
  variance = 0;

  addGroup({ reward, marks }: Scores, term: TermColumns, order: Int32Array, from: number, to: number): void {
    const { contribution, isRead } = term;
    let size = 0;
    let read = 0;
    let rewardSum = 0;
    let termSum = 0;
    for (let at = from; at < to; at++) {
      const row = order[at]!;
      if (marks[row]! & Mark.Unscored) continue;
      size++;
      read += isRead[row]!;
      rewardSum += reward[row]!;
      termSum += contribution[row]!;
      if (term.weight === 0) this.amount += term.value[row]!;
    }
    const rewardMean = rewardSum / size;
    const termMean = termSum / size;
    let covariance = 0;
    let variance = 0;
    for (let at = from; at < to; at++) {
      const row = order[at]!;
      if (marks[row]! & Mark.Unscored) continue;
      const lead = reward[row]! - rewardMean;
      covariance += (contribution[row]! - termMean) * lead;
      variance += lead * lead;
    }
    this.scored += size;
    this.read += read;
    this.amount += termSum;
    if (variance <= size * TOLERANCE * TOLERANCE) return;
    this.covariance += covariance;
    this.variance += variance;
  }

  add(other: TermSums): TermSums {
    for (const key of ["scored", "read", "amount", "covariance", "variance"] as const) this[key] += other[key];
    return this;
  }

  summary({ name, component, weight }: TermColumns): ComponentSummary {
    const mean = ratio(this.amount, weight === 0 ? this.read : this.scored);
    return {
      name,
      cadence: component.cadence,
      weight,
      mean,
      missing: this.scored - this.read,
      variance_share: ratio(this.covariance, this.variance),
    };
  }
}

export interface ComponentSummaries {
  readonly overall: ComponentSummary[];
  ofStep(step: number): ComponentSummary[];
}

function sumsByStep({ rows, groups }: Ledger, scores: Scores, term: TermColumns): Map<number, TermSums> {
  const { order, starts } = groups;
  const byStep = new Map<number, TermSums>();
  let step = Number.NaN;
  let sums = new TermSums();
  for (let group = 0; group < groups.count; group++) {
    const first = order[starts[group]!]!;
    const groupStep = rows.facts[first]! & Fact.HasStep ? rows.step[first]! : Infinity;
    if (groupStep !== step) {
      step = groupStep;
      sums = byStep.get(step) ?? new TermSums();
      byStep.set(step, sums);
    }
    sums.addGroup(scores, term, order, starts[group]!, starts[group + 1]!);
  }
  return byStep;
}

export function summariseComponents(ledger: Ledger, scores: Scores): ComponentSummaries {
  const terms = scores.terms.map((term) => ({ term, byStep: sumsByStep(ledger, scores, term) }));
  return {
    overall: terms.map(({ term, byStep }) =>
      [...byStep.values()].reduce((all, sums) => all.add(sums), new TermSums()).summary(term),
    ),
    ofStep: (step) => terms.map(({ term, byStep }) => byStep.get(step)!.summary(term)),
  };
}
