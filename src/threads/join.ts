import { joinSamples } from "../behaviours/sample.js";
import { mergeNotes, type ReadNotes } from "../read/notes.js";
import type { Piece } from "../read/second-reading.js";
import type { Source } from "../read/sources/source.js";
import { sumOf } from "../rollout/collections.js";
import { AuditError } from "../rollout/errors.js";
import type { Collected } from "../run/collector.js";
import { completedScores } from "../run/score-columns.js";
import type { ColumnData, TableData, Values } from "../store/data.js";
import { joinTables, type Segment } from "../store/join.js";
import { claims, newCounter } from "./claims.js";
import type { Share } from "./share.js";

export type Joined = Collected & { notes: ReadNotes; pieces: Piece[] };

export interface JoinJob {
  /** For each table, the part that each thread wrote. */
  readonly tables: readonly (readonly TableData[])[];
  readonly segments: readonly Segment[];
  readonly next: Int32Array;
}

interface JoinedColumn {
  readonly table: number;
  readonly name: string;
  readonly column: ColumnData;
}

/** Joins columns until none is left. Those of text and lists come first, since they take longest. */
export function joinShare({ tables, segments, next }: JoinJob): JoinedColumn[] {
  const costOf = ({ texts, items }: ColumnData): number =>
    (texts?.count ?? 0) * (texts?.isInterned ? 10 : 1) + (items?.rows ?? 0);
  const columns = tables
    .flatMap(([first], table) => Object.entries(first!.columns).map(([name, column]) => ({ table, name, column })))
    .sort((a, b) => costOf(b.column) - costOf(a.column));
  return Array.from(claims(next, columns.length), (at) => {
    const { table, name } = columns[at]!;
    const parts = tables[table]!.map(({ rows, columns: own }) => ({ rows, columns: { [name]: own[name]! } }));
    return { table, name, column: joinTables(parts, segments).columns[name]! };
  });
}

function addTo(values: Values, from: number, to: number, amount: number): void {
  for (let row = from; row < to; row++) values[row]! += amount;
}

/**
 * Puts the threads' shares together as if one thread had read everything in order, first error included.
 * It uses up their tables.
 */
export async function joinShares(
  sources: readonly Source[],
  shares: readonly Share[],
  joinAll: (job: JoinJob) => Promise<JoinedColumn[]>,
): Promise<Joined> {
  const segments = shares
    .flatMap(({ units }, table) => units.map((unit) => ({ ...unit, table })))
    .sort((a, b) => a.unit - b.unit);
  const linesBefore = sources.map(() => 0);
  for (const { unit, lines } of segments)
    if (sources[unit + 1]?.range?.[0]) linesBefore[unit + 1] = linesBefore[unit]! + lines;

  const [failure] = shares.flatMap((share) => share.failure ?? []).sort((a, b) => a.unit - b.unit);
  if (failure) {
    const { problem, place, unit } = failure;
    throw new AuditError(problem, place && { file: place.file, line: place.line && place.line + linesBefore[unit]! });
  }

  const specs = [...shares[0]!.scores.keys()];
  const tables = [
    shares.map((share) => share.rollouts),
    ...specs.map((spec) => shares.map((share) => share.scores[spec]!.table)),
  ];
  const joined = await joinAll({ tables, segments, next: newCounter() });
  const tableAt = (at: number): TableData => ({
    rows: sumOf(tables[at]!, ({ rows }) => rows),
    columns: Object.fromEntries(joined.filter(({ table }) => table === at).map(({ name, column }) => [name, column])),
  });
  const rollouts = tableAt(0);
  // A thread counts lines from the start of its range.
  let row = 0;
  for (const { unit, from, to } of segments) {
    addTo(rollouts.columns.line!.values, row, row + to - from, linesBefore[unit]!);
    row += to - from;
  }

  const scores = specs.map((spec) => {
    const own = shares.map((share) => share.scores[spec]!);
    return {
      table: completedScores(tableAt(spec + 1), rollouts),
      terms: own.flatMap(({ terms }) => terms),
      seen: new Set(own.flatMap(({ seen }) => [...seen])),
    };
  });
  const notes = mergeNotes(
    shares.map((share) => share.notes),
    linesBefore,
  );
  const pieces = sources.map((source, unit) => ({ source, linesBefore: linesBefore[unit]! }));
  return {
    rollouts,
    scores,
    notes,
    pieces,
    sample: joinSamples(shares.map(({ sample }) => sample)),
  };
}
