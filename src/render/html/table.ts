import { counted } from "../../rollout/wording.js";
import { BETTER } from "../comparison.js";
import type { Grid } from "../grids.js";
import { card, disclosure, prose } from "./blocks.js";
import { type Content, html, type Markup, note, shortText } from "./markup.js";

const ROWS_UNFOLDED = 10;
const LONGEST_CELL = 160;

/** Grows from the left, or from the middle if the column has values below 0. */
function barsOf(values: number[]): (row: number) => Markup {
  const full = Math.max(1, ...values.map(Math.abs));
  const zero = values.some((value) => value < -0.005) ? 50 : 0;
  return (row) => {
    const length = (values[row]! / full) * (100 - zero);
    const [x, width] = [Math.max(0, zero + Math.min(0, length)), Math.abs(length)].map((part) => part.toFixed(1));
    return html`<svg class="bar" aria-hidden="true"><rect x="${x}%" width="${width}%" height="100%"/></svg>`;
  };
}

function rowsFrom({ head, rows, bars = [], endsInWords }: Grid, from: number, to: number): Markup {
  const drawn = bars.map((values) => values && barsOf(values));
  const cell = (text: string, column: number, row: number): Markup => {
    const shown = shortText(text, LONGEST_CELL);
    if (column === 0) return html`<th scope="row">${shown}</th>`;
    return html`<td>${text.startsWith(BETTER) ? html`<b class="better">${shown}</b>` : shown}${drawn[column]?.(row)}</td>`;
  };
  const body = rows
    .slice(from, to)
    .map((row, at) => html`<tr>${row.map((text, column) => cell(text, column, from + at))}</tr>`);
  return html`<div class="scroll" tabindex="0"><div><table class="${endsInWords ? "words" : "numbers"}">
    <thead><tr>${head.map((text) => html`<th scope="col">${shortText(text, LONGEST_CELL)}</th>`)}</tr></thead>
    <tbody>${body}</tbody>
  </table></div></div>`;
}

/** The rows past `unfolded` open on a click, unless they are few. */
export function table(grid: Grid, unfolded = ROWS_UNFOLDED): Content {
  const { rows, notes = [] } = grid;
  const shown = rows.length > 2 * unfolded ? unfolded : rows.length;
  return [
    shown > 0 && rowsFrom(grid, 0, shown),
    shown < rows.length && disclosure(counted(rows.length - shown, "more row"), rowsFrom(grid, shown, rows.length)),
    notes.map((text) => note(prose(text))),
  ];
}

export function tableCard(title: string, grid: Grid, unfolded?: number): Content {
  return grid.rows.length > 0 && card(shortText(title), "", table(grid, unfolded));
}

export function foldedTable(title: string, grid: Grid): Content {
  return grid.rows.length > 0 && disclosure(shortText(title), table(grid, Infinity));
}
