import { gridY, type Markish, rect, ruleX, ruleY, text } from "@observablehq/plot";
import type { Distribution, Report } from "../../../audit/report.js";
import { counted, decimal, plain } from "../../../rollout/wording.js";
import { card, subheading } from "../blocks.js";
import { type Content, type Markup, note } from "../markup.js";
import { chart, PAINT, type Span, spanOf, tickText } from "./plot.js";

const SERIES = {
  successes: { direction: 1, fill: PAINT.success, ink: PAINT.success, label: ["success", "successes"] },
  failures: { direction: -1, fill: PAINT.hatched, ink: PAINT.failure, label: ["failure", "failures"] },
  unknown: { direction: 1, fill: PAINT.neutral, ink: PAINT.muted, label: ["of unknown outcome", "of unknown outcome"] },
} as const;
type SeriesName = keyof typeof SERIES;

// One high-scoring failure among a million must still show.
const LEAST_HEIGHT = 0.025;
// Keeps the tallest bar clear of its label.
const HEADROOM = 1.32;

interface Scales {
  readonly names: SeriesName[];
  readonly rewards: Span;
  readonly tallest: number;
}

const total = (counts: number[]): number => counts.reduce((sum, count) => sum + count, 0);
const holds = ([low, high]: Span, value: number): boolean => value >= low && value <= high;

/** Stretches to the threshold, unless that would squeeze the rewards into a corner. */
function scalesOf(reports: readonly Report[], names: SeriesName[]): Scales {
  const distributions = reports.map(({ distribution }) => distribution);
  const { threshold } = reports[0]!.settings;
  const [low, high] = spanOf(distributions.flatMap(({ low, high }) => [low, high]));
  const isNear = holds([low - (high - low), high + (high - low)], threshold);
  return {
    names,
    rewards: isNear ? spanOf([low, high, threshold]) : [low, high],
    tallest: Math.max(...distributions.flatMap((bins) => names.flatMap((name) => bins[name]))),
  };
}

function seriesMarks(distribution: Distribution, name: SeriesName, { rewards, tallest }: Scales): Markish[] {
  const { low, high, [name]: counts } = distribution;
  const { direction, fill, ink, label } = SERIES[name];
  const width = (high - low) / counts.length;
  // A spec whose rewards are all equal, or close beside another's, still gets a bar.
  const halfWidth = Math.max(width, (rewards[1] - rewards[0]) / 100) / 2;
  const bins = counts.flatMap((count, bin) => {
    const [from, to] = [low + bin * width, low + (bin + 1) * width];
    const middle = from + width / 2;
    const y2 = direction * Math.max(count, tallest * LEAST_HEIGHT);
    const title = `${decimal(from)} to ${decimal(to)}: ${counted(count, label[0], label[1])}`;
    return count > 0 ? [{ x1: middle - halfWidth, x2: middle + halfWidth, y2, title }] : [];
  });
  return [
    rect(bins, { x1: "x1", x2: "x2", y1: 0, y2: "y2", title: "title", fill, insetLeft: 0.5, insetRight: 0.5 }),
    text([`${direction > 0 ? "▲" : "▼"} ${counted(total(counts), label[0], label[1])}`], {
      frameAnchor: direction > 0 ? "top-left" : "bottom-left",
      dy: 5 * direction,
      fill: ink,
      stroke: PAINT.card,
      strokeWidth: 5,
      fontWeight: 600,
    }),
  ];
}

function thresholdMarks(threshold: number, rewards: Span): Markish[] {
  if (!holds(rewards, threshold)) return [];
  const position = (threshold - rewards[0]) / (rewards[1] - rewards[0]);
  return [
    ruleX([threshold], { strokeDasharray: "4 3" }),
    text([`threshold ${plain(threshold)}`], {
      x: threshold,
      frameAnchor: "top",
      lineAnchor: "bottom",
      textAnchor: position > 0.8 ? "end" : position < 0.2 ? "start" : "middle",
      dy: -5,
    }),
  ];
}

function histogram({ distribution, settings }: Report, scales: Scales): Content {
  const { names, rewards, tallest } = scales;
  if (names.every((name) => total(distribution[name]) === 0)) return undefined;
  const isMirrored = names.includes("failures");
  const unit = 10 ** Math.floor(Math.log10(tallest));
  const roundCount = Math.floor(tallest / unit) * unit;
  const ticks = isMirrored ? [-roundCount, 0, roundCount] : [0, roundCount];
  return chart(`Histogram of rewards from ${decimal(distribution.low)} to ${decimal(distribution.high)}`, {
    height: isMirrored ? 240 : 150,
    marginTop: 20,
    marginRight: 12,
    marginBottom: 38,
    marginLeft: 40,
    x: { domain: rewards, inset: 4, ticks: 5, tickFormat: tickText, label: "reward", labelAnchor: "center" },
    y: {
      domain: [isMirrored ? -tallest * HEADROOM : 0, tallest * HEADROOM],
      ticks,
      tickSize: 0,
      tickFormat: (count: number) => tickText(Math.abs(count)),
      label: null,
    },
    marks: [
      gridY(ticks),
      thresholdMarks(settings.threshold, rewards),
      names.map((name) => seriesMarks(distribution, name, scales)),
      ruleY([0], { stroke: PAINT.muted }),
    ],
  });
}

export function distributionCard(reports: readonly Report[]): Markup | undefined {
  const scored = reports.filter(({ metrics }) => metrics.mean_reward !== null);
  if (scored.length === 0) return undefined;
  const [known, unknown] = [scalesOf(scored, ["successes", "failures"]), scalesOf(scored, ["unknown"])];
  const { threshold } = scored[0]!.settings;
  const hasOutcomes = scored.some(({ metrics }) => metrics.successes || metrics.failures);
  const caption = hasOutcomes ? "Rollouts by reward: successes above the line, failures below." : "Rollouts by reward.";
  const side = threshold > known.rewards[1] ? "above" : "below";
  return card("Who gets the reward", reports.length > 1 ? `${caption} The specs share both scales.` : caption, [
    scored.map((report) => [
      reports.length > 1 && subheading(report.spec.name),
      histogram(report, known),
      histogram(report, unknown),
    ]),
    !holds(known.rewards, threshold) && note(`The threshold, ${plain(threshold)}, is far ${side} every reward.`),
  ]);
}
