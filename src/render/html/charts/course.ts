import type { Finding } from "../../../audit/findings/finding.js";
import { topicOf } from "../../../audit/findings/index.js";
import type { Report, Trend } from "../../../audit/report.js";
import type { Behaviour } from "../../../behaviours/behaviour.js";
import { counted, decimal, integer } from "../../../rollout/wording.js";
import { changeOf, leadingTerms, payAt, type Series, type Story, seriesOf, storiesOf } from "../../trends.js";
import { badge, card, disclosure } from "../blocks.js";
import { type Content, type Markup, note, shortText } from "../markup.js";
import { PAINT } from "./plot.js";
import { axisAround, type Panel, rangeOf, sharePanel, stepCharts } from "./steps.js";

const MOST_PANELS_OF_TERMS = 3;

/** The reward and its terms have axes of one length, each around its own level, so their moves can be compared. */
function payPanels(trend: Trend, terms: readonly string[]): Panel[] {
  const paid = [
    { title: "Mean reward", series: seriesOf(trend, ({ reward }) => reward), colour: "currentColor" },
    ...terms.map((name) => ({
      title: `Term: ${shortText(name)}`,
      series: seriesOf(trend, (point) => payAt(point, name)),
      colour: PAINT.neutral,
    })),
  ];
  const length = Math.max(...paid.map(({ series }) => rangeOf(series)).map(([low, high]) => high - low));
  return paid.map((one) => ({ ...one, axis: axisAround(one.series, length), show: decimal }));
}

function successPanel(trend: Trend): Panel {
  return sharePanel(
    "Success rate",
    seriesOf(trend, ({ success }) => success),
    PAINT.success,
  );
}

function lengthPanel(trend: Trend): Panel {
  const series: Series = seriesOf(trend, ({ length }) => length);
  const axis = axisAround(series, rangeOf(series)[1] / 2);
  return { title: "Length of replies", series, axis, colour: PAINT.neutral, show: (mean) => integer(Math.round(mean)) };
}

export function behaviourPanel({ shares, onset }: Behaviour): Panel {
  const series = shares.map(({ step, last_step, share }) => ({ step, last_step, value: share, rollouts: 1 }));
  return { ...sharePanel("Rollouts with the phrase", series, PAINT.failure), onset: onset ?? undefined };
}

/** Shortcuts come first among the behaviours, in the order of their findings. */
function shortcutOf(finding: Finding, { findings, behaviours }: Report): Behaviour | undefined {
  return behaviours?.[findings.filter(({ code }) => topicOf(code) === "behaviour").indexOf(finding)];
}

/** What a finding is about, with its own onset and the figures of the steps that it compares. */
export function onsetCharts(finding: Finding, report: Report): Content {
  const { code, run, onset, component, periods } = finding;
  const trend = report.trends.find((one) => one.run === (run ?? null));
  if (onset === undefined || !trend) return undefined;
  const dated = (panel: Panel, figure: "reward" | "success" | "length" | "term"): Panel => {
    const [before, after] = [periods?.before, periods?.after].map((period) => {
      const value = period?.[figure];
      return period && typeof value === "number" ? { first: period.first, last: period.last, value } : undefined;
    });
    return { ...panel, onset, change: before && after ? { before, after } : changeOf(panel.series) };
  };
  const [reward, term] = payPanels(trend, component === undefined ? [] : [component]);
  const shortcut = shortcutOf(finding, report);
  return stepCharts([
    ...(shortcut ? [behaviourPanel(shortcut)] : []),
    ...(term ? [dated({ ...term, colour: PAINT.failure, badge: badge("bad", "to blame") }, "term")] : []),
    ...(code === "length_drift" ? [dated(lengthPanel(trend), "length")] : []),
    dated(reward!, "reward"),
    dated(successPanel(trend), "success"),
  ]);
}

function wholeCourse(panels: readonly Panel[]): Content {
  return stepCharts(panels.map((panel) => ({ ...panel, change: changeOf(panel.series) })));
}

const runName = ({ run }: Trend): string => shortText(run ?? "(none)");

/** The values of `--define` over the steps, with a card for each run. */
export function definedCards(report: Report, most: number): Content {
  const names = Object.keys(report.defined ?? {});
  const stories = storiesOf(report).filter(({ points }) => points.length > 1);
  return stories.slice(0, most).map((story) => {
    const panels = names.map((name) => {
      const series = seriesOf(story, ({ defined }) => defined?.[name]);
      return { title: name, series, axis: axisAround(series, 0), colour: PAINT.failure, show: decimal };
    });
    const charts = wholeCourse(panels);
    return charts && card(`Defined values${stories.length > 1 ? ` in run ${runName(story)}` : ""}`, "", charts);
  });
}

/** Folded where a finding has drawn the run already. */
function storyCard(story: Story, isAlone: boolean): Markup {
  const title = isAlone ? "The course of the run" : `Run ${runName(story)}`;
  const count = new Set(story.points.flatMap((point) => Object.keys(point.terms))).size;
  const chosen = count > MOST_PANELS_OF_TERMS ? ` Of ${counted(count, "term")}, these moved most.` : "";
  const [reward, ...terms] = payPanels(story, leadingTerms(story, MOST_PANELS_OF_TERMS));
  const panels = [reward!, successPanel(story), ...terms, lengthPanel(story)];
  const whole = card(title, `From the first quarter of the run to the last.${chosen}`, wholeCourse(panels));
  return story.findings.length > 0 ? disclosure(`${title}, from start to end`, whole) : whole;
}

/** A card for each run of two steps or more, those with findings first. */
export function courseCards(report: Report, most: number): Content[] {
  const stories = storiesOf(report).filter(({ points }) => points.length > 1);
  const cards = stories.slice(0, most).map((story) => storyCard(story, report.trends.length === 1));
  const rest = `${counted(stories.length - most, "more run")} not drawn, none graver than these. --by run lists them.`;
  return stories.length > most ? [...cards, note(rest)] : cards;
}
