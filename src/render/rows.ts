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
  return text ? inertText(text).replace(/^(?=\s*[=+\-@\uff1d\uff0b\uff0d\uff20])/, "'") : "";
}

/** Components are dotted columns, and turns are one cell of JSON. */
export async function* rowsAsCsv(rows: Iterable<ScoredRow>, components: readonly string[]): AsyncGenerator<string> {
  const { stringify } = await import("csv-stringify/sync");
  let isFirst = true;
  for (const batch of inBatches(rows)) {
    const cells = batch.map((row) => [
      ...[
        textCell(row.id),
        textCell(row.task),
        textCell(row.family),
        String(row.success ?? ""),
        row.reward,
        row.advantage,
      ],
      ...components.map((name) => (row.reward === null ? null : row.components[name])),
      ...[
        textCell(row.group),
        row.step,
        textCell(row.file),
        row.line,
        ...(row.turns ? [renderJsonLines([row.turns]).trimEnd()] : []),
      ],
    ]);
    const header = [
      ...[
        "id",
        "task",
        "family",
        "success",
        "reward",
        "advantage",
        ...components.map((name) => textCell(`components.${name}`)),
      ],
      ...["group", "step", "file", "line", ...(batch[0]?.turns ? ["turns"] : [])],
    ];
    // Spreadsheets in some countries split cells at a semicolon.
    yield stringify(isFirst ? [header, ...cells] : cells, { quoted_match: /;/ });
    isFirst = false;
  }
}
