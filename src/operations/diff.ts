import { type Changes, changesBetween } from "../audit/diff/diff.js";
import type { Behaviours } from "../behaviours/behaviour.js";
import { QUICK_SAMPLING, type Sampling } from "../behaviours/sample.js";
import { behavioursBetween, behavioursOfFlips, gradingOf } from "../behaviours/two-logs.js";
import { AuditError } from "../rollout/errors.js";
import type { Run } from "../run/run.js";
import type { AuditOptions } from "./options.js";
import { readRuns } from "./run.js";

export interface DiffOptions extends Omit<AuditOptions, "labels"> {
  /** The old log and the new one: each a file, a folder or a glob. */
  readonly inputs: readonly string[];
  /** False skips the search for behaviours. */
  readonly behaviours?: boolean | undefined;
}

/** One of the two logs. */
interface DiffedLog {
  readonly input: string;
  readonly rollouts: number;
  readonly unscored: number;
}

export interface Diff extends Changes, Partial<Behaviours> {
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

function behavioursOf([before, after]: readonly [Run, Run], twins: Int32Array | undefined): Behaviours {
  if (!twins) return behavioursBetween(before, after);
  return behavioursOfFlips(after, (row) => (twins[row]! < 0 ? null : before.loggedOutcome(twins[row]!)));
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
  const looks = options.behaviours !== false;
  const read = async (input: string, earlier?: Run): Promise<Run> => {
    const sampling: Sampling = {
      ...QUICK_SAMPLING,
      byTask: true,
      gradedBefore: looks && earlier ? gradingOf(earlier) : undefined,
    };
    return (
      await readRuns({ ...options, inputs: [input] }, [options], { behaviours: looks ? sampling : undefined })
    )[0];
  };
  const before = await read(oldInput);
  const runs = [before, await read(newInput, before)] as const;
  const { changes, twins } = changesBetween(runs);
  return {
    schema_version: 1,
    spec: { name: runs[1].spec.name, hash: runs[1].spec.hash },
    logs: { old: described(oldInput, runs[0]), new: described(newInput, runs[1]) },
    remarks: [...new Set(runs.flatMap(({ notes }) => [...notes.remarks]))].sort(),
    ...changes,
    ...(looks && behavioursOf(runs, twins)),
  };
}
