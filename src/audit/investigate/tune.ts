import type { Ledger } from "../../ledger/ledger.js";
import { Fact, HAS_OUTCOME } from "../../ledger/marks.js";
import type { Scores, TermColumns } from "../../ledger/scores.js";
import { TOLERANCE } from "../../rollout/values.js";

export interface TunedComponent {
  readonly name: string;
  readonly weight: number | null;
  /** Open at both ends; null for a side without end. Null as a whole if no weight is safe. */
  readonly safe_range: [low: number | null, high: number | null] | null;
  /** Whether the present weight lies inside. */
  readonly is_safe: boolean;
}

export interface Tuning {
  readonly schema_version: 1;
  readonly spec: { readonly name: string; readonly hash: string };
  readonly pairs: number;
  readonly components: TunedComponent[];
  /** Why a safe range proves less than it seems to. */
  readonly warnings: string[];
}

/** The scored rollouts of known outcome in mixed groups. */
interface Contests {
  readonly rows: number[];
  readonly ends: number[];
  readonly pairs: number;
}

/** A pair's margin at weight w is base + w × slope. */
interface Margin {
  readonly base: number;
  readonly slope: number;
}

/** What one `--weight` multiplies. */
type Lever = Pick<TermColumns, "name" | "weight" | "value" | "contribution">;

const FLAT_SLOPE = 1e-12;

export function leversOf({ spec, terms }: Scores): Lever[] {
  return spec.components.flatMap((component): Lever[] => {
    const { name, weight, clip } = component;
    const own = terms.filter((term) => term.component === component);
    if (weight === 0 || own.every((term) => term.name === name)) return own;
    // Under a clip on their sum, or beside a logged total, terms move the reward linearly only all together.
    if (clip.some(Number.isFinite) || own.some((term) => term.name === name)) {
      const contribution = own[0]!.contribution.map((_, row) =>
        own.reduce((sum, term) => sum + term.contribution[row]!, 0),
      );
      return [{ name, weight, contribution, value: contribution.map((amount) => amount / weight) }];
    }
    // A term's weight is multiplied by its component's.
    return own.map((term) => ({
      ...term,
      weight: term.weight && term.weight / weight,
      value: weight === 1 ? term.value : term.value.map((amount) => amount * weight),
    }));
  });
}

export function contestsOf({ rows, groups }: Ledger, scores: Scores): Contests {
  const contests: Pick<Contests, "rows" | "ends"> = { rows: [], ends: [] };
  let pairs = 0;
  for (let group = 0; group < groups.count; group++) {
    const start = contests.rows.length;
    let successes = 0;
    for (let at = groups.starts[group]!; at < groups.starts[group + 1]!; at++) {
      const row = groups.order[at]!;
      if (!scores.isScored(row) || !rows.has(row, HAS_OUTCOME)) continue;
      contests.rows.push(row);
      if (rows.has(row, Fact.Success)) successes++;
    }
    const groupPairs = successes * (contests.rows.length - start - successes);
    pairs += groupPairs;
    if (groupPairs > 0) contests.ends.push(contests.rows.length);
    else contests.rows.length = start;
  }
  return { ...contests, pairs };
}

/**
 * The smallest margin is concave and piecewise linear in the weight, so each end of the safe range is found exactly
 * by Newton's method: go to where the worst pair ties, and repeat. No pair is ever listed.
 */
export function tuneTerm({ rows }: Ledger, { reward }: Scores, term: Lever, contests: Contests): TunedComponent {
  const { value, contribution } = term;
  /** The pair with the least `ofBase` × base + `ofSlope` × slope. */
  const worstPair = (ofBase: number, ofSlope: number): Margin => {
    let worst = { base: 0, slope: 0 };
    let least = Infinity;
    for (let contest = 0, at = 0; contest < contests.ends.length; contest++) {
      let [success, failure, lowest, highest] = [0, 0, Infinity, -Infinity];
      for (; at < contests.ends[contest]!; at++) {
        const row = contests.rows[at]!;
        const level = ofBase * (reward[row]! - contribution[row]!) + ofSlope * value[row]!;
        if (rows.facts[row]! & Fact.Success ? level >= lowest : level <= highest) continue;
        if (rows.facts[row]! & Fact.Success) [success, lowest] = [row, level];
        else [failure, highest] = [row, level];
      }
      if (lowest - highest >= least) continue;
      least = lowest - highest;
      worst = {
        base: reward[success]! - contribution[success]! - (reward[failure]! - contribution[failure]!),
        slope: value[success]! - value[failure]!,
      };
    }
    return worst;
  };
  const marginAt = (weight: number): number => {
    const { base, slope } = worstPair(1, weight);
    return base + weight * slope;
  };
  /** `inward` is 1 for the low end and -1 for the high. */
  const endOf = (inward: number): number => {
    let end = -inward * Infinity;
    for (let pair = worstPair(0, -inward); pair.slope * inward > FLAT_SLOPE; pair = worstPair(1, end)) {
      const tie = -pair.base / pair.slope;
      if ((tie - end) * inward <= 0) break;
      end = tie;
    }
    return end;
  };
  const [low, high] = [endOf(1), endOf(-1)];
  const outside = (end: number): number => 1000 * (1 + Math.abs(end));
  const inside = Number.isFinite(low + high)
    ? (low + high) / 2
    : Number.isFinite(low)
      ? low + outside(low)
      : Number.isFinite(high)
        ? high - outside(high)
        : 0;
  const shown = (end: number): number | null =>
    Number.isFinite(end) ? Number((Math.abs(end) < FLAT_SLOPE ? 0 : end).toPrecision(12)) : null;
  const exists = low < high && marginAt(inside) > TOLERANCE;
  const { name, weight } = term;
  return {
    name,
    weight,
    safe_range: exists ? [shown(low), shown(high)] : null,
    is_safe: exists && weight !== null && marginAt(weight) > TOLERANCE,
  };
}
