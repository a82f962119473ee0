import { TOLERANCE } from "../../rollout/values.js";
import type { Run } from "../../run/run.js";
import type { Numbers } from "../../store/readers.js";
import type { Report } from "../report.js";
import { type Point, pairsLeadingInBoth } from "../teaching/concordance.js";
import { hasSameAdvantages } from "./compare-advantages.js";
import type { Preference } from "./preference.js";

/** What one spec changes against the first, on the rollouts that both score. */
export interface Change {
  readonly spec: string;
  readonly against: string;
  /** Pairs that the first spec inverts or ties and this one ranks rightly. */
  readonly pairs_fixed: number;
  readonly pairs_broken: number;
  /** Groups that are flat under the first spec and not under this one. */
  readonly signal_gained: number;
  readonly signal_lost: number;
  /** It would train as the first does: it only adds a constant to it, or scales it. */
  readonly same_advantages: boolean;
}

export interface Comparison {
  readonly schema_version: 1;
  readonly reports: Report[];
  readonly changes: Change[];
  /** Absent unless one spec is better than each of the others. */
  readonly preference?: Preference | undefined;
}

function spanOf(members: number[], rewards: Numbers): [least: number, most: number] {
  let [least, most] = [Infinity, -Infinity];
  for (const row of members) {
    least = Math.min(least, rewards.at(row));
    most = Math.max(most, rewards.at(row));
  }
  return [least, most];
}

export function changeBetween(base: Run, other: Run): Omit<Change, "spec" | "against"> {
  const change = { pairs_fixed: 0, pairs_broken: 0, signal_gained: 0, signal_lost: 0 };
  for (let group = 0; group < base.groupCount; group++) {
    const [members, successes, failures]: [number[], number[], number[]] = [[], [], []];
    for (const row of base.rowsOf(group)) {
      if (!base.isScored(row) || !other.isScored(row)) continue;
      members.push(row);
      if (base.columns.success.at(row) === true) successes.push(row);
      if (base.columns.success.at(row) === false) failures.push(row);
    }
    const hasSignal = ({ columns: { reward } }: Run): boolean => {
      const [least, most] = spanOf(members, reward);
      return most - least > TOLERANCE;
    };
    if (hasSignal(other) !== hasSignal(base)) change[hasSignal(other) ? "signal_gained" : "signal_lost"]++;
    const isSeparated = ({ columns: { reward } }: Run): boolean =>
      spanOf(successes, reward)[0] - spanOf(failures, reward)[1] > TOLERANCE;
    if (isSeparated(base) && isSeparated(other)) continue;
    const rightUnder = (a: Run, b: Run): number => {
      const pointOf = (row: number): Point => [a.columns.reward.at(row), b.columns.reward.at(row)];
      return pairsLeadingInBoth(successes.map(pointOf), failures.map(pointOf));
    };
    const both = rightUnder(base, other);
    change.pairs_fixed += rightUnder(other, other) - both;
    change.pairs_broken += rightUnder(base, base) - both;
  }
  const scoresAlike = base.rollouts.every((row) => base.isScored(row) === other.isScored(row));
  return { ...change, same_advantages: scoresAlike && hasSameAdvantages(base, (row) => other.columns.reward.at(row)) };
}
