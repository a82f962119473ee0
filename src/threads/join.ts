import { joinSamples } from "../behaviours/sample.js";
import { mergeNotes, type ReadNotes } from "../read/notes.js";
import type { Piece } from "../read/second-reading.js";
import type { Source } from "../read/sources/source.js";
import { AuditError } from "../rollout/errors.js";
import type { Collected } from "../run/collector.js";
import { joinTables } from "../store/join.js";
import type { Share } from "./share.js";

/**
 * Puts the threads' shares together as if one thread had read everything in order, first error included.
 * It uses up their tables.
 */
export function joinShares(
  sources: readonly Source[],
  shares: readonly Share[],
): Collected & { notes: ReadNotes; pieces: Piece[] } {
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

  const { rows, columns } = joinTables(
    shares.map(({ rollouts }) => rollouts),
    segments,
  );
  // A thread counts lines from the start of its range.
  const lines = columns.line!.values;
  let row = 0;
  for (const { unit, from, to } of segments)
    for (const end = row + to - from; row < end; row++) lines[row]! += linesBefore[unit]!;

  const scores = shares[0]!.scores.map((_, spec) => {
    const own = shares.map((share) => share.scores[spec]!);
    return {
      table: joinTables(
        own.map(({ table }) => table),
        segments,
      ),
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
    rollouts: { rows, columns },
    scores,
    notes,
    pieces,
    sample: joinSamples(shares.map(({ sample }) => sample)),
  };
}
