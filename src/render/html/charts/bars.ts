import { rect, ruleX, text } from "@observablehq/plot";
import { type Markup, shortText } from "../markup.js";
import { chart, PAINT, type Span } from "./plot.js";

export interface Bar {
  readonly name: string;
  readonly share: number | null;
  readonly value: string;
}

export const MOST_BARS = 12;
const ROW_HEIGHT = 34;
// In ems, at the size that text has on a phone.
const LINE_WIDTH = 25;
const DIGIT_WIDTH = 0.6;

/** Names stand above their bars, which leaves both the full width of a phone. */
export function shareBars(description: string, bars: readonly Bar[], fill: string, [low, high]: Span = [0, 1]): Markup {
  const rows = bars.map((bar, row) => ({ ...bar, middle: row + 0.25, top: row + 0.52, bottom: row + 0.82 }));
  const band = { y1: "top", y2: "bottom" };
  return chart(`${description}: ${bars.map(({ name, value }) => `${shortText(name, 30)} ${value}`).join("; ")}`, {
    height: ROW_HEIGHT * bars.length,
    margin: 0,
    x: { domain: [low, high], axis: null },
    y: { domain: [bars.length, 0], axis: null },
    marks: [
      rect(rows, { ...band, x1: low, x2: high, fill: PAINT.track }),
      rect(rows, { ...band, x1: 0, x2: "share", fill }),
      low < 0 ? ruleX(rows, { ...band, x: 0, insetBottom: -3 }) : null,
      text(rows, {
        y: "middle",
        frameAnchor: "left",
        text: ({ name }: Bar) => shortText(name),
        lineWidth: LINE_WIDTH - DIGIT_WIDTH * Math.max(...bars.map(({ value }) => value.length)),
        textOverflow: "ellipsis-middle",
      }),
      text(rows, { y: "middle", frameAnchor: "right", text: "value", fill: PAINT.muted }),
    ],
  });
}
