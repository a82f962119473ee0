import { turnsOf } from "../read/transcript.js";
import type { Rollout } from "../rollout/rollout.js";
import { addTo, emptyPool, type GroupPool, joinPools, textsIn } from "./group-pool.js";
import { hashOf } from "./hash.js";
import { keptTextOf } from "./kept-text.js";
import { TextStore } from "./text-store.js";

/** How much text to keep for the search for behaviours, and which. */
export interface Sampling {
  /** In characters. */
  readonly budget: number;
  /** Draws by task alone, so that two logs give the same tasks. */
  readonly byTask?: boolean | undefined;
  /** The sorted `outcomeKey`s of an earlier grading. The rollouts that are now graded otherwise are sought out. */
  readonly gradedBefore?: Uint32Array | undefined;
}

/** What `score` and `gate` can search within a second. */
export const QUICK_SAMPLING: Sampling = { budget: 10e6 };
export const THOROUGH_SAMPLING: Sampling = { budget: 64e6 };

/** The text kept of some rollouts, as plain data. Verdicts are few, so the rollouts that have one are drawn apart. */
export interface Sampled {
  readonly general: GroupPool;
  /** Logged passes that labels reject, or rollouts whose outcome flipped. */
  readonly disputed: GroupPool;
  /** Logged passes that labels accept. */
  readonly accepted: GroupPool;
}

export function outcomeKey(id: string, success: boolean): number {
  return hashOf(id, success ? 1 : 2);
}

/** A rollout of no group or task stands alone, under the hash of its text. */
export function groupKey(run: string, step: number | undefined, name: string, textHash: number): string {
  return `${run}\n${step}\n${name || textHash}`;
}

function isAmong(sorted: Uint32Array, key: number): boolean {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle]! < key) low = middle + 1;
    else high = middle;
  }
  return sorted[low] === key;
}

/** Is offered every rollout as it is read, and decodes the text of only those that it keeps. */
export class TextSample {
  private readonly sampling: Sampling;
  private readonly pools: Sampled;
  private readonly store: TextStore;
  /** The scope is a run and a step. Rollouts mostly come a scope at a time. */
  private run: string | undefined;
  private step: number | undefined;
  private scopeHash = 0;

  constructor(sampling: Sampling) {
    const { budget } = sampling;
    this.sampling = sampling;
    this.pools = { general: emptyPool(budget), disputed: emptyPool(budget / 6), accepted: emptyPool(budget / 6) };
    this.store = new TextStore(1.2 * budget, () => Object.values(this.pools).flatMap(textsIn));
  }

  offer(rollout: Rollout): void {
    const { text, success, label } = rollout;
    // A rollout is read whole or not at all, and one must not crowd out the rest.
    if (text === undefined || text.chars > this.sampling.budget / 8) return;
    const { general, disputed, accepted } = this.pools;
    const { gradedBefore } = this.sampling;
    const rank = this.rankOf(rollout);
    this.offerTo(general, rollout, rank);
    if (gradedBefore) {
      if (success !== null && isAmong(gradedBefore, outcomeKey(rollout.id, !success)))
        this.offerTo(disputed, rollout, rank);
    } else if (success && typeof label === "boolean") this.offerTo(label ? accepted : disputed, rollout, rank);
  }

  data(): Sampled {
    return this.pools;
  }

  private rankOf({ run, step, group, task, text }: Rollout): number {
    if (this.sampling.byTask) return hashOf(task || group || String(text!.hash));
    if (run !== this.run || step !== this.step) {
      this.run = run;
      this.step = step;
      // A run may be named after its file, whose folder and ending must not change the draw.
      this.scopeHash = hashOf(`${run.slice(run.lastIndexOf("/") + 1).split(".")[0]}\n${step}`);
    }
    return hashOf(group || task || String(text!.hash), this.scopeHash);
  }

  private offerTo(pool: GroupPool, { run, step, group, task, text, record }: Rollout, rank: number): void {
    if (rank >= pool.cutoff) return;
    addTo(pool, { key: groupKey(run, step, group || task, text!.hash), rank }, text!, () =>
      this.store.put(keptTextOf(turnsOf(record))),
    );
  }
}

/** The final sample, from that of each thread. It is needed for a single thread too. */
export function joinSamples(samples: readonly (Sampled | undefined)[]): Sampled | undefined {
  const present = samples.filter((sample) => sample !== undefined);
  if (present.length === 0) return undefined;
  const joined = (name: keyof Sampled): GroupPool => joinPools(present.map((sample) => sample[name]));
  return { general: joined("general"), disputed: joined("disputed"), accepted: joined("accepted") };
}
