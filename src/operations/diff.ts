import { type Changes, changesBetween } from "../audit/diff/diff.js";
import { AuditError } from "../rollout/errors.js";
import type { Run } from "../run/run.js";
import type { AuditOptions } from "./options.js";
import { readRuns } from "./run.js";

export interface DiffOptions extends Omit<AuditOptions, "labels"> {
  /** The old log and the new one: each a file, a folder or a glob. */
  readonly inputs: readonly string[];
}

/** One of the two logs. */
export interface DiffedLog {
  readonly input: string;
  readonly rollouts: number;
  readonly unscored: number;
}

export interface Diff extends Changes {
  readonly schema_version: 1;
  readonly spec: { readonly name: string; readonly hash: string };
  readonly logs: { readonly old: DiffedLog; readonly new: DiffedLog };
  /** How the logs were taken, where a reader had to choose or was told. */
  readonly remarks: string[];
}

function described(input: string, run: Run): DiffedLog {
  const unscored = run.rollouts.filter((row) => !run.isScored(row)).length;
  return { input, rollouts: run.rollouts.length, unscored };
}

/** What changed between two logs: the same rollouts graded twice, or two policies on the same tasks. */
export async function diff(options: DiffOptions): Promise<Diff> {
  const [oldInput, newInput, ...others] = options.inputs ?? [];
  if (oldInput === undefined || newInput === undefined || others.length > 0)
    throw new AuditError(
      "diff takes two logs, OLD and NEW. Give a log of several files as its folder, or a quoted glob.",
    );
  if (oldInput === "-" && newInput === "-") throw new AuditError("only one of the logs can be standard input.");
  if ((options as AuditOptions).labels !== undefined)
    throw new AuditError("diff takes no labels, since they would give both logs the same outcomes.");
  const read = async (input: string): Promise<Run> => (await readRuns({ ...options, inputs: [input] }, [options]))[0];
  const runs = [await read(oldInput), await read(newInput)] as const;
  const { changes } = changesBetween(runs);
  return {
    schema_version: 1,
    spec: { name: runs[1].spec.name, hash: runs[1].spec.hash },
    logs: { old: described(oldInput, runs[0]), new: described(newInput, runs[1]) },
    remarks: [...new Set(runs.flatMap(({ notes }) => [...notes.remarks]))].sort(),
    ...changes,
  };
}
