import { dot, line, rect, ruleX, text } from "@observablehq/plot";
import { percent } from "../../../rollout/wording.js";
import { type Change, changeText, type Series } from "../../trends.js";
import { type Content, html, type Markup } from "../markup.js";
import { chart, type Extent, PAINT, spanOf, ticksOf, tickText } from "./plot.js";

const MOST_DOTS = 20;
const PANEL_WIDTH = 320;
/** A narrower axis would make the noise of a steady rate look like a story. */
const LEAST_RATE_SPAN = 0.3;

/** One quantity over the steps. */
export interface Panel {
  readonly title: string;
  readonly series: Series;
  readonly axis: Extent;
  readonly colour: string;
  readonly show: (value: number) => string;
  /** The figures to state. With an onset, their steps are shaded. */
  readonly change?: Change | undefined;
  readonly onset?: number | undefined;
  readonly badge?: Content;
}

export function rangeOf(series: Series): Extent {
  const values = series.map(({ value }) => value);
  return [Math.min(...values), Math.max(...values)];
}

/** An axis of at least this length around the values. It goes below 0 only if they do. */
export function axisAround(series: Series, length: number, top = Infinity): Extent {
  const [low, high] = rangeOf(series);
  const span = Math.max(length, high - low);
  const start = Math.min(top - span, Math.max(low < 0 ? -Infinity : 0, (low + high - span) / 2));
  return spanOf([start, start + span]);
}

export function sharePanel(title: string, series: Series, colour: string): Panel {
  return { title, series, colour, axis: axisAround(series, LEAST_RATE_SPAN, 1), show: percent };
}

function panel({ title, series, axis, colour, show, change, onset, badge }: Panel, steps: Extent): Markup {
  const tick = show === percent ? (share: number) => `${Math.round(share * 100)}%` : tickText;
  const points = series.map(({ step, last_step, value }) => [(step + last_step) / 2, value]);
  const onsets = onset === undefined ? [] : [onset];
  const shaded = onset === undefined || !change ? [] : [change.before, change.after];
  const drawing = chart(`${title} by step`, {
    width: PANEL_WIDTH,
    height: 150,
    marginTop: 18,
    marginRight: 20,
    marginBottom: 24,
    marginLeft: Math.max(42, 14 + 8 * Math.max(...axis.map((end) => tick(Number(end.toPrecision(4))).length))),
    x: { domain: steps, ticks: ticksOf(steps, 30, 1), tickFormat: tickText, label: null },
    y: { domain: axis, inset: 4, ticks: 3, grid: true, tickSize: 0, tickFormat: tick, label: null },
    marks: [
      rect(shaded, { x1: "first", x2: "last", fill: PAINT.neutral, fillOpacity: 0.12 }),
      ruleX(onsets, { stroke: PAINT.failure, strokeDasharray: "4 3" }),
      text(onsets, {
        x: (step: number) => step,
        text: (step: number) => `onset: step ${step}`,
        frameAnchor: "top",
        textAnchor: onsets.some((step) => step > (steps[0] + steps[1]) / 2) ? "end" : "start",
        dy: -16,
        fill: PAINT.failure,
      }),
      line(points, { stroke: colour, strokeWidth: 2 }),
      points.length <= MOST_DOTS ? dot(points, { fill: colour, r: 2.5 }) : null,
    ],
  });
  return html`<div>
    <h4>${title} ${badge} ${change && html`<span class="note">${changeText(change, show)}</span>`}</h4>
    ${drawing}
  </div>`;
}

/** Side by side, over the same steps. A quantity that the log lacks is left out. */
export function stepCharts(panels: readonly Panel[]): Content {
  const drawn = panels.filter(({ series }) => series.length > 0);
  const steps = spanOf(drawn.flatMap(({ series }) => [series[0]!.step, series.at(-1)!.last_step]));
  return drawn.length > 0 && html`<div class="panels">${drawn.map((one) => panel(one, steps))}</div>`;
}
