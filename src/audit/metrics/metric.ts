import type { Bounds } from "../../reward/bounds.js";
import type { Sum } from "../../run/block.js";
import type { AuditSettings, Run } from "../../run/run.js";
import type { ClusteredRatio, Interval } from "../measure/clustered-ratio.js";
import { type Measure, shareOf } from "./measure.js";

/** How a metric gets a 95% interval from some ratios, each summed task by task. */
export interface IntervalRule {
  readonly ratios: readonly (readonly [part: Sum, whole: Sum])[];
  of(ratios: readonly ClusteredRatio[]): Interval | undefined;
}

export interface Metric extends Measure {
  readonly label: string;
  readonly unit: "count" | "share" | "reward";
  readonly meaning: string;
  /** It looks only at groups of two or more. */
  readonly needsGroups?: boolean;
  /** Default: always. Otherwise the report has no such key. */
  isReported?(run: Run): boolean;
  readonly interval?: IntervalRule;
  /** The gate allows none by default. If it is `required`, a log that cannot measure it is inconclusive. */
  readonly defaultLimit?: "required" | "if measured";
  /** For a count: what to use for a limit that is a share. */
  readonly asShare?: string;
  /** For a figure that groups do not add up to. Breakdowns lack it. */
  readonly isOfWholeRun?: boolean;
  /** The spec alone keeps it at 0. */
  isGuaranteed?(bounds: Bounds, settings: AuditSettings): boolean;
  /** The code of the finding that explains a broken limit, if that is not the metric's name. */
  readonly finding?: string;
}

export function shareWithInterval(part: Sum, whole: Sum): Measure & Pick<Metric, "interval"> {
  return { ...shareOf(part, whole), interval: { ratios: [[part, whole]], of: ([share]) => share!.interval() } };
}
