import { type ColumnData, sharedArray, type TableData, type Values, withLength } from "./data.js";
import { RunReader } from "./runs.js";
import { Texts } from "./texts.js";

/** The rows `from` up to `to` of one of the tables being joined. */
export interface Segment {
  readonly table: number;
  readonly from: number;
  readonly to: number;
}

/**
 * Joins the writers' tables into one that can be read, segment by segment. The segments must cover each table from
 * its first row to its last. The first table's memory is reused.
 */
export function joinTables(tables: readonly TableData[], segments: readonly Segment[]): TableData {
  const rows = tables.reduce((sum, table) => sum + table.rows, 0);
  const joined = Object.keys(tables[0]!.columns).map((name) => {
    const parts = tables.map(({ columns }) => columns[name]!);
    const isEmpty = parts.every(({ values, runs }) => (runs ?? values).length === 0);
    return [name, isEmpty ? parts[0]! : joinColumns(parts, segments, rows)];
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
  return { values: (first.runs ? joinRuns : joinValues)(parts, segments, rows) };
}

/** In the array of the first table, whose own rows move up to their places, the last first. */
function joinValues(parts: readonly ColumnData[], segments: readonly Segment[], rows: number): Values {
  const values = withLength(parts[0]!.values, rows);
  let end = rows;
  for (const { table, from, to } of segments.toReversed()) {
    const own = parts[table]!.values;
    const start = end - (to - from);
    if (own.length === 0) values.fill(values instanceof Float64Array ? Number.NaN : 0, start, end);
    else if (table !== 0) values.set(own.subarray(from, to), start);
    else if (start !== from) values.copyWithin(start, from, to);
    end = start;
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
  const texts = isInterned ? Texts.withRoomFor(own) : Texts.of(own[0]!);
  const renumberings = isInterned
    ? own.map((part) => texts.internAll(part))
    : [0, ...own.slice(1).map((part) => texts.appendAll(part))];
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
