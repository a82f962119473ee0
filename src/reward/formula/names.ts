import { sumOf } from "../../rollout/collections.js";
import { valueAt } from "../../rollout/paths.js";
import { asNumber, asTruth, isAbsent, isObject, type JsonObject } from "../../rollout/values.js";
import type { ComponentContext, DerivedInput } from "../component.js";
import { termsIn } from "../components/rewards.js";
import type { Value } from "./operations.js";
import type { Name } from "./tree.js";

/** All that a formula can reach. */
export type Inputs = Pick<ComponentContext, "record" | "checks" | "divisor">;

/** What a name stands for. */
export interface Meaning {
  readonly reads: readonly string[];
  readonly uses?: DerivedInput;
  /** As logged: undefined if the record has no such name, and null if it has the name without a value. */
  find(inputs: Inputs): unknown;
  /** What a formula sees of it; undefined if there is no value. */
  convert(found: unknown): Value | undefined;
}

/** A logged `{score, weight}` is its score. */
export function asLogged(found: unknown): Value | undefined {
  if (typeof found === "boolean") return Number(found);
  if (isAbsent(found)) return undefined;
  return isObject(found) && found.score !== undefined ? asLogged(found.score) : (found as Value);
}

/** As everywhere in a log, text that spells a number or a boolean is one. */
export function asQuantity(found: unknown): Value | undefined {
  return typeof found === "number" ? found : (asNumber(found) ?? asLogged(found));
}

/** The bounds of a formula rely on counts that are not negative, also where a metric stands in for the field. */
function asCount(found: unknown): Value | undefined {
  const count = asNumber(found);
  return count === undefined || count < 0 ? undefined : count;
}

function asFlag(found: unknown): Value | undefined {
  const truth = asTruth(found);
  return isAbsent(truth) ? undefined : Number(truth);
}

function loggedReward({ reward, rewards }: JsonObject): unknown {
  if (!isAbsent(reward) && reward !== "") return reward;
  const terms = termsIn(rewards, "rewards", { weights: {} }).filter(({ value }) => value !== undefined);
  return terms.length === 0 ? undefined : sumOf(terms, ({ value, weight }) => value! * weight);
}

const OWN_NAMES: ReadonlyMap<string, Meaning> = new Map<string, Meaning>([
  ["success", { reads: ["success"], find: ({ record }) => record.success ?? null, convert: asFlag }],
  ["reward", { reads: ["reward", "rewards"], find: ({ record }) => loggedReward(record), convert: asQuantity }],
  ["passed", { reads: [], uses: "checks", find: ({ checks }) => checks?.passed, convert: asQuantity }],
  ["ran", { reads: [], uses: "checks", find: ({ checks }) => checks?.ran, convert: asQuantity }],
  ["divisor", { reads: [], uses: "divisor", find: ({ divisor }) => divisor, convert: asQuantity }],
]);

/** These fields come before a term or metric of the same name. */
const FIELDS: ReadonlyMap<string, Meaning["convert"]> = new Map([
  ["tokens", asCount],
  ["chars", asCount],
  ["truncated", asFlag],
  ["advantage", asQuantity],
  // Most logs mention an error only where there was one.
  ["error", (found) => asLogged(found) ?? ""],
  ["prompt", asLogged],
  ["task", asLogged],
  ["response", asLogged],
  ["answer", asLogged],
  ["transcript", asLogged],
  ["commands", asLogged],
  ["observations", asLogged],
]);

export const KNOWN_WORDS: readonly string[] = [...OWN_NAMES.keys(), ...FIELDS.keys()];

function ownValue(holder: unknown, key: string): unknown {
  return isObject(holder) && Object.hasOwn(holder, key) ? holder[key] : undefined;
}

export function meaningOf({ path, isWord }: Name): Meaning {
  if (!isWord) return { reads: [path], find: ({ record }) => valueAt(record, path), convert: asQuantity };
  const own = OWN_NAMES.get(path);
  if (own) return own;
  const inField = (record: JsonObject): unknown => ownValue(record, path);
  const inTerms = ({ rewards, metrics }: JsonObject): unknown => {
    const term = ownValue(rewards, path);
    return term === undefined ? ownValue(metrics, path) : term;
  };
  const [first, second] = FIELDS.has(path) ? [inField, inTerms] : [inTerms, inField];
  return {
    reads: [path, `rewards.${path}`, `metrics.${path}`],
    find({ record }) {
      const defined = ownValue(record.defined, path);
      const found = defined === undefined ? first(record) : defined;
      return found === undefined ? second(record) : found;
    },
    convert: FIELDS.get(path) ?? asQuantity,
  };
}
