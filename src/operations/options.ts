import type { SpecOverrides, SpecSource } from "../reward/load/resolve.js";
import { AuditError } from "../rollout/errors.js";
import { nearest } from "../rollout/wording.js";
import { ESTIMATORS, type Estimator } from "../run/advantage.js";
import type { AuditSettings } from "../run/run.js";
import type { StreamOptions } from "../threads/share.js";

/** Which logs to read, and how. */
export interface InputOptions extends StreamOptions {
  /** Files, folders, globs, or `-` for standard input. */
  readonly inputs: readonly string[];
  /** Our field to the path to take it from. */
  readonly fields?: Readonly<Record<string, string>> | undefined;
  /** `PATH`, a comparison such as `PATH>=1`, or `all-checks`. */
  readonly success?: string | undefined;
  /** A file, a folder of Harbor tasks, or a map of task to family. */
  readonly families?: string | Record<string, string> | undefined;
  /** A file of verdicts and other columns, joined on `id` or `task`. */
  readonly labels?: string | undefined;
  /** What a run is, where the records do not say. */
  readonly runs?: "file" | "folder" | "one" | undefined;
  /** Only the last so many steps of each run. */
  readonly last?: number | undefined;
  /** Only these steps, as `A..B`. Either end may be left out. */
  readonly steps?: string | undefined;
  /** Name to Python expression: values that are watched and not paid. Each may use those before it. */
  readonly define?: Readonly<Record<string, string>> | undefined;
  /** Only the rollouts for which this Python expression holds. */
  readonly where?: string | undefined;
  readonly inputFormat?: string | undefined;
  /** The folder that `ctrf` paths may not leave. */
  readonly root?: string | undefined;
  readonly skipMalformed?: boolean | undefined;
  readonly threads?: number | undefined;
  /** Files that the caller is going to write. It is an error if one of them turns out to be an input. */
  readonly outputs?: readonly string[] | undefined;
  readonly onWarning?: ((message: string) => void) | undefined;
}

export interface RewardOptions extends SpecOverrides {
  /** Modules that register components. */
  readonly plugins?: readonly string[] | undefined;
}

export interface SpecOptions extends RewardOptions {
  /** Required, unless there is a `formula`. */
  readonly spec?: SpecSource | undefined;
  /** The reward as a Python expression, in place of `spec`. */
  readonly formula?: string | undefined;
}

export interface MetricOptions {
  /** The reward from which a failure counts as high-scoring. Default 1. */
  readonly threshold?: number | undefined;
  /** Default `mean`. */
  readonly advantage?: Estimator | undefined;
}

export interface AuditOptions extends InputOptions, SpecOptions, MetricOptions {}

export function auditSettings(options: MetricOptions): AuditSettings {
  const { threshold = 1, advantage = "mean" } = options;
  if (!Object.hasOwn(ESTIMATORS, advantage))
    throw new AuditError(`unknown advantage "${advantage}". ${nearest(advantage, Object.keys(ESTIMATORS))}`);
  if (!Number.isFinite(threshold)) throw new AuditError("the threshold must be a finite number.");
  return { threshold, isThresholdGiven: options.threshold !== undefined, advantage };
}
