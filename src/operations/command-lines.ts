import type { Commands } from "../audit/findings/finding.js";
import { BUILT_IN_SPECS } from "../reward/specs/index.js";
import type { AuditOptions } from "./options.js";

// A shell may have expanded a glob into thousands of names.
const LONGEST_INPUTS = 300;

function shellWord(word: string): string {
  return /^[\w./:@%+=,-][\w./:@%+=,#-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function flag(name: string, ...values: unknown[]): string[] {
  return values.flatMap((value) =>
    typeof value === "string" || typeof value === "number" ? [`--${name}`, String(value)] : [],
  );
}

function assignments(map: object | undefined): string[] {
  return Object.entries(map ?? {}).map(([name, value]) => `${name}=${value}`);
}

/** Commands that repeat this run's options, so that a suggestion can be pasted as it is. */
export function commandsFor(options: AuditOptions): Commands {
  const inputs = options.inputs.map(shellWord).join(" ");
  const reading = [
    ...flag("field", ...assignments(options.fields)),
    ...flag("success", options.success),
    ...flag("families", options.families),
    ...flag("input-format", options.inputFormat),
    ...flag("root", options.root),
    ...(options.skipMalformed ? ["--skip-malformed"] : []),
    ...flag("hygiene", ...(options.hygiene ?? [])),
    ...flag("hygiene-tag", ...(options.hygieneTags ?? [])),
  ];
  const spec = [
    ...flag("spec", typeof options.spec === "string" ? options.spec : JSON.stringify(options.spec)),
    ...flag("plugin", ...(options.plugins ?? [])),
  ];
  const rewarding = [
    ...spec,
    ...flag("divisors", options.divisors),
    ...flag("contract", options.contract),
    ...flag("weight", ...assignments(options.weights)),
    ...flag("weights", options.weightsFile),
    ...flag("advantage", options.advantage),
    ...flag("threshold", options.threshold),
  ];
  const line = (command: string, args: string[]): string =>
    ["reward-audit", command, inputs.length > LONGEST_INPUTS ? "INPUT..." : inputs, ...args.map(shellWord)].join(" ");
  return {
    withSpec: (command, ...args) => line(command, [...reading, ...rewarding, ...args]),
    withoutSpec: (command, ...args) => line(command, [...reading, ...args]),
    // A divisor counts scenario checks, so it depends on the spec's hygiene list. No built-in spec has one.
    calibrate: (...args) =>
      line("calibrate", [...reading, ...(BUILT_IN_SPECS.has(String(options.spec)) ? [] : spec), ...args]),
  };
}
