import type { ScoredRow } from "../audit/report.js";
import { inertText } from "./inert.js";
import { renderJsonLines } from "./json.js";

const BATCH = 512;

function* inBatches(rows: Iterable<ScoredRow>): Generator<ScoredRow[]> {
  let batch: ScoredRow[] = [];
  for (const row of rows) {
    if (batch.push(row) < BATCH) continue;
    yield batch;
    batch = [];
  }
  yield batch;
}

export function* rowsAsJsonLines(rows: Iterable<ScoredRow>): Generator<string> {
  for (const batch of inBatches(rows)) yield renderJsonLines(batch);
}

/** A spreadsheet takes a cell that starts like a formula for one, unless an apostrophe comes first. */
function textCell(text: string | null | undefined): string {
  const cell = text ? inertText(text) : "";
  return /^\s*[=+\-@\uff1d\uff0b\uff0d\uff20]/.test(cell) ? `'${cell}` : cell;
}

function headerOf({ turns }: Partial<ScoredRow>, components: readonly string[]): string[] {
  return [
    ...["id", "task", "family", "success", "reward", "advantage"],
    ...components.map((name) => textCell(`components.${name}`)),
    ...["group", "step", "file", "line", ...(turns ? ["turns"] : [])],
  ];
}

function cellsOf(row: ScoredRow, components: readonly string[]): unknown[] {
  const { id, task, family, success, reward, advantage, turns } = row;
  const cells: unknown[] = [textCell(id), textCell(task), textCell(family), String(success ?? ""), reward, advantage];
  for (const name of components) cells.push(reward === null ? null : row.components[name]);
  cells.push(textCell(row.group), row.step, textCell(row.file), row.line);
  if (turns) cells.push(renderJsonLines([turns]).trimEnd());
  return cells;
}

/** Components are dotted columns, and turns are one cell of JSON. */
export async function* rowsAsCsv(rows: Iterable<ScoredRow>, components: readonly string[]): AsyncGenerator<string> {
  const { stringify } = await import("csv-stringify/sync");
  let isFirst = true;
  for (const batch of inBatches(rows)) {
    const cells = batch.map((row) => cellsOf(row, components));
    // Spreadsheets in some countries split cells at a semicolon. Line breaks are already escaped.
    yield stringify(isFirst ? [headerOf(batch[0] ?? {}, components), ...cells] : cells, {
      quoted_match: ";",
      quote_record_delimiter: false,
    });
    isFirst = false;
  }
}
