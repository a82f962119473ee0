import { groupedBy, highestBy, meanOf, sumOf } from "../rollout/collections.js";
import type { SharePoint } from "./behaviour.js";
import { type Corpus, numbersBy } from "./corpus.js";

const MOST_POINTS = 30;
const MOST_BINS = 40;

/** The rollouts of one or more steps. */
interface Stretch extends SharePoint {
  readonly rollouts: readonly number[];
}

/** How a phrase's share moves over one run. */
export interface Course {
  readonly steps: readonly Stretch[];
  readonly points: readonly Stretch[];
  /** The first and the last quarter of the run, in whole steps. */
  readonly early: Stretch;
  readonly late: Stretch;
}

function joined(stretches: readonly Stretch[]): Stretch {
  const rollouts: number[] = [];
  for (const stretch of stretches) for (const rollout of stretch.rollouts) rollouts.push(rollout);
  const share = sumOf(stretches, ({ share, rollouts }) => Math.round(share * rollouts.length)) / rollouts.length;
  return { step: stretches[0]!.step, last_step: stretches.at(-1)!.last_step, share, rollouts };
}

function binned(steps: readonly Stretch[], most: number): Stretch[] {
  const bins = groupedBy(steps.keys(), (at) => Math.floor((at * most) / steps.length));
  return [...bins.values()].map((bin) => joined(bin.map((at) => steps[at]!)));
}

function courseOfRun(corpus: Corpus, run: readonly number[], marks: Uint8Array): Course[] {
  const byStep = groupedBy(run, (at) => (Number.isNaN(corpus[at]!.step) ? undefined : corpus[at]!.step));
  if (byStep.size < 2) return [];
  const steps = [...byStep]
    .sort(([a], [b]) => a - b)
    .map(([step, rollouts]) => ({ step, last_step: step, rollouts, share: meanOf(rollouts, (at) => marks[at]!) }));
  const quarter = Math.ceil(steps.length / 4);
  const [early, late] = [joined(steps.slice(0, quarter)), joined(steps.slice(-quarter))];
  return [{ steps, points: binned(steps, MOST_POINTS), early, late }];
}

/** In the run where the phrase moves most surely in this direction: 1, -1, or 0 for either. Undefined without steps. */
export function courseOf(corpus: Corpus, marks: Uint8Array, direction: number): Course | undefined {
  const courses = numbersBy(corpus, "run").flatMap((run) => courseOfRun(corpus, run, marks));
  const change = ({ early, late }: Course): number => (late.share - early.share) * Math.sqrt(late.rollouts.length);
  if (courses.length === 0) return undefined;
  return highestBy(courses, (course) => (direction === 0 ? Math.abs(change(course)) : direction * change(course)));
}

/** The log-likelihood of a share that is level before the bin `start`, ramps up to `end`, and is level from there. */
function fitOfRamp(bins: readonly Stretch[], shares: readonly number[], start: number, end: number): number {
  const level = (from: number, to: number): number => {
    let [carriers, rollouts] = [0, 0];
    for (let at = from; at < to; at++) {
      carriers += shares[at]! * bins[at]!.rollouts.length;
      rollouts += bins[at]!.rollouts.length;
    }
    return (carriers + 0.01) / (rollouts + 0.02);
  };
  const [before, after] = [level(0, start), level(end, bins.length)];
  if (after <= before) return -Infinity;
  let fit = 0;
  for (let at = 0; at < bins.length; at++) {
    const expected = before + (after - before) * Math.max(0, Math.min(1, (at - start + 1) / (end - start + 1)));
    fit += bins[at]!.rollouts.length * (shares[at]! * Math.log(expected) + (1 - shares[at]!) * Math.log(1 - expected));
  }
  return fit;
}

/** The first step of the ramp that fits best at which the share has left its earlier level. */
export function onsetOf({ steps }: Course, direction: number): number {
  const rising = (share: number): number => (direction > 0 ? share : 1 - share);
  const bins = binned(steps, MOST_BINS);
  const shares = bins.map(({ share }) => rising(share));
  let best = { start: 1, fit: -Infinity };
  for (let start = 1; start < bins.length; start++) {
    for (let end = start; end < bins.length; end++) {
      const fit = fitOfRamp(bins, shares, start, end);
      if (fit > best.fit) best = { start, fit };
    }
  }
  const from = bins[best.start]!.step;
  const before = rising(joined(bins.slice(0, best.start)).share);
  return steps.find(({ step, share }) => step >= from && rising(share) > before)?.step ?? from;
}
