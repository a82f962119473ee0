import { LogReader } from "../read/log-reader.js";
import type { ReadNotes } from "../read/notes.js";
import { lookAt } from "../read/plan/look.js";
import type { ReadSettings } from "../read/settings.js";
import type { Source } from "../read/sources/source.js";
import type { Registry } from "../reward/registry.js";
import type { Spec } from "../reward/spec.js";
import { AuditError, type Place } from "../rollout/errors.js";
import { type Collected, Collector } from "../run/collector.js";
import type { Detail } from "../run/rollout-columns.js";
import { claims } from "./claims.js";

/** All that a thread needs to take part in reading. */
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

/** What one thread read. */
export interface Share extends Collected {
  readonly units: Unit[];
  readonly notes: ReadNotes;
  readonly failure: { readonly unit: number; readonly problem: string; readonly place: Place | undefined } | undefined;
}

export interface ReadingProgress {
  /** Records that this thread has read. */
  readonly records: number;
  /** Of the whole input, where that is known. */
  readonly share: number | undefined;
}

export interface StreamOptions {
  readonly stdin?: AsyncIterable<Uint8Array> | undefined;
  readonly onProgress?: ((progress: ReadingProgress) => void) | undefined;
}

type LookJob = Pick<Job, "sources" | "settings" | "next">;

/** Looks at files for the read plan until none is left. */
export function lookShare({ sources, settings, next }: LookJob): Promise<Source[]> {
  function* claimed(): Generator<Source> {
    for (const unit of claims(next, sources.length)) yield sources[unit]!;
  }
  return lookAt(claimed(), settings);
}

/** Takes sources in order until none is left. The main thread and every worker run just this. */
export async function readShare(
  job: Job,
  registry: Registry,
  { stdin, onProgress }: StreamOptions = {},
): Promise<Share> {
  const { sources, next } = job;
  const collector = new Collector(job.specs, registry, job.detail);
  const report = async (): Promise<void> =>
    onProgress?.({
      records: collector.rows,
      share: sources.length > 1 ? Math.min(1, (Atomics.load(next, 0) - 1) / sources.length) : undefined,
    });
  const reader = new LogReader(
    job.settings,
    { take: (rollout) => collector.take(rollout), drain: onProgress && report },
    stdin,
  );
  const units: Unit[] = [];
  let failure: Share["failure"];
  for (const unit of claims(next, sources.length)) {
    const source = sources[unit]!;
    const from = collector.rows;
    try {
      const lines = await reader.read(source, unit).finally(() => collector.flush());
      const last = units.at(-1);
      if (last?.next === unit && !source.range && !sources[last.unit]!.range)
        Object.assign(last, { next: unit + 1, to: collector.rows });
      else units.push({ unit, next: unit + 1, from, to: collector.rows, lines });
    } catch (error) {
      Atomics.store(next, 0, sources.length);
      if (!(error instanceof AuditError)) throw error;
      failure = { unit, problem: error.problem, place: error.place };
      break;
    }
  }
  return { ...collector.collected(), units, notes: reader.notes, failure };
}
