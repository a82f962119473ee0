import type { Finding } from "../audit/findings/finding.js";
import type { Change, Comparison } from "../audit/investigate/compare.js";
import type { MetricName } from "../audit/metrics/index.js";
import type { Report } from "../audit/report.js";
import { TOLERANCE } from "../rollout/values.js";
import { counted, integer } from "../rollout/wording.js";
import { hasError, metricLabel, metricText } from "./figures.js";
import type { Grid } from "./grids.js";

export const BETTER = "✓ ";
const CHANCE = 0.5;

/** The metrics to compare, each with the side that is better, if one is. A signal may be noise, so it has none. */
const COMPARED: Partial<Record<MetricName, "lower" | "higher" | undefined>> = {
  inversions: "lower",
  ties: "lower",
  failure_reward_mass: "lower",
  high_scoring_failures: "lower",
  all_checks_passed_gate_failed: undefined,
  full_potential_failures: "lower",
  paid_empty_responses: "lower",
  unpaid_answers: "lower",
  failure_advantage_share: "lower",
  signal_to_failures: "lower",
  credit_concordance: "higher",
  min_margin: undefined,
  flat_groups: undefined,
  all_fail_groups_with_signal: undefined,
  mean_reward: undefined,
};
const NAMES = Object.keys(COMPARED) as MetricName[];

/** Those that a headline names, in words that follow "lowers" or "raises". */
const HEADLINED: Partial<Record<MetricName, string>> = {
  inversions: "inverted pairs",
  ties: "tied pairs",
  failure_reward_mass: "the failures' share of the reward",
  signal_to_failures: "the failures' share of the positive advantage",
  high_scoring_failures: "high-scoring failures",
  full_potential_failures: "failures at full potential",
  paid_empty_responses: "paid empty replies",
  unpaid_answers: "unpaid right answers",
};

/** A constant added to the reward moves these, and changes nothing in training. */
const OF_LEVEL: readonly MetricName[] = [
  "failure_reward_mass",
  "high_scoring_failures",
  "paid_empty_responses",
  "unpaid_answers",
];

/** Lower is better; undefined if the figure judges nothing. */
function badness(name: MetricName, report: Report): number | undefined {
  const value = report.metrics[name];
  if (OF_LEVEL.includes(name) && !report.spec.has_fixed_scale) return undefined;
  if (COMPARED[name] === undefined || typeof value !== "number") return undefined;
  // On a reward of another scale they are harmless.
  if (name === "high_scoring_failures" && !hasError(report, name)) return 0;
  // Within its interval of chance, one concordance is no better than another.
  if (name === "credit_concordance" && !((report.intervals[name]?.[0] ?? 0) > CHANCE)) return -CHANCE;
  return COMPARED[name] === "lower" ? value : -value;
}

/** The texts of one figure under each spec, with the best marked if another is worse. */
function withBestMarked(texts: string[], badnesses: (number | undefined)[]): string[] {
  const known = badnesses.filter((value) => value !== undefined);
  const least = Math.min(...known);
  const differ = new Set(texts.filter((_, at) => badnesses[at] !== undefined)).size > 1;
  const isDecided = differ && Math.max(...known) - least > TOLERANCE;
  return texts.map((text, at) => (isDecided && badnesses[at]! - least <= TOLERANCE ? BETTER + text : text));
}

function joined(parts: string[]): string {
  return parts.length > 1 ? `${parts.slice(0, -1).join(", ")} and ${parts.at(-1)}` : parts[0]!;
}

/** What moved in one direction: -1 for the better, 1 for the worse. */
function moves(base: Report, other: Report, direction: number): string[] {
  return NAMES.flatMap((name) => {
    const [from, to] = [base, other].map(({ metrics }) => metricText(name, metrics[name]));
    const rise = (badness(name, other) ?? Number.NaN) - (badness(name, base) ?? Number.NaN);
    const isPlain = direction * (other.metrics[name]! - base.metrics[name]!) > 0;
    return HEADLINED[name] && from !== to && isPlain && direction * rise > 0
      ? `${HEADLINED[name]} from ${from} to ${to}`
      : [];
  });
}

function changeSentence(base: Report, other: Report, change: Change): string {
  const { pairs_broken, signal_gained, signal_lost } = change;
  if (change.same_advantages)
    return `${other.spec.name} gives the same advantages as ${base.spec.name}, up to scale, so it would train alike.`;
  const [lowered, raised] = [moves(base, other, -1), moves(base, other, 1)];
  const concordance = other.metrics.credit_concordance ?? undefined;
  const worth =
    concordance === undefined
      ? "which may be noise"
      : `credit concordance ${metricText("credit_concordance", concordance)}; chance is 50%`;
  const gains = [
    lowered.length > 0 && `lowers ${joined(lowered)}`,
    signal_gained > 0 && `gives ${counted(signal_gained, "flat group")} a signal (${worth})`,
  ].filter(Boolean);
  const unscored = other.input.unscored - base.input.unscored;
  const losses = [
    raised.length > 0 && `raises ${joined(raised)}`,
    pairs_broken > 0 && `misranks ${counted(pairs_broken, "pair")} that ${base.spec.name} gets right`,
    signal_lost > 0 && `leaves ${counted(signal_lost, "more group")} flat`,
    unscored > 0 && `cannot score ${counted(unscored, "more rollout")}`,
  ].filter(Boolean);
  const clauses = [gains, losses].filter((some) => some.length > 0).map((some) => some.join(", and "));
  const same = base.metrics.pairs ? "changes none of the main figures" : "cannot be judged: no pair has both outcomes";
  return `Against ${base.spec.name}, ${other.spec.name} ${clauses.join(", but ") || same}.`;
}

/** For each spec but the first. */
export function changeSentences({ reports, changes }: Comparison): string[] {
  return changes.map((change, at) => changeSentence(reports[0]!, reports[at + 1]!, change));
}

/** Names the spec that is better than each of the others, if there is one. */
export function preference({ reports, preference: preferred }: Comparison): string | undefined {
  if (!preferred) return undefined;
  const { spec, by, cures } = preferred;
  const { findings } = reports.find((report) => report.spec.name === spec)!;
  const why = [
    by === "pairs" && `misranks ${reports.length > 2 ? "the fewest" : "fewer"} pairs`,
    cures.length > 0 && `cures the ${cures.length > 1 ? "errors" : "error"} ${joined(cures)}`,
    by === "failure_reward_mass" && "ranks as well and pays failures less",
  ].filter((part) => part !== false);
  const left = findings.filter(({ severity }) => severity !== "info").length;
  const isCircular = findings.some(({ code }) => code === "circular_success");
  return [
    `Of these, prefer ${spec}: it ${why.join(", and ")}.`,
    isCircular && "It only restates the outcome, so it is as good as that is.",
    left > 0 && `It still has ${counted(left, "finding")} to read.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** Each spec's own findings, and once those that no choice of spec cures. Findings are the same if they agree in `by`. */
export function splitFindings(
  reports: readonly Report[],
  by: "title" | "code" = "title",
): { own: Finding[][]; shared: Finding[] } {
  const keyOf = (finding: Finding): string => `${finding.severity} ${finding[by]}`;
  const keys = reports.map(({ findings }) => new Set(findings.map(keyOf)));
  const isShared = (finding: Finding): boolean => keys.every((some) => some.has(keyOf(finding)));
  return {
    own: reports.map(({ findings }) => findings.filter((finding) => !isShared(finding))),
    shared: reports[0]!.findings.filter(isShared),
  };
}

const CHANGES = {
  pairs_fixed: "Pairs fixed",
  pairs_broken: "Pairs broken",
  signal_gained: "Groups that gain a signal",
  signal_lost: "Groups that lose a signal",
} as const;

/** The figures that differ come first. */
export function comparisonGrid({ reports, changes }: Comparison): Grid & { readonly metrics: MetricName[] } {
  const textsOf = (name: MetricName): string[] =>
    reports.map(({ metrics }) => (typeof metrics[name] === "number" ? metricText(name, metrics[name]) : "–"));
  const differs = (name: MetricName): number => Number(new Set(textsOf(name)).size > 1);
  const isHealth = (name: MetricName): boolean => name === "paid_empty_responses" || name === "unpaid_answers";
  const metrics = NAMES.filter((name) =>
    reports.some((report) => (isHealth(name) ? report.metrics[name] : typeof report.metrics[name] === "number")),
  ).sort((a, b) => differs(b) - differs(a));
  const rows = metrics.map((name) => [
    metricLabel(name, reports[0]!),
    ...withBestMarked(
      textsOf(name),
      reports.map((report) => badness(name, report)),
    ),
  ]);
  if (new Set(reports.map(({ input }) => input.unscored)).size > 1)
    rows.push(["Unscored", ...reports.map(({ input }) => integer(input.unscored))]);
  for (const key of Object.keys(CHANGES) as (keyof typeof CHANGES)[]) {
    if (changes.some((change) => change[key] > 0))
      rows.push([CHANGES[key], "", ...changes.map((change) => integer(change[key]))]);
  }
  const isMarked = rows.some((row) => row.some((cell) => cell.startsWith(BETTER)));
  const notes = isMarked ? [`${BETTER}marks the better side.`] : [];
  return { head: ["", ...reports.map(({ spec }) => spec.name)], rows, notes, metrics };
}
