import { RECALIBRATION_DEFAULTS as RULES } from "../audit/investigate/calibration.js";
import { ESTIMATORS } from "../audit/measure/advantage.js";
import { FORMATS } from "../read/formats/index.js";
import { BREAKDOWNS } from "../render/grids.js";
import { AuditError } from "../rollout/errors.js";
import { asNumber } from "../rollout/values.js";
import { nearest, quoted } from "../rollout/wording.js";

/** One long flag, which is also a key of the config file. */
export interface Flag<Value = unknown> {
  /** `map` is NAME=VALUE, repeatable, and a map in the config file. */
  readonly kind: "switch" | "text" | "number" | "list" | "map";
  readonly argument: string;
  readonly help: string;
  /** In a config file it starts from that file's folder. */
  readonly isPath?: boolean;
  readonly choices?: readonly string[];
  /** Takes every occurrence, in order. */
  parse(given: string[], name: string): Value;
}

function numberFrom(text: string, flag: string): number {
  const value = /\d/.test(text) ? asNumber(text.replace(/%$/, "")) : undefined;
  if (value === undefined || !Number.isFinite(value))
    throw new AuditError(`${flag} needs a number, like 0.3 or 30%, and got ${quoted(text)}.`);
  return text.endsWith("%") ? value / 100 : value;
}

function only(given: string[], name: string): string {
  if (new Set(given).size > 1) throw new AuditError(`--${name} is given twice. Keep one.`);
  return given[0]!;
}

export function oneOf<Choice extends string>(text: string, choices: readonly Choice[], name: string): Choice {
  const choice = choices.find((candidate) => candidate === text);
  if (choice === undefined) throw new AuditError(`--${name} cannot be ${quoted(text)}. ${nearest(text, choices)}`);
  return choice;
}

const toggle = (help: string): Flag<boolean> => ({
  kind: "switch",
  argument: "",
  help,
  parse: (given) => given.at(-1) !== "false",
});
const text = (argument: string, help: string): Flag<string> => ({ kind: "text", argument, help, parse: only });
const path = (argument: string, help: string): Flag<string> => ({ ...text(argument, help), isPath: true });
const list = (argument: string, help: string, isPath = false): Flag<string[]> => ({
  kind: "list",
  argument,
  help,
  isPath,
  parse: (given) => given,
});

function number(argument: string, help: string): Flag<number> {
  return { kind: "number", argument, help, parse: (given, name) => numberFrom(only(given, name), `--${name}`) };
}

function choice<Choice extends string>(argument: string, help: string, choices: readonly Choice[]): Flag<Choice> {
  return {
    kind: "text",
    argument,
    help: `${help}: ${choices.join(", ")}`,
    choices,
    parse: (given, name) => oneOf(only(given, name), choices, name),
  };
}

function map<Value>(
  argument: string,
  help: string,
  read: (text: string, flag: string) => Value,
): Flag<Record<string, Value>> {
  const entry = (assignment: string, name: string): [string, Value] => {
    const [, key, value] = /^([^=]+)=(.+)$/s.exec(assignment) ?? [];
    if (key === undefined || value === undefined)
      throw new AuditError(`--${name} needs ${argument}, and got ${quoted(assignment)}.`);
    return [key.trim(), read(value.trim(), `--${name} ${key}`)];
  };
  return {
    kind: "map",
    argument,
    help,
    parse: (given, name) => Object.fromEntries(given.map((assignment) => entry(assignment, name))),
  };
}

export const FLAGS = {
  spec: list("SPEC", "the reward: a built-in name (see `spec list`), a file, or inline YAML", true),
  divisors: list("FILE", "the family divisor lookup; in compare, SPEC=FILE gives one spec its own", true),
  contract: path("FILE", "the progress contract, for pprs"),
  weight: map("NAME=W", "change the weight of a component or term (repeatable)", numberFrom),
  weights: path("FILE", "take weights from a verifiers TOML config"),
  hygiene: list("GLOB", "checks of this name earn nothing (repeatable)"),
  "hygiene-tag": list("TAG", "checks with this tag earn nothing (repeatable)"),
  plugin: list("FILE", "run this module, and register the components it exports (repeatable)"),

  success: text("EXPR", "the final gate: PATH, 'PATH>=1' (or >, <=, <, ==, !=), or all-checks"),
  field: map("NAME=PATH", "take one of our fields from another path (repeatable)", String),
  families: path("FILE", "task to family: CSV, YAML, JSON, or a folder of Harbor tasks"),
  "input-format": choice(
    "NAME",
    "in place of recognising it",
    FORMATS.map(({ name }) => name),
  ),
  root: path("DIR", "the folder that ctrf paths may not leave (default: the log's)"),
  "skip-malformed": toggle("count lines that do not parse, and go on"),
  threads: number("N", "threads that read (default: by the size of the input)"),

  threshold: number("X", "the reward from which a failure is high-scoring (default: 1)"),
  advantage: choice(
    "NAME",
    "the trainer's estimator (default: mean)",
    Object.keys(ESTIMATORS) as (keyof typeof ESTIMATORS)[],
  ),

  max: map("METRIC=X", "fail above this; 30% is 0.3 (repeatable)", numberFrom),
  min: map("METRIC=X", "fail below this (repeatable)", numberFrom),
  baseline: path("FILE", "an earlier JSON report, for --max-increase"),
  "max-increase": map("METRIC=X", "fail if it rose by more than this since the baseline (repeatable)", numberFrom),
  "max-unaudited": number(
    "SHARE",
    "the most records that may be malformed, unscored or of unknown outcome (default: 10%)",
  ),
  "no-default-limits": toggle("check only the limits that you give"),

  id: text("ID", "the rollout: its id, the end of its path, or FILE:LINE"),
  task: text("TASK", "a task or group"),
  step: number("N", "only this training step"),
  turns: number("N", "the most turns that a rollout can have"),
  keep: list("PATH", "keep this field whole, however long (repeatable)"),
  "allow-empty": toggle("no rollouts is no error, as for one shard of many"),

  quantile: number("Q", "of the number of checks run (default: 0.9)"),
  "min-failures": number("N", `to double a divisor, at least this many failures (default: ${RULES.minFailures})`),
  "high-reward": number("X", `with at least this mean reward (default: ${RULES.highReward})`),
  "min-rollouts": number("N", `to quarter a divisor, at least this many rollouts (default: ${RULES.minRollouts})`),
  "low-reward": number("X", `with a mean reward below this (default: ${RULES.lowReward})`),
  "length-ratio": number("X", `and a median length above this times the input's (default: ${RULES.lengthRatio})`),

  format: text("NAME", "what to print"),
  by: choice("KEY", "add a breakdown by", BREAKDOWNS),
  verbose: toggle("show everything that the table leaves out"),
  out: path("FILE", "the file to write"),
  report: list(
    "FILE",
    "also save the output, as the name's ending says: .json, .md, .html, and for gate .xml or .ctrf.json (repeatable)",
    true,
  ),
  force: toggle("replace the file if it exists"),
  config: path("FILE", "YAML with the long flags as keys; flags win, key by key"),
} as const satisfies Record<string, Flag>;

export type FlagName = keyof typeof FLAGS;
export type Flags = { readonly [Name in FlagName]?: ReturnType<(typeof FLAGS)[Name]["parse"]> };

export const INPUT_FLAGS: readonly FlagName[] = [
  "success",
  "field",
  "families",
  "input-format",
  "root",
  "skip-malformed",
  "threads",
];
export const REWARD_FLAGS: readonly FlagName[] = [
  "divisors",
  "contract",
  "weight",
  "weights",
  "hygiene",
  "hygiene-tag",
  "plugin",
];
export const AUDIT_FLAGS: readonly FlagName[] = ["spec", ...REWARD_FLAGS, ...INPUT_FLAGS, "threshold", "advantage"];
