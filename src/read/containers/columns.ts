// What Parquet and Arrow share: rows that come a batch at a time, column by column.
import { type Selection, selectionOf } from "../../rollout/selection.js";
import type { JsonObject } from "../../rollout/values.js";
import { quoted } from "../../rollout/wording.js";
import { JsonProblem } from "../json/problem.js";
import type { RecordSink } from "../json/reader.js";
import { needsExactText, SAMPLE_SIZE } from "./container.js";

export interface Column<Values = readonly unknown[]> {
  readonly name: string;
  readonly values: Values;
  /** The rows with bytes that are not UTF-8. In their values, U+FFFD stands for those. */
  readonly rowsNotUtf8: readonly number[];
}

export interface Batch<Values = readonly unknown[]> {
  readonly rows: number;
  readonly columns: readonly Column<Values>[];
}

/** A decoder announces each step, with many times the milliseconds of processor time that it should need. */
export type Allow = (milliseconds: number) => void;

export const SPARE_MILLISECONDS = 2000;

/** Makes records with the same keys. `valueIn` is given the position of each. */
export function objectBuilder<Row>(
  keys: readonly string[],
  valueIn: (row: Row, position: number) => unknown,
): (row: Row) => JsonObject {
  // Copies of one object share its hidden class, and have "__proto__" as a key like any other.
  const blank: JsonObject = Object.fromEntries(keys.map((key) => [key, null]));
  return (row) => {
    const record = { ...blank };
    for (let at = 0; at < keys.length; at++) record[keys[at]!] = valueIn(row, at);
    return record;
  };
}

function recordReader(columns: readonly Column[]): (row: number) => JsonObject {
  const keys = columns.map(({ name }) => name);
  return objectBuilder<number>(keys, (row, at) => columns[at]!.values[row]);
}

export function sampleOf({ columns, rows }: Batch): JsonObject[] {
  const recordAt = recordReader(columns);
  return Array.from({ length: Math.min(SAMPLE_SIZE, rows) }, (_, row) => recordAt(row));
}

/** A row's line is its number in the file. Returns the number of rows so far. */
export async function handOver(batch: Batch, before: number, selection: Selection, sink: RecordSink): Promise<number> {
  const columns = batch.columns.filter(({ name }) => selectionOf(selection, name) !== false);
  const recordAt = recordReader(columns);
  const spoilt = spoiltRows(columns, selection);
  for (let row = 0; row < batch.rows; row++) {
    const problem = spoilt.size > 0 ? spoilt.get(row) : undefined;
    if (problem) sink.malformed(new JsonProblem("syntax", problem, before + row + 1), false);
    else sink.record(recordAt(row), before + row + 1);
  }
  await sink.drain?.();
  return before + batch.rows;
}

/** With U+FFFD for their bytes, different ids would become one. A column that is taken only as a "scalar" is no id. */
function spoiltRows(columns: readonly Column[], selection: Selection): Map<number, string> {
  return new Map(
    columns.flatMap(({ name, rowsNotUtf8 }) => {
      const wanted = selectionOf(selection, name);
      if (wanted === "scalar" || !needsExactText(wanted)) return [];
      const problem = `the column ${quoted(name)} holds bytes that are not UTF-8 (write a binary id as hex)`;
      return rowsNotUtf8.map((row) => [row, problem] as const);
    }),
  );
}

/** ISO 8601 with every digit, where a Date would keep only the milliseconds. */
export function timestampText(nanoseconds: bigint): string {
  const rest = ((nanoseconds % 1_000_000n) + 1_000_000n) % 1_000_000n;
  const text: string | null = new Date(Number((nanoseconds - rest) / 1_000_000n)).toJSON();
  if (text === null) return String(nanoseconds);
  return rest === 0n ? text : text.replace("Z", `${String(rest).padStart(6, "0")}Z`);
}

/** An integer too large for a number becomes its digits. */
export function integerValue(integer: bigint): number | string {
  const number = Number(integer);
  return Number.isSafeInteger(number) ? number : String(integer);
}
