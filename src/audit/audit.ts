import type { Ledger } from "../ledger/ledger.js";
import type { Scores } from "../ledger/scores.js";
import { gateCandidates } from "../read/records/gate-candidates.js";
import { specUses } from "../reward/spec.js";
import { conclusionOf } from "./conclusion.js";
import type { Commands } from "./findings/finding.js";
import { findingsOf } from "./findings/index.js";
import { familiesOf, nodesOf, stepsOf, tasksOf } from "./measure/breakdowns.js";
import { takeCensus } from "./measure/census.js";
import { summariseComponents } from "./measure/components.js";
import type { AuditSettings } from "./measure/group-meter.js";
import { measure } from "./measure/measure.js";
import { metricsOf } from "./measure/tally.js";
import type { Report } from "./report.js";
import { RowBuilder } from "./row-builder.js";

export interface ReportSettings extends AuditSettings {
  readonly perTask: boolean;
  /** The spec alone proves that every success outranks every failure. */
  readonly successDominates: boolean;
  readonly commands: Commands;
}

const ROLLOUTS_SHOWN = 16;

export function audit(ledger: Ledger, scores: Scores, settings: ReportSettings): Report {
  const { spec } = scores;
  const measurement = measure(ledger, scores, settings, settings.perTask);
  const census = takeCensus(ledger, scores, measurement.leastReward, measurement.mostReward);
  const components = summariseComponents(ledger, scores);
  const builder = new RowBuilder(ledger, scores, settings, false);
  const { input } = census;
  const figures = {
    spec: {
      name: spec.name,
      hash: spec.hash,
      divisors: specUses(spec, "divisor") ? spec.divisors?.source : undefined,
      reads_logged_reward: spec.components.some(({ reads }) => reads.includes("reward") || reads.includes("rewards")),
    },
    settings: { threshold: settings.threshold, advantage: settings.advantage },
    input,
    reports: census.reports,
    metrics: metricsOf(measurement.total, measurement.meter.origin, spec),
    intervals: measurement.intervals,
    components: components.overall,
    families: familiesOf(ledger, scores, measurement),
    steps: stepsOf(scores, measurement, components),
    tasks: settings.perTask ? tasksOf(ledger, scores, measurement) : undefined,
    nodes: nodesOf(ledger, scores),
    success_candidates:
      input.unknown_outcome === input.rollouts ? gateCandidates(ledger.notes.fieldTallies) : undefined,
    distribution: census.distribution,
    worst_groups: measurement.worst.margin.items.map((group) =>
      builder.groupDetail(group, builder.shownRows(group, ROLLOUTS_SHOWN)),
    ),
  };
  const findings = findingsOf({ ...settings, ledger, scores, measurement, builder, figures, facts: census.facts });
  return { schema_version: 1, conclusion: conclusionOf({ ...figures, findings }), ...figures, findings };
}
