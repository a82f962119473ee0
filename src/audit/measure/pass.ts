// The pass over the groups. It is cut into stretches that any thread may take. Where they are cut depends only on the
// run, and their results are added up in order, so the report is the same for any number of threads.
import { type Block, blocksOf, endAfter } from "../../run/block.js";
import { oncePerRun, type Run } from "../../run/run.js";
import { FINDING_MEASURES } from "../findings/index.js";
import { highScoringSuccesses } from "../metrics/pay.js";
import { Shortlist, type Shortlisted } from "../tasks/shortlist.js";
import { forEachTaskIn, type Task, taskTallier } from "../tasks/task-sums.js";
import { countRanks, type RankCounts } from "../teaching/best-of-n.js";
import { type Credits, noteCredits } from "../teaching/credit.js";
import { type Covariances, correlate, noCovariances } from "../teaching/selection.js";
import { Counts, count } from "./census.js";
import { type TermSums, TermTallier } from "./components.js";
import { type Clusters, ClusterTallier } from "./intervals.js";
import { Meter } from "./meter.js";
import { dimensionFor } from "./summaries.js";
import { Tallier, type Tallies } from "./tallies.js";
import { addToSubtotals, noSubtotals, type Subtotals } from "./totals.js";

/** Each stretch repeats some work, so few are cut: one up to 37,000 rollouts, and about 20 for 16 million. */
const stretchLength = (rollouts: number): number => 192 * Math.sqrt(rollouts);

/** The groups `from` up to `to`. */
type Stretch = readonly [from: number, to: number];

/** All that a report needs of some consecutive groups, as plain data. */
export interface Measured {
  readonly totals: Subtotals;
  readonly clusters: Clusters;
  /** In the order of `breakdownKeys`. */
  readonly breakdowns: readonly Tallies[];
  /** A task of one group is judged at once, and needs no memory. The others are tallied. */
  readonly wholeTasks: Shortlisted;
  readonly tasks: Tallies;
  readonly counts: Counts;
  readonly terms: TermSums;
  readonly covariances: Covariances;
  readonly ranks: RankCounts;
  readonly credits: Credits;
}

export const reportMeter = oncePerRun((run) => new Meter(run, [...FINDING_MEASURES, highScoringSuccesses]));

/** A breakdown shows only metrics, so it spares the findings' sums. */
export const breakdownMeter = oncePerRun((run) => new Meter(run));

export function breakdownKeys({ columns: { family, step } }: Run, by: string | undefined): string[] {
  return [...new Set([family.exists && "family", step.exists && "step", by])].flatMap((key) => key || []);
}

export function stretchesOf(run: Run): Stretch[] {
  const length = stretchLength(run.rollouts.length);
  const stretches: Stretch[] = [];
  for (let from = 0; from < run.groupCount; from = stretches.at(-1)![1])
    stretches.push([from, endAfter(run, from, run.groupCount, length)]);
  return stretches;
}

/** Returns what measures one stretch after another. `visit` gets each block too, which spares it a pass of its own. */
export function stretchMeasurer(
  run: Run,
  by: string | undefined,
  visit?: (block: Block) => void,
): (stretch: Stretch) => Measured {
  const meter = reportMeter(run);
  const clusters = new ClusterTallier(meter);
  const breakdowns = breakdownKeys(run, by).map((key) => new Tallier(breakdownMeter(run).sums, dimensionFor(run, key)));
  const tasks = taskTallier(run, run.columns.task);
  const shortlist = new Shortlist(run.columns.task);
  const listTask = (task: Task): void => shortlist.add(task);
  return ([from, to]) => {
    const [totals, counts, terms] = [noSubtotals(meter), new Counts(run), new TermTallier(run)];
    const covariances = noCovariances(run);
    const ranks: RankCounts = new Map();
    const credits: Credits = { tasks: [], rates: [], credits: [] };
    for (const block of blocksOf(run, from, to)) {
      addToSubtotals(block, meter, totals);
      clusters.add(block);
      for (const breakdown of breakdowns) breakdown.addParts(block);
      if (run.tasksRecur) tasks.addParts(block);
      else forEachTaskIn(block, listTask);
      count(block, counts);
      terms.add(block);
      correlate(block, covariances);
      countRanks(block, ranks);
      noteCredits(block, credits);
      visit?.(block);
    }
    return {
      totals,
      clusters: clusters.take(),
      breakdowns: breakdowns.map((breakdown) => breakdown.take()),
      wholeTasks: shortlist.take(),
      tasks: tasks.take(),
      counts,
      terms: terms.totals,
      covariances,
      ranks,
      credits,
    };
  };
}
