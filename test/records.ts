import { expect } from "vitest";
import { json, rows, write } from "./cli.js";

/** A `tests` array: `case_0`, `case_1`, … with the passed ones first. */
export function checks(passed, failed = 0, skipped = 0) {
  const statusAt = (index) => (index < passed ? "passed" : index < passed + failed ? "failed" : "skipped");
  return Array.from({ length: passed + failed + skipped }, (_, index) => ({
    name: `case_${index}`,
    status: statusAt(index),
  }));
}

export const check = (name, passed = true, rest = {}) => ({ name, status: passed ? "passed" : "failed", ...rest });

export const ctrf = (tests, summary?) => ({ results: { tests, summary } });

/** One task's rollouts, from the logged rewards of its successes, its failures and those of unknown outcome. */
export function group(task, won, lost = [], unknown = []) {
  const all = (rewards, success, kind) =>
    rewards.map((reward, index) => ({ id: `${task}-${kind}-${index}`, task, success, reward }));
  return [...all(won, true, "won"), ...all(lost, false, "lost"), ...all(unknown, null, "open")];
}

export const withFields = (fields, records) => records.map((record) => ({ ...record, ...fields }));

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

export const sum = (values) => values.reduce((total, value) => total + value, 0);

/** A component that pays the field of its own name. */
export const field = (name, rest = {}) => ({ type: "field", name, params: { path: name }, ...rest });

/** The expected value, with each number in it allowed a rounding error. */
export function near(expected, digits = 9) {
  if (typeof expected === "number") return expect.closeTo(expected, digits);
  if (Array.isArray(expected)) return expected.map((item) => near(item, digits));
  if (expected?.constructor !== Object) return expected;
  return Object.fromEntries(Object.entries(expected).map(([key, value]) => [key, near(value, digits)]));
}

/** Writes the log, and the spec unless it is a name. Returns the arguments that name both. */
export function given(records, spec, flags = "") {
  write("run.jsonl", records);
  if (typeof spec !== "string") write("spec.yaml", Array.isArray(spec) ? { components: spec } : spec);
  return `run.jsonl --spec ${typeof spec === "string" ? spec : "spec.yaml"} ${flags}`;
}

export const reportOf = (records, spec, flags = "") => json(`score ${given(records, spec, flags)}`);

export const rowsOf = (records, spec, flags = "") => rows(given(records, spec, flags));

export const rewardsOf = async (records, spec, flags = "") =>
  (await rowsOf(records, spec, flags)).map(({ reward }) => reward);

export const codesOf = ({ findings }) => findings.map(({ code }) => code).sort();
