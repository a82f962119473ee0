import { joinSamples } from "../behaviours/sample.js";
import { mergeNotes, type ReadNotes } from "../read/notes.js";
import type { Piece } from "../read/second-reading.js";
import type { Source } from "../read/sources/source.js";
import { AuditError } from "../rollout/errors.js";
import type { Collected } from "../run/collector.js";
import type { ColumnData, TableData, Values } from "../store/data.js";
import { joinTables, type Segment } from "../store/join.js";
import { claims } from "./claims.js";
import type { Share } from "./share.js";

export type Joined = Collected & { notes: ReadNotes; pieces: Piece[] };

export interface JoinJob {
  readonly tables: readonly TableData[];
  readonly segments: readonly Segment[];
  readonly next: Int32Array;
}

type Join = (tables: TableData[], segments: readonly Segment[]) => Promise<TableData>;

/** Joins columns until none is left. Those of text come first, since they take longest. */
export function joinShare({ tables, segments, next }: JoinJob): [name: string, column: ColumnData][] {
  const textsOf = (name: string): number => tables[0]!.columns[name]!.texts?.count ?? 0;
  const names = Object.keys(tables[0]!.columns).sort((a, b) => textsOf(b) - textsOf(a));
  return Array.from(claims(next, names.length), (at) => {
    const name = names[at]!;
    const parts = tables.map(({ rows, columns }) => ({ rows, columns: { [name]: columns[name]! } }));
    return [name, joinTables(parts, segments).columns[name]!];
  });
}

function addTo(values: Values, from: number, to: number, amount: number): void {
  for (let row = from; row < to; row++) values[row]! += amount;
}

/**
 * Puts the threads' shares together as if one thread had read everything in order, first error included.
 * It uses up their tables.
 */
export async function joinShares(sources: readonly Source[], shares: readonly Share[], joinAll: Join): Promise<Joined> {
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

  const join = (tables: TableData[]): Promise<TableData> => joinAll(tables, segments);
  const rollouts = await join(shares.map((share) => share.rollouts));
  // A thread counts lines from the start of its range.
  let row = 0;
  for (const { unit, from, to } of segments) {
    addTo(rollouts.columns.line!.values, row, row + to - from, linesBefore[unit]!);
    row += to - from;
  }

  const scores: Joined["scores"][number][] = [];
  for (const spec of shares[0]!.scores.keys()) {
    const own = shares.map((share) => share.scores[spec]!);
    scores.push({
      table: await join(own.map(({ table }) => table)),
      terms: own.flatMap(({ terms }) => terms),
      seen: new Set(own.flatMap(({ seen }) => [...seen])),
    });
  }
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
