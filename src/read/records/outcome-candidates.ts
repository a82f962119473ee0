import { ensured } from "../../rollout/collections.js";
import { leavesOf } from "../../rollout/paths.js";
import { asNumber, asTruth, compareText, isAbsent, isObject, type JsonObject } from "../../rollout/values.js";

/** A 0/1 field that could serve as `--success`. */
export interface OutcomeCandidate {
  readonly path: string;
  readonly pass_rate: number;
}

interface FieldTally {
  ones: number;
  zeros: number;
  others: number;
  readonly below: FieldTallies;
}

export type FieldTallies = Map<string, FieldTally>;

const MOST_KEYS = 200;
export const LIKELY_OUTCOME = /succe|solved|correct|pass|acc|answer|match|test/i;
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
  return ensured(tallies, key, () => ({ ones: 0, zeros: 0, others: 0, below: new Map() }));
}

export function tallyFields(tallies: FieldTallies, record: JsonObject, depth = 3): void {
  for (const key in record) {
    const value = record[key];
    if (isAbsent(value) || Array.isArray(value) || (tallies.size >= MOST_KEYS && !tallies.has(key))) continue;
    const tally = tallyOf(tallies, key);
    if (isObject(value) && value.score === undefined) {
      if (depth > 1) tallyFields(tally.below, value, depth - 1);
    } else if (tally.others === 0) {
      const truth = asTruth(value);
      if (truth !== null) tally[truth === undefined ? "others" : truth ? "ones" : "zeros"]++;
    }
  }
}

/** For the path that is read as the reward. */
export function ruleOut(tallies: FieldTallies, path: string): void {
  const [key = "", ...rest] = path.split(".");
  if (rest.length === 0) tallyOf(tallies, key).others++;
  else ruleOut(tallyOf(tallies, key).below, rest.join("."));
}

export function mergeTallies(into: FieldTallies, from: FieldTallies): void {
  for (const [key, { ones, zeros, others, below }] of from) {
    const tally = tallyOf(into, key);
    tally.ones += ones;
    tally.zeros += zeros;
    tally.others += others;
    mergeTallies(tally.below, below);
  }
}

function binaryFields(tallies: FieldTallies, prefix: string): OutcomeCandidate[] {
  return [...tallies].flatMap(([key, { ones, zeros, others, below }]) => [
    ...(others === 0 && ones > 0 && zeros > 0 ? [{ path: prefix + key, pass_rate: ones / (ones + zeros) }] : []),
    ...binaryFields(below, `${prefix}${key}.`),
  ]);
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
