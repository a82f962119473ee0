import { RECALIBRATION_DEFAULTS as RULES } from "../audit/investigate/calibration.js";
import { isMetricName, METRICS } from "../audit/metrics/index.js";
import { FORMATS } from "../read/formats/index.js";
import { RUN_KINDS } from "../read/settings.js";
import { AuditError } from "../rollout/errors.js";
import { nearest } from "../rollout/wording.js";
import { ESTIMATORS, type Estimator } from "../run/advantage.js";
import {
  asOption,
  choice,
  type Flag,
  list,
  map,
  number,
  numberFrom,
  path,
  type Scope,
  scoped,
  text,
  toggle,
} from "./flag-kinds.js";

const FORMAT_NAMES = FORMATS.map(({ name }) => name);

/** 70% of a count would be 0.7, which nobody means. */
function limitFrom(limit: string, flag: string): number {
  const name = flag.slice(flag.indexOf(" ") + 1).trim();
  if (limit.endsWith("%") && isMetricName(name) && METRICS[name].unit === "count") {
    const { asShare } = METRICS[name];
    throw new AuditError(
      `${flag}=${limit}: this metric is a count. Give a number${asShare ? `, or for a share use ${asShare}` : ""}.`,
    );
  }
  return numberFrom(limit, flag);
}

const rule = (argument: string, help: string, standard: number): Flag<number> =>
  asOption(null, number(argument, `${help} (default: ${standard})`));

/** Every option: the help, the config file, the library's check and suggested commands all come from here. */
export const FLAGS = {
  spec: asOption(null, list("SPEC", "the reward: a built-in name (see `spec list`), a file, or inline YAML", true)),
  formula: asOption(null, list("EXPR", "the reward as a Python expression, in place of --spec")),

  ...scoped("reward", {
    divisors: list("FILE", "the family divisor lookup; in compare, SPEC=FILE gives one spec its own", true),
    contract: path("FILE", "the progress contract, for pprs"),
    weight: asOption("weights", map("NAME=W", "change the weight of a component or term (repeatable)", numberFrom)),
    weights: asOption("weightsFile", path("FILE", "take weights from a verifiers TOML config")),
    plugin: asOption("plugins", list("FILE", "run this module, and register the components it exports (repeatable)")),
  }),

  ...scoped("hygiene", {
    hygiene: list("GLOB", "checks of this name earn nothing (repeatable)"),
    "hygiene-tag": asOption("hygieneTags", list("TAG", "checks with this tag earn nothing (repeatable)")),
  }),

  ...scoped("input", {
    field: asOption("fields", map("NAME=PATH", "take one of our fields from another path (repeatable)", String)),
    success: text("EXPR", "the outcome: PATH, 'PATH>=1' (or >, <=, <, ==, !=), or all-checks"),
    labels: path("FILE", "verdicts from elsewhere, joined on id or task: they judge, and the log still pays"),
    families: path("FILE", "task to family: CSV, YAML, JSON, or a folder of Harbor tasks"),
    runs: choice("WHAT", "what a run is, where the records do not say", RUN_KINDS),
    last: number("N", "only the last N steps of each run"),
    steps: text("A..B", "only these steps, both ends included; either may be left out"),
    define: map("NAME=EXPR", "watch the value of a Python expression, without paying it (repeatable)", String),
    where: text("EXPR", "only the rollouts for which this Python expression holds"),
    "input-format": choice("NAME", "in place of recognising it", FORMAT_NAMES),
    root: path("DIR", "the folder that ctrf paths may not leave (default: the log's)"),
    "skip-malformed": toggle("count lines that do not parse, and go on"),
  }),
  threads: number("N", "threads to use (default: by the size of the input)"),

  ...scoped("measure", {
    advantage: choice("NAME", "the trainer's estimator (default: mean)", Object.keys(ESTIMATORS) as Estimator[]),
    threshold: number("X", "the reward from which a failure is high-scoring (default: 1)"),
  }),

  "health-only": toggle("drop the rules that need an outcome, as for a 0/1 reward"),
  allow: list("CODE", "this finding does not count against the gate (repeatable)"),
  "fail-on": list("CODE", "this finding fails it too; `warning` stands for every warning (repeatable)"),
  tolerate: number("SHARE", "for a noisy judge: of pairs misranked, and of failures high-scoring"),
  max: map("METRIC=X", "fail above this; 30% is 0.3 (repeatable)", limitFrom),
  min: map("METRIC=X", "fail below this (repeatable)", limitFrom),
  baseline: path("FILE", "an earlier JSON report, for --max-increase"),
  "max-increase": map("METRIC=X", "fail if it rose by more than this since the baseline (repeatable)", limitFrom),
  "max-unaudited": number(
    "SHARE",
    "the most records that may be malformed, unscored or of unknown outcome (default: 10%)",
  ),
  "no-default-limits": asOption(null, toggle("check only the limits that you give")),

  id: text("ID", "the rollout: its id, the end of its path, or FILE:LINE"),
  task: text("TASK", "a task or group, or its prompt"),
  step: number("N", "only this training step"),
  turns: number("N", "the most turns that a rollout can have"),
  keep: list("PATH", "keep this field whole, however long (repeatable)"),
  sample: number("N", "write N whole groups chosen at random, with their prompts and replies"),
  "sample-rollouts": number("N", "write N rollouts to label, half of them logged passes, spread over tasks and steps"),
  seed: number("K", "choose another sample (default: 0)"),
  "allow-empty": toggle("no rollouts is no error, as for one shard of many"),
  quantile: number("Q", "of the number of checks run (default: 0.9)"),
  "min-failures": rule("N", "to double a divisor, at least this many failures", RULES.minFailures),
  "high-reward": rule("X", "with at least this mean reward", RULES.highReward),
  "min-rollouts": rule("N", "to quarter a divisor, at least this many rollouts", RULES.minRollouts),
  "low-reward": rule("X", "with a mean reward below this", RULES.lowReward),
  "length-ratio": rule("X", "and a median length above this times the input's", RULES.lengthRatio),

  format: asOption(null, text("NAME", "what to print")),
  by: text("KEY", "add a breakdown by run, task, family, step, or any field or path"),
  verbose: asOption(null, toggle("show everything that the table leaves out")),
  "show-text": toggle("put excerpts of prompts and replies in the report"),
  "no-behaviours": asOption(null, toggle("do not look for behaviours in the text")),
  out: asOption(null, path("FILE", "the file to write")),
  report: asOption(
    null,
    list(
      "FILE",
      "also save the output, as the name's ending says: .json, .md, .html, and for gate .xml or .ctrf.json (repeatable)",
      true,
    ),
  ),
  force: asOption(null, toggle("replace the file if it exists")),
  config: asOption(null, path("FILE", "YAML with the long flags as keys; flags win, key by key")),
} as const satisfies Record<string, Flag>;

export type FlagName = keyof typeof FLAGS;
export type Flags = { readonly [Name in FlagName]?: ReturnType<(typeof FLAGS)[Name]["parse"]> };

export const FLAG_NAMES = Object.keys(FLAGS) as FlagName[];

export function flagsIn(...scopes: Scope[]): FlagName[] {
  return scopes.flatMap((scope) => FLAG_NAMES.filter((name) => FLAGS[name].scope === scope));
}

export const INPUT_FLAGS: readonly FlagName[] = [...flagsIn("input"), "threads"];
export const REWARD_FLAGS: readonly FlagName[] = flagsIn("reward", "hygiene");
export const AUDIT_FLAGS: readonly FlagName[] = ["spec", ...REWARD_FLAGS, ...INPUT_FLAGS, ...flagsIn("measure")];

/** The flags that the library has too, each with its name there. */
export const OPTION_OF: ReadonlyMap<FlagName, string> = new Map(
  FLAG_NAMES.flatMap((name) => {
    const { option = name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase()) } = FLAGS[name];
    return option === null ? [] : [[name, option]];
  }),
);

const WITHOUT_FLAG =
  "inputs outputs stdin onProgress onWarning spec specs formula formulas divisorsBySpec byTask behaviours showPhrases defaultLimits wholeText rules".split(
    " ",
  );
const LISTS = ["inputs", "outputs", "plugins", "hygieneTags", "keep", "allow", "failOn"];

/** In plain JavaScript nothing else would catch a mistyped `max`, and the gate would pass without it. */
export function refuseUnknownOptions(options: object): void {
  const known = [...OPTION_OF.values(), ...WITHOUT_FLAG];
  for (const [name, value] of Object.entries(options)) {
    if (!known.includes(name)) throw new AuditError(`unknown option "${name}". ${nearest(name, known)}`);
    const isList = Array.isArray(value) && value.every((item) => typeof item === "string");
    if (LISTS.includes(name) && value !== undefined && !isList)
      throw new AuditError(`the option ${name} must be an array of strings.`);
  }
}
