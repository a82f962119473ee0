import { briefOf, type FindingCode } from "../audit/findings/index.js";
import { IS_WIDESPREAD } from "../audit/findings/widespread.js";
import { METRICS, type MetricName, type Metrics } from "../audit/metrics/index.js";
import type { FamilySummary, NamedSlice, Report, TrendPoint } from "../audit/report.js";
import { asNumber } from "../rollout/values.js";
import { decimal, integer, percent, plain } from "../rollout/wording.js";
import { hasError, metricText, orNone } from "./figures.js";
import { type Grid, type GridColumn, gridOf, outOf, type Room } from "./grids.js";
import { leadingTerms, payAt, type Story, stepsLabel, storiesOf } from "./trends.js";

const INVERTED = "(success, failure) pairs of one group in which the failure is paid more";

function metricColumn(head: string, name: MetricName, meaning?: string): GridColumn<NamedSlice> {
  return { head, ...(meaning && { meaning }), cell: ({ metrics }) => metricText(name, metrics[name]) };
}

function definedColumns(names: readonly string[]): GridColumn<Pick<NamedSlice, "defined">>[] {
  return names.map((name) => ({ head: name, cell: ({ defined }) => orNone(defined?.[name], decimal) }));
}

function firstColumns(by: string, { defined = {} }: Report): GridColumn<NamedSlice>[] {
  return [
    { head: by, cell: ({ name }) => name },
    { head: "scored", cell: ({ rollouts }) => integer(rollouts) },
    metricColumn("failed", "failure_rate"),
    metricColumn("reward", "mean_reward"),
    ...definedColumns(Object.keys(defined)),
  ];
}

/** Where all fail the mass is 100% under any reward, which says nothing. */
function tellingMass({ successes, failure_reward_mass }: Metrics): number {
  return successes ? (failure_reward_mass ?? 0) : 0;
}

function worseFirst({ metrics: a }: NamedSlice, { metrics: b }: NamedSlice): number {
  return (
    (b.inversions ?? 0) - (a.inversions ?? 0) ||
    (b.high_scoring_failures ?? 0) - (a.high_scoring_failures ?? 0) ||
    tellingMass(b) - tellingMass(a)
  );
}

/** The worst rows, worst first; rows named by numbers stay in their order. */
export function sliceGrid(report: Report, by: string, all: readonly FamilySummary[], room: Room): Grid {
  const worst = all.toSorted(worseFirst).slice(0, room.rows);
  const kept = new Set(worst);
  const isNumeric = by !== "task" && asNumber(all[0]?.name) !== undefined;
  const threshold = plain(report.settings.threshold);
  const grid = gridOf<FamilySummary>(isNumeric ? all.filter((slice) => kept.has(slice)) : worst, [
    ...firstColumns(by, report),
    {
      ...metricColumn("mass", "failure_reward_mass", METRICS.failure_reward_mass.meaning),
      bar: ({ metrics }) => metrics.failure_reward_mass,
    },
    metricColumn(`≥ ${threshold}`, "high_scoring_failures", "failures that score so much"),
    metricColumn("inverted", "inversions", INVERTED),
    { head: "D", meaning: "the divisor of passed checks", cell: ({ divisor }) => orNone(divisor, plain) },
    {
      head: "own D",
      meaning: "what `calibrate` would give on this log",
      cell: ({ own_quantile }) => orNone(own_quantile, plain),
    },
  ]);
  return outOf(grid, all.length, "worst", room.remedy);
}

/** Health and ranking are judged over all runs together, so a run's own line goes by its figures. The gravest first. */
const SIGNS: [FindingCode, (metrics: Metrics, rollouts: number, report: Report) => unknown][] = [
  ["paid_empty_responses", (m) => m.paid_empty_responses],
  ["unpaid_answers", (m) => m.unpaid_answers],
  ["inversions", (m) => m.inversions],
  ["ties", (m) => m.ties],
  ["high_scoring_failures", (m, _, report) => m.high_scoring_failures && hasError(report, "high_scoring_failures")],
  ["all_checks_passed_gate_failed", (m) => m.all_checks_passed_gate_failed],
  ["false_pass_rate", (m) => m.false_pass_rate],
  ["false_fail_rate", (m) => m.false_fail_rate],
  ["inconsistent_rewards", (m) => m.inconsistent_rewards],
  ["error_rate", IS_WIDESPREAD.error_rate],
  ["empty_responses", IS_WIDESPREAD.empty_responses],
  ["truncation_rate", IS_WIDESPREAD.truncation_rate],
  ["duplicate_responses", IS_WIDESPREAD.duplicate_responses],
  ["flat_groups", IS_WIDESPREAD.flat_groups],
];

/** A line for each run, those with a finding of their own first. */
export function runGrid(report: Report, room: Room): Grid {
  const stories = new Map(storiesOf(report).map((story) => [story.run ?? "(none)", story.findings]));
  const places = new Map(report.findings.map((finding, at) => [finding, at]));
  const runs = (report.breakdown ?? []).map((slice) => {
    const { metrics, rollouts } = slice;
    const own = stories.get(slice.name) ?? [];
    const signs = SIGNS.filter(([, shows]) => shows(metrics, rollouts, report));
    const words = [
      ...own.map((finding) => briefOf(finding.code, metrics, finding)),
      ...signs.map(([code]) => briefOf(code, metrics)),
    ];
    const rank = own[0] ? places.get(own[0])! - places.size : signs[0] ? SIGNS.indexOf(signs[0]) : SIGNS.length;
    const more = words.length > room.signs ? ` +${words.length - room.signs}` : "";
    const said = words.slice(0, room.signs).join(", ") + more;
    return { ...slice, rank, words: said || (metrics.pairs ? "nothing" : "ranking untested") };
  });
  runs.sort((a, b) => a.rank - b.rank || worseFirst(a, b));
  const grid = gridOf<(typeof runs)[number]>(runs.slice(0, room.rows), [
    ...firstColumns("run", report),
    { head: "what stands out", isWords: true, cell: ({ words }) => words },
  ]);
  return outOf(grid, runs.length, "worst", room.remedy);
}

export function stepGrid(story: Story, room: Room): Grid {
  const holdsOnset = ({ step, last_step }: TrendPoint): boolean =>
    story.findings.some(({ onset }) => onset! >= step && onset! <= last_step);
  const terms = leadingTerms(story, room.terms);
  const grid = gridOf<TrendPoint>(story.points, [
    { head: "step", cell: (point) => `${stepsLabel(point)}${holdsOnset(point) ? " onset" : ""}` },
    { head: "reward", cell: ({ reward }) => decimal(reward) },
    { head: "success", cell: ({ success }) => orNone(success, percent) },
    { head: "length", cell: ({ length }) => orNone(length, (mean) => integer(Math.round(mean))) },
    { head: "inverted", meaning: INVERTED, cell: ({ pairs, inversions }) => (pairs > 0 ? integer(inversions) : "") },
    ...definedColumns(Object.keys(story.points[0]?.defined ?? {})),
    ...terms.map((name): GridColumn<TrendPoint> => ({ head: name, cell: (point) => decimal(payAt(point, name)) })),
  ]);
  const ofTerms = terms.length > 0 ? ["Each term is its mean pay; those that moved most come first."] : [];
  return { ...grid, notes: [[...grid.notes!, ...ofTerms].join(" ")].filter(Boolean) };
}
