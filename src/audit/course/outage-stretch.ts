// Each function here reads a term's share of rollouts that are out: at its floor, or with no value.
import { TOLERANCE } from "../../rollout/values.js";
import { CERTAIN, findChange, lasts } from "./scan.js";
import { type Series, type Window, zScore } from "./series.js";

export interface OutageSpan {
  readonly before: Window;
  readonly after: Window;
  /** The steps over which the share rose. */
  readonly ramp: Window;
  /** The share at its height. */
  readonly peak: number;
}

/** A fifth of the rollouts stands out from none; it takes nearly all to stand out from a quarter. */
const standsOut = (usual: Window, stretch: Window): boolean => stretch.mean >= 0.2 + 3 * usual.mean;

/** A stretch in which a share that was low stands out. A share that starts high and falls is a term being learnt. */
export function raisedStretch(share: Series): OutageSpan | undefined {
  const change = findChange(share, { direction: 1, matters: standsOut, leading: 1 });
  if (!change) return undefined;
  const before = share.window(change.start >>> 1, change.start);
  if (!standsOut(before, change.after)) return undefined;
  const ending = findChange(share, { direction: -1, from: change.start, matters: (high, low) => standsOut(low, high) });
  const after = share.window(change.start, ending ? Math.max(ending.end, change.after.to) : share.length);
  return { before, after, ramp: share.window(change.start, change.end), peak: change.after.mean };
}

/** Whether the term worked as usual right up to the edge of a dead stretch. Hard tasks and a failing policy taper off. */
const isSharpEdge = (edge: Window, usual: Window): boolean => 1 - edge.mean > (1 - usual.mean) / 3;

/** The first stretch in which every single rollout is out, beyond chance, however often that happens to one elsewhere. */
export function deadStretch(share: Series): OutageSpan | undefined {
  const isDead = (position: number): boolean => share.window(position, position + 1).mean >= 1 - TOLERANCE;
  for (let from = 1; from < share.length; from++) {
    if (!isDead(from) || isDead(from - 1)) continue;
    let to = from + 1;
    while (to < share.length && isDead(to)) to++;
    const [before, after] = [share.window(from >>> 1, from), share.window(from, to)];
    const edges = [share.window(from - 2, from), share.window(to, to + 2)].filter(({ groups }) => groups > 0);
    // One step can be one batch of hard tasks.
    if (!lasts(after, 2, share) || !edges.every((edge) => isSharpEdge(edge, before))) continue;
    // The dead steps have no noise of their own, so they are given that of the steps around them.
    const usual = [share.window(0, from), share.window(to, share.length)].filter(({ groups }) => groups > 0);
    const errorOf = ({ error, groups }: Window): number => error * Math.sqrt(groups / after.groups);
    const sides = usual.map((side) => zScore(side, { ...after, error: errorOf(side) }));
    if (Math.max(...sides) > CERTAIN && Math.min(...sides) > CERTAIN / 2)
      return { before, after, ramp: share.window(from, from), peak: 1 };
  }
  return undefined;
}
