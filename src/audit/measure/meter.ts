import type { Sum } from "../../run/block.js";
import type { Run } from "../../run/run.js";
import { definedMeans } from "../metrics/defined.js";
import { METRIC_NAMES, METRICS, type MetricName, type Metrics } from "../metrics/index.js";
import type { Measure } from "../metrics/measure.js";
import { scored } from "../metrics/sums.js";
import type { Report } from "../report.js";

/** The sums that the metrics and some other measures need of a run. A tally is their totals, in that order. */
export class Meter {
  readonly run: Run;
  readonly measures: readonly Measure[];
  readonly reported: readonly MetricName[];
  readonly sums: readonly Sum[];
  /** Copies of one object share its layout, which is several times smaller than that of one built key by key. */
  private readonly noMetrics: Metrics;
  private readonly positions: Map<Measure, number[]>;

  constructor(run: Run, others: readonly Measure[] = []) {
    this.run = run;
    this.reported = METRIC_NAMES.filter(
      (name) => !METRICS[name].isOfWholeRun && (METRICS[name].isReported?.(run) ?? true),
    );
    this.noMetrics = Object.fromEntries(this.reported.map((name) => [name, null]));
    const means = definedMeans(run).map(([, mean]) => mean);
    this.measures = [...this.reported.map((name) => METRICS[name]), ...means, ...others].filter(
      (measure) => measure.needs?.(run) ?? true,
    );
    this.sums = [...new Set([scored, ...this.measures.flatMap(({ adds }) => adds)])];
    this.positions = new Map(
      this.measures.map((measure) => [measure, measure.adds.map((sum) => this.sums.indexOf(sum))]),
    );
  }

  emptyTally(): Float64Array {
    return Float64Array.from(this.sums, ({ keepsLeast }) => (keepsLeast ? Infinity : 0));
  }

  scoredIn(tally: Float64Array): number {
    return tally[0]!;
  }

  /** Null also if the run cannot measure it. */
  valueOf(measure: Measure, tally: Float64Array): number | null {
    const totals = this.positions.get(measure)?.map((position) => tally[position]!);
    return totals ? measure.value(totals, this.run) : null;
  }

  figuresOf(tally: Float64Array): Pick<Report, "metrics" | "defined"> {
    const metrics = { ...this.noMetrics };
    for (const name of this.reported) metrics[name] = this.valueOf(METRICS[name], tally);
    if (this.run.defined.names.length === 0) return { metrics };
    const means = definedMeans(this.run).map(([name, mean]) => [name, this.valueOf(mean, tally)]);
    return { metrics, defined: Object.fromEntries(means) };
  }
}
