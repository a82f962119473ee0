import { ensured, groupedBy } from "../rollout/collections.js";
import { Comparison, type Design, evidenceOf } from "./comparison.js";
import { type Corpus, numbersBy, type ReadRollout } from "./corpus.js";

/** One way to tell rollouts apart. Its designs are independent, and their evidence adds up. */
export class Contrast {
  private readonly rollouts: number;
  private readonly designs: readonly Design[];
  private readonly comparisons: readonly Comparison[];

  constructor(rollouts: number, designs: readonly Design[]) {
    this.rollouts = rollouts;
    this.designs = designs;
    this.comparisons = designs.map((design) => new Comparison(rollouts, design));
  }

  /** Whether it compares any rollouts at all. */
  get exists(): boolean {
    return this.comparisons.some(({ size }) => size > 0);
  }

  evidenceOf(carriers: Int32Array): number {
    return evidenceOf(this.comparisons, carriers);
  }

  /** The same, but comparing marked rollouts only with marked ones, and the others with the others. */
  given(marks: Uint8Array): Contrast {
    const split = (design: Design): Design => ({
      ...design,
      unit: (at) => 2 * design.unit(at) + marks[at]!,
      stratum: (at) => 2 * design.stratum(at) + marks[at]!,
    });
    return new Contrast(this.rollouts, this.designs.map(split));
  }
}

export type Contrasts = Readonly<Record<"time" | "pay" | "dispute", Contrast>>;

export type SortOfTask = (task: number) => number;

export const NO_CONTRAST = new Contrast(0, []);

/** Numbers the distinct keys of the rollouts. */
function numbered(corpus: Corpus, keyOf: (rollout: ReadRollout) => number | string): (at: number) => number {
  const numbers = new Map<number | string, number>();
  const all = corpus.map((rollout) => ensured(numbers, keyOf(rollout), () => numbers.size));
  return (at) => all[at]!;
}

/** How far through its run each rollout stands, from 0 to 1 by rank, so that uneven steps weigh alike. */
export function timesOf(corpus: Corpus): Float64Array {
  const times = new Float64Array(corpus.length).fill(Number.NaN);
  for (const run of numbersBy(corpus, "run")) {
    const dated = run.filter((at) => !Number.isNaN(corpus[at]!.step));
    let earlier = 0;
    for (const [, ofStep] of [...groupedBy(dated, (at) => corpus[at]!.step)].sort(([a], [b]) => a - b)) {
      for (const at of ofStep) times[at] = (earlier + ofStep.length / 2) / dated.length;
      earlier += ofStep.length;
    }
  }
  return times;
}

/**
 * Late against early. A task that recurs is compared with itself. Different tasks are compared only within a family,
 * and within what `sorts` tell apart; each then counts once, however often it recurs.
 */
export function timeContrast(corpus: Corpus, times: Float64Array, sorts: readonly SortOfTask[] = []): Contrast {
  const value = (at: number): number => times[at]!;
  const task = numbered(corpus, ({ run, task }) => run * corpus.length + task);
  const likeTasks = numbered(corpus, ({ run, family, task }) => `${run} ${family} ${sorts.map((sort) => sort(task))}`);
  return new Contrast(corpus.length, [
    { value, unit: (at) => corpus[at]!.group, stratum: task },
    { value, unit: task, stratum: likeTasks },
  ]);
}

/** The new log against the old, each task with itself. */
export function logContrast(corpus: Corpus, isNew: (rollout: ReadRollout) => boolean): Contrast {
  const value = (at: number): number => Number(isNew(corpus[at]!));
  return new Contrast(corpus.length, [{ value, unit: (at) => corpus[at]!.group, stratum: (at) => corpus[at]!.task }]);
}

/** Rollouts against their siblings, by advantage. The largest tenth are cut down, so that no outlier decides. */
export function payContrast(corpus: Corpus): Contrast {
  const sizes = Float64Array.from(corpus, ({ advantage }) => Math.abs(advantage)).filter((size) => size > 0);
  const limit = sizes.sort()[Math.floor(0.9 * sizes.length)] ?? 1;
  const value = (at: number): number =>
    corpus[at]!.isGeneral ? Math.max(-1, Math.min(1, corpus[at]!.advantage / limit)) : Number.NaN;
  const design = { value, unit: Number, stratum: (at: number) => corpus[at]!.group, strataAreGroups: true };
  return new Contrast(corpus.length, [design]);
}

type Gradings = readonly [first: boolean | null, second: boolean | null];
export type GradingsOf = (rollout: ReadRollout) => Gradings;

/** Undefined unless it was graded twice. */
export function isOverturned([first, second]: Gradings): boolean | undefined {
  return first === null || second === null ? undefined : first !== second;
}

/** Rollouts whose first grading was overturned, against those of the same first outcome where it stands. */
export function disputeContrast(corpus: Corpus, gradingsOf: GradingsOf): Contrast {
  const gradings = corpus.map(gradingsOf);
  const stratum = (at: number): number => Number(gradings[at]![0]);
  const value = (at: number): number => Number(isOverturned(gradings[at]!) ?? Number.NaN);
  const unit = (at: number): number => 4 * corpus[at]!.group + 2 * stratum(at) + value(at);
  return new Contrast(corpus.length, [{ value, unit, stratum }]);
}
