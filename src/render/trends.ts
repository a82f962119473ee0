import type { Finding } from "../audit/findings/finding.js";
import type { Report, Trend, TrendPoint } from "../audit/report.js";
import { sumOf } from "../rollout/collections.js";

/** A term's mean pay in the first and the last quarter of a run. */
export interface Move {
  readonly name: string;
  readonly before: number;
  readonly after: number;
  /** From its lowest point to its highest, which also catches a term that fell and came back. */
  readonly range: number;
}

/** A run with its findings, the gravest first. */
export interface Story extends Trend {
  readonly findings: Finding[];
}

export function payAt({ terms }: TrendPoint, name: string): number {
  return Object.hasOwn(terms, name) ? terms[name]! : 0;
}

/** One quantity over the steps of a run. */
export type Series = readonly (Pick<TrendPoint, "step" | "last_step" | "rollouts"> & { readonly value: number })[];

/** A quantity's mean over the steps from `first` to `last`. */
interface Level {
  readonly first: number;
  readonly last: number;
  readonly value: number;
}

export interface Change {
  readonly before: Level;
  readonly after: Level;
}

export function seriesOf({ points }: Trend, read: (point: TrendPoint) => number | null | undefined): Series {
  return points.flatMap((point) => {
    const [{ step, last_step, rollouts }, value] = [point, read(point)];
    return typeof value === "number" ? { step, last_step, rollouts, value } : [];
  });
}

function levelOf(series: Series): Level {
  const value = sumOf(series, ({ value, rollouts }) => value * rollouts) / sumOf(series, ({ rollouts }) => rollouts);
  return { first: series[0]!.step, last: series.at(-1)!.last_step, value };
}

/** From the first quarter to the last. */
export function changeOf(series: Series): Change | undefined {
  const quarter = Math.ceil(series.length / 4);
  return quarter > 0
    ? { before: levelOf(series.slice(0, quarter)), after: levelOf(series.slice(-quarter)) }
    : undefined;
}

/** A change depends on the steps that are compared, so it always names them. */
export function changeText({ before, after }: Change, show: (value: number) => string): string {
  const levelText = ({ first, last, value }: Level): string =>
    `${show(value)} (${first === last ? `step ${first}` : `steps ${first}–${last}`})`;
  return `${levelText(before)} → ${levelText(after)}`;
}

/** The largest first. */
export function movesOf(trend: Trend): Move[] {
  const moves = [...new Set(trend.points.flatMap(({ terms }) => Object.keys(terms)))].map((name) => {
    const series = seriesOf(trend, (point) => payAt(point, name));
    const [{ before, after }, pays] = [changeOf(series)!, series.map(({ value }) => value)];
    return { name, before: before.value, after: after.value, range: Math.max(...pays) - Math.min(...pays) };
  });
  const size = ({ before, after }: Move): number => Math.abs(after - before);
  return moves.sort((a, b) => size(b) - size(a) || b.range - a.range);
}

/** The terms to show of a run: those that a finding blames, then those that moved most. */
export function leadingTerms(story: Story, most: number): string[] {
  const blamed = story.findings.flatMap(({ component }) => component ?? []);
  return [...new Set([...blamed, ...movesOf(story).map(({ name }) => name)])].slice(0, most);
}

/** The runs with findings come first, the gravest of them first. */
export function storiesOf({ trends, findings }: Report): Story[] {
  const byRun = new Map<string | null | undefined, Finding[]>();
  for (const finding of findings) {
    if (finding.onset !== undefined) byRun.set(finding.run, [...(byRun.get(finding.run) ?? []), finding]);
  }
  const ranks = new Map([...byRun.keys()].map((run, rank) => [run, rank]));
  return trends
    .map((trend) => ({ ...trend, findings: byRun.get(trend.run) ?? [] }))
    .sort((a, b) => (ranks.get(a.run) ?? ranks.size) - (ranks.get(b.run) ?? ranks.size));
}

export function stepsLabel({ step, last_step }: Pick<TrendPoint, "step" | "last_step">): string {
  return step === last_step ? String(step) : `${step}–${last_step}`;
}
