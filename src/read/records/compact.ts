import { definedNumbers } from "../../reward/questions.js";
import { type CheckReport, statusOf } from "../../rollout/checks.js";
import type { HygieneFilter } from "../../rollout/hygiene.js";
import { positionOf } from "../../rollout/ids.js";
import {
  CORE_FIELDS,
  ENDING_FIELDS,
  NEWEST_CONVERTED_VERSION,
  type Provenance,
  ROLLOUT_FIELDS,
  type Rollout,
} from "../../rollout/rollout.js";
import { asNumber, asTruth, isChat, isObject, type JsonObject } from "../../rollout/values.js";
import { TRANSCRIPT_KEYS } from "../transcript.js";
import { storedText } from "./derived.js";
import { isPrivate } from "./private-keys.js";

export type CompactRecord = JsonObject & { id: string; _audit: Provenance };

// A longer list, under a key that is not ours, is taken for tokens.
const LONGEST_LIST = 64;
/** Our fields that hold text. */
const ALWAYS_KEPT = ["response", "answer", "turns.failures", "turns.chaos_tickets"];
const TURN_TEXT = [...TRANSCRIPT_KEYS, "content", "text", "message", "observation", "output", "thought", "reasoning"];

/** JSON has no NaN or Infinity, and null would mean "absent". As text they read back as numbers. */
function whole(value: unknown): unknown {
  if (typeof value === "number") return Number.isFinite(value) ? value : String(value);
  if (Array.isArray(value)) return value.map(whole);
  return isObject(value) ? mapValues(value, whole) : value;
}

function mapValues(object: JsonObject, change: (value: unknown, key: string) => unknown): JsonObject {
  const changed = { ...object };
  for (const key in changed) if (changed[key] !== undefined) changed[key] = change(changed[key], key);
  return changed;
}

/** Text that is a number or a verdict says no more than those do. A long run of digits is a key or an account. */
function isPlainValue(text: string, ours: boolean): boolean {
  if (!ours && /^\s*[+-]?\d{9,}\s*$/.test(text)) return false;
  return text !== "" && text.length <= 24 && (asNumber(text) ?? asTruth(text)) !== undefined;
}

/** Keeps statuses as written, and the marks that correct them, so that the report reads back the same. */
function compactReport({ state, tests, summary }: CheckReport, isHygiene: (test: JsonObject) => boolean): unknown {
  if (state === "missing") return undefined;
  if (state === "malformed") return { malformed: true };
  const compact = tests.map((test) => {
    const { name, status, tags, raw_status, start, stop, retries } = test;
    const corrections = statusOf(test) === status ? undefined : { raw_status, start, stop };
    return { name, status, tags, hygiene: isHygiene(test) || undefined, retries: retries || undefined, ...corrections };
  });
  const { tests: total, passed, failed, skipped, pending, other } = summary ?? {};
  return { results: { summary: summary && { tests: total, passed, failed, skipped, pending, other }, tests: compact } };
}

function provenanceOf(rollout: Rollout): Provenance {
  const { isNamed, successFrom, successValue, loggedAdvantage, relogsBatches, label, text } = rollout;
  const finite = (value: number | undefined): number | undefined => (Number.isFinite(value) ? value : undefined);
  return {
    // A reader that ignored a label would give another verdict. All else that it does not know, it can do without.
    version: label === undefined ? 1 : NEWEST_CONVERTED_VERSION,
    unnamed: !isNamed || undefined,
    success_from: successFrom === "success" ? undefined : successFrom,
    relogs_batches: relogsBatches || undefined,
    success_value: finite(successValue),
    advantage: finite(loggedAdvantage),
    label,
    text: text && storedText(text),
  };
}

/** Writes rollouts as our own records: the report inline, and no text but in our fields and the `kept` paths. */
export class Compactor {
  private readonly hygiene: HygieneFilter;
  private readonly hasDefinitions: boolean;
  /** Paths without their indexes: `turns.cost` for `turns[-1].cost`. */
  private readonly kept: Set<string>;
  /** The paths that lead to those. */
  private readonly above = new Set<string>();

  constructor(kept: readonly string[], hygiene: HygieneFilter, hasDefinitions: boolean) {
    this.hasDefinitions = hasDefinitions;
    this.hygiene = hygiene;
    this.kept = new Set(
      [...kept, ...ALWAYS_KEPT].flatMap((path) => [path, path.replace(/\[-?\d+\]|\.-?\d+(?=\.|$)/g, "")]),
    );
    for (const path of this.kept) for (const dot of path.matchAll(/\./g)) this.above.add(path.slice(0, dot.index));
  }

  recordOf(rollout: Rollout): CompactRecord {
    const { record, task } = rollout;
    const compact: JsonObject & { id: string } = {
      id: rollout.id || positionOf(rollout),
      task: task || undefined,
      group: rollout.group || undefined,
      family: rollout.family || undefined,
      run: rollout.run || undefined,
      step: rollout.step,
      success: rollout.success,
      submitted: rollout.submitted ? undefined : false,
      reward: whole(rollout.loggedReward),
      tokens: rollout.tokens,
      truncated: rollout.truncated,
      error: rollout.error,
    };
    for (const key in record) {
      if (record[key] === undefined || key === "_audit" || key === "__proto__") continue;
      const isAskedFor = this.kept.has(key) || this.above.has(key);
      const isWritten = CORE_FIELDS.includes(key) && !(isAskedFor && ENDING_FIELDS.includes(key));
      if (!isWritten && (isAskedFor || !(TRANSCRIPT_KEYS.includes(key) || isPrivate(key, record[key]))))
        compact[key] = this.withoutText(record[key], key, ROLLOUT_FIELDS.includes(key));
    }
    if (this.hasDefinitions) {
      // The text that they were worked out from stays behind.
      const defined = definedNumbers(record);
      if (defined.length > 0) compact.metrics = { ...(compact.metrics as JsonObject), ...Object.fromEntries(defined) };
      compact.defined = undefined;
    }
    compact.ctrf = compactReport(rollout.report, (test) => this.hygiene.covers(test, task));
    return Object.assign(compact, { _audit: provenanceOf(rollout) });
  }

  /** The lists and objects that are `ours` stay, however long or empty. */
  private withoutText(value: unknown, path: string, ours: boolean): unknown {
    if (this.kept.has(path)) return whole(value);
    if (typeof value === "string") return isPlainValue(value, ours) ? value : undefined;
    const stays = ours || this.above.has(path);
    if (Array.isArray(value)) {
      if (path === "turns.tool_calls" && !this.above.has(path)) return value.length;
      if (!stays && (value.length > LONGEST_LIST || isChat(value))) return undefined;
      const items = value.map((item) => this.withoutText(item, path, stays));
      return stays || items.length === 0 || items.some((item) => item !== undefined) ? items : undefined;
    }
    if (!isObject(value)) return whole(value);
    const inner = mapValues(value, (part, key) => {
      const below = `${path}.${key}`;
      const isTurnText =
        path === "turns" && TURN_TEXT.includes(key) && typeof part !== "number" && typeof part !== "boolean";
      // The keys of `rewards`, `metrics` and `scores` name what the audit reports on.
      const isDropped = isTurnText || ((!ours || path === "turns") && isPrivate(key, part));
      if (isDropped && !this.kept.has(below) && !this.above.has(below)) return undefined;
      return this.withoutText(part, below, path === "turns" ? key === "scores" : ours);
    });
    return stays || Object.values(inner).some((part) => part !== undefined) ? inner : undefined;
  }
}
