import { LogReader } from "../read/log-reader.js";
import type { ReadNotes } from "../read/notes.js";
import type { ReadSettings } from "../read/settings.js";
import type { Source } from "../read/sources/source.js";
import type { Registry } from "../reward/registry.js";
import type { Spec } from "../reward/spec.js";
import { AuditError, type Place } from "../rollout/errors.js";
import { Collector } from "./collector.js";
import type { Detail } from "./marks.js";
import type { ScoreNotes } from "./score-writer.js";
import type { Table, TableData } from "./table.js";

/** All that a thread needs to take part in a run. */
export interface Job {
  readonly sources: readonly Source[];
  readonly settings: ReadSettings;
  readonly specs: readonly Spec[];
  readonly plugins: readonly string[];
  readonly detail: Detail;
  /** Shared: the position of the next source that nobody has taken. */
  readonly next: Int32Array;
}

/** The rows that the sources from `unit` up to `next` gave. A range stands alone, with its number of lines. */
interface Unit {
  readonly unit: number;
  readonly next: number;
  readonly from: number;
  readonly to: number;
  readonly lines: number;
}

/** One thread's share of a run. */
export interface Part<Rows extends Table | TableData = TableData> {
  readonly table: Rows;
  readonly units: Unit[];
  readonly notes: ReadNotes;
  readonly scoreNotes: ScoreNotes[];
  readonly failure: { readonly unit: number; readonly problem: string; readonly place: Place | undefined } | undefined;
}

export interface Progress {
  /** Records that this thread has read. */
  readonly records: number;
  /** Of the whole input, where that is known. */
  readonly share: number | undefined;
}

export interface PartOptions {
  readonly stdin?: AsyncIterable<Uint8Array> | undefined;
  readonly onProgress?: ((progress: Progress) => void) | undefined;
}

const MOST_CLAIMS = 256;

/** Many small sources are claimed in runs, which leaves few pieces to join. */
function* claims(next: Int32Array, count: number): Generator<number> {
  const run = Math.ceil(count / MOST_CLAIMS);
  for (let first = Atomics.add(next, 0, run); first < count; first = Atomics.add(next, 0, run)) {
    for (let unit = first; unit < Math.min(count, first + run); unit++) yield unit;
  }
}

function growthAfterFirstRange(rows: number, sources: readonly Source[]): number {
  const growth = 1.25 * sources.filter(({ range }) => range).length;
  // Very many rows may be one large row group, which says little of the other ranges.
  return rows < 2 ** 17 ? growth : Math.min(growth, 2 ** 23 / rows);
}

/** Takes sources in order until none is left. The main thread and every worker run just this. */
export async function readPart(
  job: Job,
  registry: Registry,
  { stdin, onProgress }: PartOptions = {},
): Promise<Part<Table>> {
  const { sources, next } = job;
  const collector = new Collector(job.specs, registry, job.detail);
  const { table } = collector;
  const report = async (): Promise<void> =>
    onProgress?.({
      records: table.rows,
      share: sources.length > 1 ? Math.min(1, (Atomics.load(next, 0) - 1) / sources.length) : undefined,
    });
  const reader = new LogReader(
    job.settings,
    { take: (rollout) => collector.take(rollout), drain: onProgress && report },
    stdin,
  );
  const units: Unit[] = [];
  let failure: Part["failure"];
  for (const unit of claims(next, sources.length)) {
    const source = sources[unit]!;
    const from = table.rows;
    try {
      const lines = await reader.read(source, unit);
      const last = units.at(-1);
      if (last?.next === unit && !source.range && !sources[last.unit]!.range)
        Object.assign(last, { next: unit + 1, to: table.rows });
      else units.push({ unit, next: unit + 1, from, to: table.rows, lines });
    } catch (error) {
      Atomics.store(next, 0, sources.length);
      if (!(error instanceof AuditError)) throw error;
      failure = { unit, problem: error.problem, place: error.place };
      break;
    }
    if (units.length === 1 && source.range) table.expect(growthAfterFirstRange(table.rows, sources));
  }
  return { table, units, notes: reader.notes, scoreNotes: collector.scores.map(({ notes }) => notes), failure };
}
