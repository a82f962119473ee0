import { leavesOf } from "../../rollout/paths.js";
import { asNumber, asTruth, compareText, isAbsent, isObject, type JsonObject } from "../../rollout/values.js";

/** A 0/1 field that could serve as `--success`. */
export interface GateCandidate {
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
const COUNTER =
  /(^|[._])(id|idx|index|step|epoch|trial|seed|submitted|task|group|run|answer|response|target|gts)$|_ms$|^_audit/;
const LIKELY_GATE = /succe|solved|correct|pass|acc|answer|match|test/i;

/** The paths of a sampled record that are worth watching. */
export function numericPaths(entry: JsonObject): string[] {
  const paths = [...leavesOf(entry)].filter(([, value]) => (asNumber(value) ?? asTruth(value)) !== undefined);
  return paths.slice(0, MOST_KEYS).map(([path]) => path);
}

function tallyOf(tallies: FieldTallies, key: string): FieldTally {
  let tally = tallies.get(key);
  if (!tally) {
    tally = { ones: 0, zeros: 0, others: 0, below: new Map() };
    tallies.set(key, tally);
  }
  return tally;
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

export function mergeTallies(into: FieldTallies, from: FieldTallies): void {
  for (const [key, { ones, zeros, others, below }] of from) {
    const tally = tallyOf(into, key);
    tally.ones += ones;
    tally.zeros += zeros;
    tally.others += others;
    mergeTallies(tally.below, below);
  }
}

function binaryFields(tallies: FieldTallies, prefix: string): GateCandidate[] {
  return [...tallies].flatMap(([key, { ones, zeros, others, below }]) => [
    ...(others === 0 && ones > 0 && zeros > 0 ? [{ path: prefix + key, pass_rate: ones / (ones + zeros) }] : []),
    ...binaryFields(below, `${prefix}${key}.`),
  ]);
}

/** Likely names first. A field that shows under two paths is listed under the shorter. */
export function gateCandidates(tallies: FieldTallies): GateCandidate[] {
  const all = binaryFields(tallies, "").filter(({ path }) => !COUNTER.test(path));
  const rank = ({ path }: GateCandidate): number => (LIKELY_GATE.test(path) ? 0 : path === "reward" ? 2 : 1);
  return all
    .filter(
      ({ path, pass_rate }) => !all.some((other) => path.endsWith(`.${other.path}`) && other.pass_rate === pass_rate),
    )
    .sort((a, b) => rank(a) - rank(b) || compareText(a.path, b.path));
}
