import { mergeNotes, type ReadNotes } from "../read/notes.js";
import type { Source } from "../read/sources/source.js";
import { AuditError } from "../rollout/errors.js";
import type { Part } from "./part.js";
import type { ScoreNotes } from "./score-writer.js";
import { shift, type Table } from "./table.js";

export interface Joined {
  readonly table: Table;
  readonly notes: ReadNotes;
  readonly scoreNotes: ScoreNotes[];
}

/** Puts the threads' shares together as if one thread had read everything in order, first error included. */
export function joinParts(sources: readonly Source[], own: Part<Table>, others: readonly Part[]): Joined {
  const parts = [own, ...others];
  const segments = parts
    .flatMap(({ units }, part) => units.map((unit) => ({ ...unit, part })))
    .sort((a, b) => a.unit - b.unit);
  const linesBefore = sources.map(() => 0);
  for (const { unit, lines } of segments)
    if (sources[unit + 1]?.range?.[0]) linesBefore[unit + 1] = linesBefore[unit]! + lines;

  const [failure] = parts.flatMap((part) => part.failure ?? []).sort((a, b) => a.unit - b.unit);
  if (failure) {
    const { problem, place, unit } = failure;
    throw new AuditError(problem, place && { file: place.file, line: place.line && place.line + linesBefore[unit]! });
  }

  const { table } = own;
  if (others.length > 0)
    table.join(
      others.map((part) => part.table),
      segments,
    );
  const line = table.read("line", Int32Array);
  let row = 0;
  for (const { unit, from, to } of segments) {
    if (linesBefore[unit]! > 0) shift(line.subarray(row, row + to - from), linesBefore[unit]!);
    row += to - from;
  }
  for (const { scoreNotes } of others)
    for (const [index, notes] of scoreNotes.entries()) mergeScoreNotes(own.scoreNotes[index]!, notes);
  return {
    table,
    notes: mergeNotes(
      parts.map(({ notes }) => notes),
      linesBefore,
    ),
    scoreNotes: own.scoreNotes,
  };
}

function mergeScoreNotes(into: ScoreNotes, from: ScoreNotes): void {
  for (const seen of from.seen) into.seen.add(seen);
  for (const [name, term] of from.terms) {
    const { leastWeight, mostWeight } = into.terms.get(name) ?? term;
    into.terms.set(name, {
      ...term,
      leastWeight: Math.min(leastWeight, term.leastWeight),
      mostWeight: Math.max(mostWeight, term.mostWeight),
    });
  }
  for (const [name, origin] of from.origins) {
    const { isNumeric, isEchoed } = into.origins.get(name) ?? origin;
    into.origins.set(name, { isNumeric: isNumeric && origin.isNumeric, isEchoed: isEchoed && origin.isEchoed });
  }
}
