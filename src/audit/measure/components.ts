// What each term pays, and how much of the ranking it does.
import { TOLERANCE } from "../../rollout/values.js";
import type { Block } from "../../run/block.js";
import type { Run } from "../../run/run.js";
import { MOST_TERMS_LISTED } from "../listed-terms.js";
import { ratio } from "../metrics/measure.js";
import type { ComponentSummary } from "../report.js";
import { sharedNumbers, stepDimension } from "./dimension.js";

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

/**
 * While a step's groups are added, a term also has: the rollouts that have it, their leads over their groups' means,
 * and the first one's pay. READ then holds minus the number that lacked its input.
 */
const [COUNT, LEADS, FIRST, OPEN_WIDTH] = [3, 4, 5, 6];

function endOfEqual(numbers: Int32Array, from: number): number {
  let to = from + 1;
  while (to < numbers.length && numbers[to] === numbers[from]) to++;
  return to;
}

export class TermTallier {
  readonly totals: TermSums = { offsets: new Map(), sums: [] };
  private readonly run: Run;
  /** The sums of each term over the groups under way. Only the terms in `present` have any. */
  private readonly open: Float64Array;
  private readonly present: number[] = [];

  constructor(run: Run) {
    this.run = run;
    this.open = new Float64Array(OPEN_WIDTH * run.terms.length);
  }

  add(block: Block): void {
    const steps = sharedNumbers(block, stepDimension(this.run));
    for (let from = 0, to = 0; from < steps.length; from = to) {
      to = endOfEqual(steps, from);
      const variance = this.addStep(block, from, to);
      this.close(steps[from]!, block.scored.starts[to]! - block.scored.starts[from]!, variance);
    }
  }

  /** Returns the variance within these groups. Pay is measured from the first, so that a constant gives exactly 0. */
  private addStep(block: Block, from: number, to: number): number {
    const { open, present, run } = this;
    const { items } = run.columns.payments;
    const standIns = items.isStandIn.values;
    const { rows, starts, reward } = block.scored;
    const { terms, paid } = run;
    const watches = items.value.exists;
    const first = reward[starts[from]!]!;
    let variance = 0;
    for (let group = from; group < to; group++) {
      const mean = block.mean[group]!;
      const ranks = Number(block.squares[group]! > block.size[group]! * TOLERANCE * TOLERANCE);
      for (let at = starts[group]!, last = starts[group + 1]!; at < last; at++) {
        const row = rows[at]!;
        const lead = ranks * (reward[at]! - mean);
        variance += (reward[at]! - first) * lead;
        for (let item = paid.start(row), end = paid.end(row); item < end; item++) {
          const term = paid.nameAt(item);
          const own = OPEN_WIDTH * term;
          const pay = paid.valueAt(item);
          if (open[own + COUNT]!++ === 0) {
            present.push(term);
            open[own + FIRST] = pay;
          }
          if (standIns.length > 0) open[own + READ]! -= standIns[item]!;
          open[own + AMOUNT]! += watches && terms[term]!.weight === 0 ? items.value.at(item) : pay;
          open[own + COVARIANCE]! += (pay - open[own + FIRST]!) * lead;
          open[own + LEADS]! += lead;
        }
      }
    }
    return variance;
  }

  private close(step: number, scored: number, variance: number): void {
    const { open, present, run, totals } = this;
    const key = step * (run.terms.length + 1);
    const add = (term: number, ...amounts: number[]): void => {
      const offset = offsetOf(totals, key + term);
      for (let at = 0; at < WIDTH; at++) totals.sums[offset + at]! += amounts[at]!;
    };
    add(run.terms.length, scored, 0, variance);
    for (const term of present.splice(0)) {
      const own = OPEN_WIDTH * term;
      // The rollouts without the term got 0 of it, and their leads cancel those of the others.
      const ofOthers = open[own + COUNT]! < scored ? open[own + FIRST]! * open[own + LEADS]! : 0;
      add(term, open[own + COUNT]! + open[own + READ]!, open[own + AMOUNT]!, open[own + COVARIANCE]! + ofOthers);
      open.fill(0, own, own + OPEN_WIDTH);
    }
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
