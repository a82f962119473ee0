// What each term pays, and how much of the ranking it does.
import { TOLERANCE } from "../../rollout/values.js";
import type { Block } from "../../run/block.js";
import type { Run } from "../../run/run.js";
import { MOST_TERMS_LISTED } from "../listed-terms.js";
import { ratio } from "../metrics/measure.js";
import type { ComponentSummary } from "../report.js";
import { stepDimension } from "./dimension.js";

/** What is summed of a term at a step: the rollouts that it read, their amount, and its covariance with the reward. */
const [READ, AMOUNT, COVARIANCE, WIDTH] = [0, 1, 2, 3];

/** Only for the steps and terms that occur together. The reward itself counts as one more term, the last. */
export interface TermSums {
  /** From step × (terms + 1) + term to where its sums start. */
  readonly offsets: Map<number, number>;
  readonly sums: number[];
}

function offsetOf({ offsets, sums }: TermSums, key: number): number {
  const known = offsets.get(key);
  if (known !== undefined) return known;
  offsets.set(key, sums.length);
  return sums.push(0, 0, 0) - WIDTH;
}

export class TermTallier {
  readonly totals: TermSums = { offsets: new Map(), sums: [] };
  private readonly run: Run;
  private readonly isWatched: Uint8Array;
  /** By term: where its sums start at the step that last had it, and 1 + that step. */
  private readonly offsets: Int32Array;
  private readonly steps: Int32Array;
  /** By term, in the group under way: the rollouts that have it, their lead over the mean, and the first's pay. */
  private readonly counts: Int32Array;
  private readonly leads: Float64Array;
  private readonly firsts: Float64Array;
  private readonly covariances: Float64Array;
  private readonly present: Int32Array;

  constructor(run: Run) {
    const count = run.terms.length + 1;
    this.run = run;
    this.isWatched = Uint8Array.from(run.terms, ({ weight }) => Number(weight === 0));
    this.offsets = new Int32Array(count);
    this.steps = new Int32Array(count);
    this.counts = new Int32Array(count);
    this.leads = new Float64Array(count);
    this.firsts = new Float64Array(count);
    this.covariances = new Float64Array(count);
    this.present = new Int32Array(count);
  }

  add(block: Block): void {
    const { paid, columns, terms } = this.run;
    const { isStandIn, value } = columns.payments.items;
    const { rows, starts, reward } = block.scored;
    const { isWatched, offsets, counts, leads, firsts, covariances, present } = this;
    const { sums } = this.totals;
    const { numbers } = stepDimension(this.run);
    for (let group = 0; group < block.groupCount; group++) {
      const step = numbers.numberAt(block.firstRow(group));
      const from = starts[group]!;
      const size = block.size[group]!;
      const mean = block.mean[group]!;
      const ranks = Number(block.squares[group]! > size * TOLERANCE * TOLERANCE);
      let met = 0;
      let variance = 0;
      // Amounts are taken from the group's first, so that a constant gives exactly 0.
      for (let at = from; at < from + size; at++) {
        const lead = ranks * (reward[at]! - mean);
        variance += (reward[at]! - reward[from]!) * lead;
        for (let item = paid.start(rows[at]!), end = paid.end(rows[at]!); item < end; item++) {
          const term = paid.nameAt(item);
          const pay = paid.valueAt(item);
          if (counts[term]!++ === 0) {
            present[met++] = term;
            firsts[term] = pay;
            this.open(step, term);
          }
          sums[offsets[term]! + READ]! += Number(!isStandIn.at(item));
          sums[offsets[term]! + AMOUNT]! += isWatched[term] ? value.at(item) : pay;
          covariances[term]! += (pay - firsts[term]!) * lead;
          leads[term]! += lead;
        }
      }
      while (met > 0) {
        const term = present[--met]!;
        // The rollouts without the term got 0 of it, and their leads cancel those of the others.
        sums[offsets[term]! + COVARIANCE]! +=
          covariances[term]! + (counts[term]! < size ? firsts[term]! * leads[term]! : 0);
        counts[term] = leads[term] = covariances[term] = 0;
      }
      this.open(step, terms.length);
      sums[offsets[terms.length]! + READ]! += size;
      sums[offsets[terms.length]! + COVARIANCE]! += variance;
    }
  }

  private open(step: number, term: number): void {
    if (this.steps[term] === step + 1) return;
    this.steps[term] = step + 1;
    this.offsets[term] = offsetOf(this.totals, step * this.steps.length + term);
  }
}

export class ComponentSummaries {
  private readonly run: Run;
  /** The whole run counts as one more step, the last. */
  private readonly totals: TermSums = { offsets: new Map(), sums: [] };
  private readonly wholeRun: number;
  private readonly termsAt = new Map<number, number[]>();

  constructor(run: Run, parts: readonly TermSums[]) {
    const { totals, termsAt } = this;
    const width = run.terms.length + 1;
    this.run = run;
    this.wholeRun = stepDimension(run).count;
    for (const { offsets, sums } of parts) {
      for (const [key, offset] of offsets) {
        const [step, term] = [Math.floor(key / width), key % width];
        if (run.terms.length > MOST_TERMS_LISTED && term < run.terms.length && !totals.offsets.has(key))
          (termsAt.get(step) ?? termsAt.set(step, []).get(step)!).push(term);
        for (const into of [offsetOf(totals, key), offsetOf(totals, this.wholeRun * width + term)])
          for (let at = 0; at < WIDTH; at++) totals.sums[into + at]! += sums[offset + at]!;
      }
    }
  }

  /** For the step of this row. */
  ofStepAt(row: number): ComponentSummary[] {
    const { terms } = this.run;
    const step = stepDimension(this.run).numbers.numberAt(row);
    const listed =
      terms.length > MOST_TERMS_LISTED ? (this.termsAt.get(step) ?? []).sort((a, b) => a - b) : [...terms.keys()];
    return listed.map((term) => this.summaryOf(step, term));
  }

  overall(): ComponentSummary[] {
    return this.run.terms.map((_, term) => this.summaryOf(this.wholeRun, term));
  }

  private summaryOf(step: number, term: number): ComponentSummary {
    const { terms } = this.run;
    const { name, component, weight } = terms[term]!;
    const { sums } = this.totals;
    const own = offsetOf(this.totals, step * (terms.length + 1) + term);
    const all = offsetOf(this.totals, step * (terms.length + 1) + terms.length);
    const [read, scored] = [sums[own + READ]!, sums[all + READ]!];
    return {
      name,
      cadence: component.cadence,
      weight,
      mean: ratio(sums[own + AMOUNT]!, weight === 0 ? read : scored),
      missing: scored - read,
      variance_share: ratio(sums[own + COVARIANCE]!, sums[all + COVARIANCE]!),
    };
  }
}
