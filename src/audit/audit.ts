import { behavioursOf } from "../behaviours/search.js";
import { ensured } from "../rollout/collections.js";
import { type Group, groupAt } from "../run/group.js";
import type { Run } from "../run/run.js";
import { conclusionOf } from "./conclusion.js";
import { type Course, Courses, coursesOf } from "./course/courses.js";
import { successCandidates } from "./course/likely-outcome.js";
import { trendOf } from "./course/trend.js";
import { describeGroup, shownRows } from "./describe.js";
import type { Commands } from "./findings/finding.js";
import { findingsOf } from "./findings/index.js";
import { summariseSpec } from "./findings/spec-summary.js";
import { type Slice, slicesOf } from "./measure/breakdown.js";
import { Census } from "./measure/census.js";
import { ComponentSummaries } from "./measure/components.js";
import { intervalsOf } from "./measure/intervals.js";
import {
  breakdownKeys,
  breakdownMeter,
  type Measured,
  reportMeter,
  stretchesOf,
  stretchMeasurer,
} from "./measure/pass.js";
import { dimensionFor, familiesOf, namedBy, nodesOf, stepsOf } from "./measure/summaries.js";
import { Totals } from "./measure/totals.js";
import { METRICS } from "./metrics/index.js";
import { type Measure, ratio } from "./metrics/measure.js";
import { highScoringSuccesses } from "./metrics/pay.js";
import type { Report } from "./report.js";
import { shortlistOf, summariseTasks } from "./tasks/audit-tasks.js";
import { bestOfN } from "./teaching/best-of-n.js";
import { creditAgreement } from "./teaching/credit.js";
import { SelectionPressure } from "./teaching/selection.js";
import { unauditedOf } from "./unaudited.js";

export interface ReportSettings {
  /** The column or path of the report's `breakdown`, if it is to have one. */
  readonly by: string | undefined;
  readonly commands: Commands;
  readonly inputs: readonly string[];
  /** Finishes the pass over the groups, if other threads have begun it. */
  readonly measuredElsewhere?: (() => Promise<Measured[]>) | undefined;
}

/** A course is added up in order, so only a thread that measures every block can do that on its way. */
function measureAlone(run: Run, by: string | undefined): [Course[], Measured[]] {
  const courses = new Courses(run);
  const stretches = stretchesOf(run).map(stretchMeasurer(run, by, (block) => courses.add(block)));
  return [courses.finish(), stretches];
}

export async function audit(run: Run, { by, commands, inputs, measuredElsewhere }: ReportSettings): Promise<Report> {
  const [courses, stretches] = measuredElsewhere ? [coursesOf(run), await measuredElsewhere()] : measureAlone(run, by);
  const parts = <Key extends keyof Measured>(key: Key): Measured[Key][] => stretches.map((stretch) => stretch[key]);

  const meter = reportMeter(run);
  const totals = new Totals(meter, parts("totals"));
  const { metrics, defined } = meter.figuresOf(totals.tally);
  const intervals = intervalsOf(meter, parts("clusters"));
  const agreement = creditAgreement(run, parts("credits"));
  metrics.credit_concordance = ratio(agreement.u, agreement.v);
  if (agreement.interval()) intervals.credit_concordance = agreement.interval()!;

  const census = new Census(run, parts("counts"));
  const input = census.input();
  const components = new ComponentSummaries(run, parts("terms"));
  const selection = new SelectionPressure(run, parts("covariances"));
  const slices = new Map(
    breakdownKeys(run, by).map((key, at): [string, Slice[]] => [
      key,
      slicesOf(
        breakdownMeter(run),
        dimensionFor(run, key),
        parts("breakdowns").map((all) => all[at]!),
      ),
    ]),
  );
  const breakdown = by === undefined ? undefined : namedBy(run, by, slices.get(by)!);
  // One huge group can be the worst by every measure.
  const groups = new Map<number, Group>();
  const worstGroups = (measure: Measure): Group[] =>
    totals.worstGroups(measure).map((index) => ensured(groups, index, () => groupAt(run, index)));
  const shortlist = shortlistOf(run, parts("wholeTasks"), parts("tasks"));
  const figures = {
    spec: summariseSpec(run),
    settings: { threshold: run.settings.threshold, advantage: run.settings.advantage },
    inputs,
    input,
    reports: census.reports(),
    labels: run.notes.labels,
    metrics,
    intervals,
    defined,
    components: components.overall(),
    selection: selection.result(),
    best_of_n: bestOfN(parts("ranks")),
    families: familiesOf(run, slices.get("family") ?? []),
    steps: stepsOf(run, slices.get("step") ?? [], components),
    trends: courses.map((course) => trendOf(course, run.defined.names)),
    by,
    breakdown,
    tasks: by === "task" ? breakdown : undefined,
    task_summary: run.columns.task.exists ? summariseTasks(run, shortlist) : undefined,
    nodes: nodesOf(run),
    success_candidates: input.unknown_outcome === input.rollouts ? successCandidates(run) : undefined,
    ...behavioursOf(run),
    distribution: census.distribution(),
    high_scoring_successes: totals.of(highScoringSuccesses)!,
    worst_groups: worstGroups(METRICS.min_margin).map((group) => describeGroup(group, shownRows(group))),
  };
  const findings = findingsOf({
    run,
    totals,
    courses,
    figures,
    worstGroups,
    flakiest: shortlist.flakiest,
    scored: input.rollouts - input.unscored,
    outcomeSources: census.outcomeSources(),
    selection,
    commands,
  });
  return {
    schema_version: 1,
    conclusion: conclusionOf({ ...figures, findings, unaudited: unauditedOf(run, figures) }),
    ...figures,
    findings,
  };
}
