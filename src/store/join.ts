import { type ColumnData, discard, sharedArray, sharedLike, type TableData, type Values } from "./data.js";
import { RunReader } from "./runs.js";
import { Texts } from "./texts.js";

/** The rows `from` up to `to` of one of the tables being joined. */
export interface Segment {
  readonly table: number;
  readonly from: number;
  readonly to: number;
}

/**
 * Makes what writers gave into one table that can be read: the segments, in their order. They cover every table, each
 * from its first row to its last. The tables give up each column as it is copied, so memory never holds all twice.
 */
export function joinTables(tables: readonly TableData[], segments: readonly Segment[]): TableData {
  const rows = tables.reduce((sum, table) => sum + table.rows, 0);
  const joined = Object.keys(tables[0]!.columns).map((name) => {
    const parts = tables.map(({ columns }) => columns[name]!);
    if (parts.every(({ values, runs }) => (runs ?? values).length === 0)) return [name, parts[0]!];
    const column = joinColumns(parts, segments, rows);
    if (parts.length > 1) discard(parts);
    return [name, column];
  });
  return { rows, columns: Object.fromEntries(joined) };
}

/** For a table that one writer gave whole. */
export function joinedAlone(table: TableData): TableData {
  return joinTables([table], [{ table: 0, from: 0, to: table.rows }]);
}

function joinColumns(parts: readonly ColumnData[], segments: readonly Segment[], rows: number): ColumnData {
  const first = parts[0]!;
  if (first.items) return joinLists(parts, segments, rows);
  if (first.texts) return joinTexts(parts, segments, rows);
  if (first.runs) return { values: joinRuns(parts, segments, rows) };
  return parts.length === 1 ? first : { values: joinValues(parts, segments, rows) };
}

function joinValues(parts: readonly ColumnData[], segments: readonly Segment[], rows: number): Values {
  const values = sharedLike(parts[0]!.values, rows);
  let start = 0;
  for (const { table, from, to } of segments) {
    const own = parts[table]!.values;
    if (own.length > 0) values.set(own.subarray(from, to), start);
    else if (values instanceof Float64Array) values.fill(Number.NaN, start, start + to - from);
    start += to - from;
  }
  return values;
}

function joinRuns(
  parts: readonly ColumnData[],
  segments: readonly Segment[],
  rows: number,
  renumberings: readonly (Int32Array | number)[] = [],
): Int32Array {
  const values = sharedArray(Int32Array, rows);
  const readers = parts.map(({ runs }, table) => new RunReader(runs!, renumberings[table] ?? 0));
  let start = 0;
  for (const { table, from, to } of segments) {
    readers[table]!.read(from, values.subarray(start, start + to - from));
    start += to - from;
  }
  return values;
}

function joinTexts(parts: readonly ColumnData[], segments: readonly Segment[], rows: number): ColumnData {
  const own = parts.map(({ texts }) => texts!);
  const { isInterned } = own[0]!;
  if (parts.length === 1 && !isInterned) return { values: joinRuns(parts, segments, rows), texts: own[0]! };
  const texts = Texts.withRoomFor(own, isInterned);
  const renumberings = own.map((part) => (isInterned ? texts.internAll(part) : texts.appendAll(part)));
  return { values: joinRuns(parts, segments, rows, renumberings), texts: { ...texts.data(), isInterned } };
}

function joinLists(parts: readonly ColumnData[], segments: readonly Segment[], rows: number): ColumnData {
  const values = joinRuns(parts, segments, rows);
  lengthsToEnds(values);
  const taken = parts.map(() => 0);
  let row = 0;
  const ofItems = segments.map(({ table, from, to }): Segment => {
    const before = values[row - 1] ?? 0;
    row += to - from;
    const count = (values[row - 1] ?? 0) - before;
    taken[table]! += count;
    return { table, from: taken[table]! - count, to: taken[table]! };
  });
  const items = parts.map((part) => part.items!);
  return { values, items: joinTables(items, ofItems) };
}

function lengthsToEnds(values: Int32Array): void {
  for (let row = 1; row < values.length; row++) values[row]! += values[row - 1]!;
}
