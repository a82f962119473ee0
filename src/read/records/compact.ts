import { type CheckReport, statusOf } from "../../rollout/checks.js";
import type { HygieneFilter } from "../../rollout/hygiene.js";
import {
  CONVERTED_VERSION,
  CORE_FIELDS,
  type Provenance,
  ROLLOUT_FIELDS,
  type Rollout,
} from "../../rollout/rollout.js";
import { isObject, type JsonObject } from "../../rollout/values.js";
import { TRANSCRIPT_KEYS } from "../transcript.js";

// Text or a list longer than this, under a key that is not ours, is taken for a transcript.
const LONGEST_EXTRA = 256;
const LONGEST_LIST = 64;
const TURN_TEXT = new Set([
  ...TRANSCRIPT_KEYS,
  "content",
  "text",
  "message",
  "observation",
  "output",
  "thought",
  "reasoning",
]);
const WHOLE_IN_TURNS = new Set(["scores", "failures", "chaos_tickets"]);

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

function isChat(list: unknown[]): boolean {
  return list.some((item) => isObject(item) && item.role !== undefined);
}

function withoutBulk(value: unknown): unknown {
  if (typeof value === "string") return value.length > LONGEST_EXTRA ? undefined : value;
  if (Array.isArray(value)) return value.length > LONGEST_LIST || isChat(value) ? undefined : value.map(withoutBulk);
  return isObject(value) ? mapValues(value, withoutBulk) : whole(value);
}

function compactTurn(turn: unknown, keeps: (path: string) => boolean): unknown {
  if (!isObject(turn)) return withoutBulk(turn);
  return mapValues(turn, (value, key) => {
    if (WHOLE_IN_TURNS.has(key) || keeps(`turns.${key}`)) return whole(value);
    if (key === "tool_calls" && Array.isArray(value)) return value.length;
    return TURN_TEXT.has(key) && typeof value !== "number" && typeof value !== "boolean"
      ? undefined
      : withoutBulk(value);
  });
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

/** A rollout as one of our own records: its report inline, its transcripts dropped. `kept` paths stay whole. */
export function compactRecord(
  rollout: Rollout,
  kept: readonly string[],
  hygiene: HygieneFilter,
): JsonObject & { _audit: Provenance } {
  const { record, task, successFrom, successValue, loggedAdvantage } = rollout;
  const keeps = (path: string): boolean =>
    kept.some((own) => own === path || own.startsWith(`${path}.`) || own.startsWith(`${path}[`));
  const compact: JsonObject = {
    id: rollout.id || `${rollout.file}:${rollout.line}`,
    task: task || undefined,
    group: rollout.group || undefined,
    family: rollout.family || undefined,
    run: rollout.run || undefined,
    step: rollout.step,
    success: rollout.success,
    submitted: rollout.submitted ? undefined : false,
    reward: whole(rollout.loggedReward),
  };
  for (const key in record) {
    const value = record[key];
    if (value === undefined || CORE_FIELDS.includes(key) || key === "_audit" || key === "__proto__") continue;
    if (key === "turns" && Array.isArray(value) && !kept.includes("turns"))
      compact.turns = value.map((turn) => compactTurn(turn, keeps));
    else if (keeps(key)) compact[key] = whole(value);
    else if (!TRANSCRIPT_KEYS.includes(key))
      compact[key] = ROLLOUT_FIELDS.includes(key) ? whole(value) : withoutBulk(value);
  }
  compact.ctrf = compactReport(rollout.report, (test) => hygiene.covers(test, task));
  const finite = (value: number | undefined): number | undefined => (Number.isFinite(value) ? value : undefined);
  const _audit: Provenance = {
    version: CONVERTED_VERSION,
    unnamed: !rollout.isNamed || undefined,
    success_from: successFrom === "success" ? undefined : successFrom,
    success_value: finite(successValue),
    advantage: finite(loggedAdvantage),
  };
  return Object.assign(compact, { _audit });
}
