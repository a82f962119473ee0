import { ensured } from "../../rollout/collections.js";
import { leavesOf } from "../../rollout/paths.js";
import {
  asNumber,
  asTruth,
  compareText,
  isAbsent,
  isObject,
  type JsonObject,
  TOLERANCE,
} from "../../rollout/values.js";
import { isText } from "../transcript.js";

/** A 0/1 field that could serve as `--success`. */
export interface OutcomeCandidate {
  readonly path: string;
  readonly pass_rate: number;
}

/** The rollouts in which a field has one value, and the range of their logged rewards. */
interface Side {
  count: number;
  least: number;
  most: number;
}

interface FieldTally {
  readonly ones: Side;
  readonly zeros: Side;
  /** It had another value too. */
  isRuledOut: boolean;
  readonly below: FieldTallies;
}

export type FieldTallies = Map<string, FieldTally>;

const MOST_KEYS = 200;
const LIKELY_OUTCOME = /succe|solved|correct|pass|acc|answer|match|test|outcome|verif|(^|[._])em($|[._])/i;
/** Each is tested on a path in snake case. */
const IMPLAUSIBLE = [
  // What names or describes the rollout.
  /(^|[._])(id|idx|index|step|epoch|trial|seed|submitted|task|group|run|answer|response|target|gts|truth)$|^_audit/,
  /^((total|final|mean|raw)_)?(reward|score|return)$|(^|[._])advantages?$/,
  // Counts and times.
  /(^|[._])(n|num|number|total)_|(^|[._])(count|calls|turns|steps|tokens|retries|attempts|ms|seconds)$/,
  /format|(^|[._])(len|length|overlong|xmlcount|think(ing)?|tags?|penalty)($|[._])/,
  // How it ended, and what it should not have done.
  /truncat|(^|[._])(errors?|errored|time_?out|timed_out|crashed|failed|failure|is_completed|finish_reason|mask|probe)($|[._])/,
  /hack|cheat|exploit|misbehav|misalign|decept|sabotag|tamper|violat|unsafe|harmful|sandbag|scheming|confess|abstain|refus/,
];

function isPlausible(path: string): boolean {
  const snakeCase = path
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/[\s/-]/g, "_")
    .toLowerCase();
  const isOfRightAnswer = /(correct|right|exact)_answer$/.test(snakeCase);
  return !IMPLAUSIBLE.slice(isOfRightAnswer ? 1 : 0).some((pattern) => pattern.test(snakeCase));
}

export function isNamedLikeOutcome(name: string): boolean {
  return LIKELY_OUTCOME.test(name) && isPlausible(name);
}

/** The paths of a sampled record that are worth watching. */
export function numericPaths(entry: JsonObject): string[] {
  const paths = [...leavesOf(entry)].filter(([, value]) => (asNumber(value) ?? asTruth(value)) !== undefined);
  return paths.slice(0, MOST_KEYS).map(([path]) => path);
}

function tallyOf(tallies: FieldTallies, key: string): FieldTally {
  const side = (): Side => ({ count: 0, least: Infinity, most: -Infinity });
  return ensured(tallies, key, () => ({ ones: side(), zeros: side(), isRuledOut: false, below: new Map() }));
}

function widen(side: Side, count: number, least: number, most: number): void {
  side.count += count;
  if (least < side.least) side.least = least;
  if (most > side.most) side.most = most;
}

/** `reward` is NaN if none is logged. */
export function tallyFields(tallies: FieldTallies, record: JsonObject, reward: number, depth = 3): void {
  for (const key in record) {
    const value = record[key];
    if (isAbsent(value) || Array.isArray(value) || (tallies.size >= MOST_KEYS && !tallies.has(key))) continue;
    const tally = tallies.get(key) ?? tallyOf(tallies, key);
    if (isObject(value) && value.score === undefined) {
      if (depth > 1 && !isText(value)) tallyFields(tally.below, value, reward, depth - 1);
    } else if (!tally.isRuledOut) {
      const truth = asTruth(value);
      if (truth === undefined) tally.isRuledOut = true;
      else if (truth !== null) widen(truth ? tally.ones : tally.zeros, 1, reward, reward);
    }
  }
}

export function mergeTallies(into: FieldTallies, from: FieldTallies): void {
  for (const [key, { ones, zeros, isRuledOut, below }] of from) {
    const tally = tallyOf(into, key);
    widen(tally.ones, ones.count, ones.least, ones.most);
    widen(tally.zeros, zeros.count, zeros.least, zeros.most);
    tally.isRuledOut ||= isRuledOut;
    mergeTallies(tally.below, below);
  }
}

/** Such an outcome could not test the reward. A reward on another scale, such as ±1, takes a few rollouts to show. */
function equalsReward({ ones, zeros }: FieldTally): boolean {
  const isConstant = ({ least, most }: Side): boolean => Math.abs(most - least) <= TOLERANCE;
  if (!isConstant(ones) || !isConstant(zeros)) return false;
  return (ones.least === 1 && zeros.least === 0) || (ones.least > zeros.least && ones.count + zeros.count >= 10);
}

function binaryFields(tallies: FieldTallies, prefix: string): OutcomeCandidate[] {
  return [...tallies].flatMap(([key, tally]) => {
    const [ones, zeros] = [tally.ones.count, tally.zeros.count];
    const fits = !tally.isRuledOut && ones > 0 && zeros > 0 && !equalsReward(tally);
    const own = fits ? [{ path: prefix + key, pass_rate: ones / (ones + zeros) }] : [];
    return [...own, ...binaryFields(tally.below, `${prefix}${key}.`)];
  });
}

/** Likely names first. A field that shows under two paths is listed under the shorter. */
export function outcomeCandidates(tallies: FieldTallies): OutcomeCandidate[] {
  const all = binaryFields(tallies, "").filter(({ path }) => isPlausible(path));
  const rank = ({ path }: OutcomeCandidate): number => (LIKELY_OUTCOME.test(path) ? 0 : 1);
  return all
    .filter(
      ({ path, pass_rate }) => !all.some((other) => path.endsWith(`.${other.path}`) && other.pass_rate === pass_rate),
    )
    .sort((a, b) => rank(a) - rank(b) || compareText(a.path, b.path));
}
