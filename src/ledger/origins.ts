import type { Scorer } from "../reward/scorer.js";
import type { Rollout } from "../rollout/rollout.js";
import { TOLERANCE } from "../rollout/values.js";

/** The rollouts whose outcome was read from one place. */
export interface Origin {
  /** The outcome was cut from a number. */
  isNumeric: boolean;
  /** On every one of them, the reward is that number, or the outcome itself. */
  isEchoed: boolean;
}

/** Watches for a reward that only repeats what the outcome was read from, however it is weighted. */
export class OriginWatcher {
  readonly origins = new Map<string, Origin>();
  private name = "";
  private current: Origin | undefined;

  note({ successFrom, successValue, success }: Rollout, scorer: Scorer): void {
    if (successFrom !== this.name || !this.current) {
      this.current = this.origins.get(successFrom) ?? { isNumeric: true, isEchoed: true };
      this.name = successFrom;
      this.origins.set(successFrom, this.current);
    }
    if (!this.current.isEchoed) return;
    this.current.isEchoed = echoes(scorer, successValue ?? Number(success));
    this.current.isNumeric &&= successValue !== undefined;
  }
}

function echoes({ reward, entries, groupAccounts }: Scorer, source: number): boolean {
  if (groupAccounts.some(({ pays }) => pays)) return false;
  if (Math.abs(reward - source) <= TOLERANCE) return true;
  const paying = entries.filter((entry) => entry.hasValue && entry.weight !== 0);
  return paying.length === 1 && Math.abs(paying[0]!.raw - source) <= TOLERANCE;
}
