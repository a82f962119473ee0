import { highestBy } from "../../rollout/collections.js";
import { TOLERANCE } from "../../rollout/values.js";
import { groupsOf } from "../../run/group.js";
import { GroupValues } from "../../run/group-values.js";
import type { Run } from "../../run/run.js";

export interface TunedComponent {
  readonly name: string;
  readonly weight: number | null;
  /** Open at both ends; null for a side without end. Null as a whole if no weight of the present sign is safe. */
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

/** A pair's margin at weight w is base + w × slope. */
interface Margin {
  readonly base: number;
  readonly slope: number;
}

/** What one `--weight` multiplies: some of the run's terms. */
interface Lever {
  readonly name: string;
  readonly weight: number | null;
  readonly terms: readonly number[];
  /** What a payment of those terms adds for each unit of the weight. */
  slopeOf(value: number, contribution: number): number;
}

/** A mixed group as one lever sees it: for each rollout, its reward at weight 0 and what each unit adds. */
interface Contest {
  readonly successes: Margin[];
  readonly failures: Margin[];
}

const FLAT_SLOPE = 1e-12;

function leversOf({ spec, terms }: Run): Lever[] {
  return spec.components.flatMap((component): Lever[] => {
    const { name, weight, clip } = component;
    const own = [...terms.keys()].filter((term) => terms[term]!.component === component);
    const isPlain = weight === 0 || own.every((term) => terms[term]!.name === name);
    // Under a clip on their sum, or beside a logged total, terms move the reward linearly only all together.
    if (!isPlain && (clip.some(Number.isFinite) || own.some((term) => terms[term]!.name === name)))
      return [{ name, weight, terms: own, slopeOf: (_value, contribution) => contribution / weight }];
    // A term's weight is multiplied by its component's.
    const factor = isPlain ? 1 : weight;
    return own.map((term) => ({
      name: terms[term]!.name,
      weight: terms[term]!.weight && terms[term]!.weight / factor,
      terms: [term],
      slopeOf: (value) => value * factor,
    }));
  });
}

/** For each lever, the weights at which every success outranks every failure of its group. */
export function tuneWeights(run: Run): TunedComponent[] {
  const { paid, columns } = run;
  const groupsWith = run.terms.map((): number[] => []);
  const mixed: { index: number; margin: number }[] = [];
  const values = new GroupValues(paid);
  for (const group of groupsOf(run)) {
    if (group.pairs === 0) continue;
    mixed.push({ index: group.index, margin: group.margin });
    const { present, length } = values.load(group);
    for (let at = 0; at < length; at++) groupsWith[present[at]!]!.push(group.index);
  }
  mixed.sort((a, b) => a.margin - b.margin);
  return (mixed.length === 0 ? [] : leversOf(run)).map((lever) => {
    const own = new Set(lever.terms);
    const lineOf = (row: number): Margin => {
      let [base, slope] = [columns.reward.at(row), 0];
      for (let item = paid.start(row); item < paid.end(row); item++) {
        if (!own.has(paid.nameAt(item))) continue;
        base -= paid.valueAt(item);
        slope += lever.slopeOf(columns.payments.items.value.at(item), paid.valueAt(item));
      }
      return { base, slope };
    };
    // The groups that the lever does not touch keep their margins, so the worst of them stands for all.
    const touched = new Set(lever.terms.flatMap((term) => groupsWith[term]!));
    const untouched = mixed.find(({ index }) => !touched.has(index));
    const contests = [...touched, ...(untouched ? [untouched.index] : [])].map((index) => {
      const rows = [...run.rowsOf(index)].filter((row) => run.isScored(row));
      const linesOf = (outcome: boolean): Margin[] =>
        rows.filter((row) => columns.success.at(row) === outcome).map(lineOf);
      return { successes: linesOf(true), failures: linesOf(false) };
    });
    return tuneLever(lever, contests);
  });
}

/** The part of a range on the weight's own side of 0. A cost that is turned into a bonus is no repair. */
export function keepingSign(weight: number | null, low: number, high: number): [low: number, high: number] {
  if (!weight) return [low, high];
  return weight > 0 ? [Math.max(low, 0), high] : [low, Math.min(high, 0)];
}

/** The middle, or far from the only end that is finite. */
function weightBetween(low: number, high: number): number {
  const far = (end: number): number => 1000 * (1 + Math.abs(end));
  if (Number.isFinite(low)) return Number.isFinite(high) ? (low + high) / 2 : low + far(low);
  return Number.isFinite(high) ? high - far(high) : 0;
}

/**
 * The smallest margin is concave and piecewise linear in the weight, so each end of the safe range is found exactly
 * by Newton's method: go to where the worst pair ties, and repeat. No pair is ever listed.
 */
function tuneLever(term: Lever, contests: readonly Contest[]): TunedComponent {
  /** The pair with the least `ofBase` × base + `ofSlope` × slope. */
  const worstPair = (ofBase: number, ofSlope: number): Margin => {
    const levelOf = ({ base, slope }: Margin): number => ofBase * base + ofSlope * slope;
    let worst = { base: 0, slope: 0 };
    let least = Infinity;
    for (const { successes, failures } of contests) {
      const success = highestBy(successes, (line) => -levelOf(line));
      const failure = highestBy(failures, levelOf);
      if (levelOf(success) - levelOf(failure) >= least) continue;
      least = levelOf(success) - levelOf(failure);
      worst = { base: success.base - failure.base, slope: success.slope - failure.slope };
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
  const { name, weight } = term;
  const [low, high] = [endOf(1), endOf(-1)];
  const [from, to] = keepingSign(weight, low, high);
  const shown = (end: number): number | null =>
    Number.isFinite(end) ? Number((Math.abs(end) < FLAT_SLOPE ? 0 : end).toPrecision(12)) : null;
  const exists = from < to && marginAt(weightBetween(from, to)) > TOLERANCE;
  return {
    name,
    weight,
    safe_range: exists ? [shown(low), shown(high)] : null,
    is_safe: exists && weight !== null && marginAt(weight) > TOLERANCE,
  };
}
