import { on } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { SMALLEST_SPLIT_BYTES } from "../read/plan/ranges.js";
import type { ReadSettings } from "../read/settings.js";
import { entriesIn, type Source } from "../read/sources/source.js";
import type { Registry } from "../reward/registry.js";
import { sumOf } from "../rollout/collections.js";
import { newCounter } from "./claims.js";
import { type Joined, joinShare, joinShares } from "./join.js";
import { type Job, lookShare, readShare, type StreamOptions } from "./share.js";
import type { AnswerTo, JobOf, Task } from "./tasks.js";

// Starting a thread takes about as long as reading this much JSONL.
const BYTES_PER_THREAD = 16 * 2 ** 20;
const MOST_THREADS = 8;
// Each thread keeps V8's compiler busy at first, so a shorter run ends sooner if the compiler has a core of its own.
const BYTES_FOR_ALL_CORES = 64 * 2 ** 20;
// What opening a file, or unpacking a byte, costs in the same coin.
const BYTES_PER_FILE = 12 * 1024;
const PACKED_FACTOR = 10;
const PARQUET_FACTOR = 40;
const PARQUET = /\.parquet$/i;

function workOf({ name, size, skipped }: Source): number {
  if (size === 0 || skipped) return 0;
  const factor = /\.(jsonl?|ndjson)$/i.test(name) ? 1 : PARQUET.test(name) ? PARQUET_FACTOR : PACKED_FACTOR;
  return size * factor;
}

/** Only the main thread hears Ctrl-C, and so can remove what had to be put on disk to be read. */
function needsMainThread({ kind, name }: Source): boolean {
  return kind === "stdin" || (kind === "file" && /\.(zip|eval|parquet)\.(gz|zst)$/i.test(name));
}

function threadCount(sources: readonly Source[], requested: number | undefined): number {
  const canShare =
    sources.length > 1 ||
    sources.some(({ name, size }) => size >= SMALLEST_SPLIT_BYTES && !/\.(gz|zst|zip|eval)$/i.test(name));
  if (!canShare || sources.some(needsMainThread)) return 1;
  const work = sources.reduce((sum, source) => sum + workOf(source), 0);
  const opening = sumOf(sources, entriesIn) * BYTES_PER_FILE;
  // Opening files counts for less here: threads that do so at once wait for each other in the kernel.
  const free = Math.max(1, availableParallelism() - (work + opening / 3 < BYTES_FOR_ALL_CORES ? 1 : 0));
  // Each thread that reads a large Parquet file keeps a second one busy with decoding.
  const isDecoded = sources.some(({ name, size }) => size >= SMALLEST_SPLIT_BYTES && PARQUET.test(name));
  const cores = isDecoded ? Math.ceil(free / 2) : free;
  return requested ?? Math.min(cores, MOST_THREADS, Math.ceil((work + opening) / BYTES_PER_THREAD));
}

/** A compressed file cannot be shared out, but where threads are left over, one can unpack it while another scans. */
export function withSpareThreads(sources: Source[], requested: number | undefined): Source[] {
  if (2 * sources.length > (requested ?? availableParallelism())) return sources;
  return sources.map((source) => ({ ...source, hasSpareThread: source.size >= SMALLEST_SPLIT_BYTES }));
}

/** A thread that answers its tasks in the order in which they were given. */
class Helper {
  readonly worker = new Worker(new URL("./worker.cjs", import.meta.url), { execArgv: [] });
  private readonly answers = on(this.worker, "message");

  ask<Name extends Task>(task: Name, job: JobOf<Name>): Promise<AnswerTo<Name>> {
    this.worker.postMessage({ task, job });
    const answer = this.answers.next().then(({ value }) => value[0]);
    // Nobody waits for it if the main thread has done all the work, or has failed.
    answer.catch(() => {});
    return answer;
  }
}

/** The threads besides the main one, which takes its own share of each task. */
export class Workers {
  private readonly helpers: Helper[] = [];
  private readonly requested: number | undefined;

  constructor(requested: number | undefined) {
    this.requested = requested;
  }

  /** With the main one. */
  get threads(): number {
    return 1 + this.helpers.length;
  }

  /** Starts any more threads that these sources are worth. Called early, it lets them boot while the spec loads. */
  startFor(sources: readonly Source[]): void {
    for (let missing = threadCount(sources, this.requested) - 1 - this.helpers.length; missing > 0; missing--)
      this.helpers.push(new Helper());
  }

  async look(sources: Source[], settings: ReadSettings): Promise<Source[]> {
    const job = { sources, settings, next: newCounter() };
    const others = sources.length > 1 ? this.helpers.map((helper) => helper.ask("look", job)) : [];
    const own = await lookShare(job);
    return own.length === sources.length ? own : own.concat(...(await Promise.all(others)));
  }

  async read(task: Omit<Job, "next">, registry: Registry, options: StreamOptions): Promise<Joined> {
    const job = { ...task, next: newCounter() };
    const others = this.helpers.map((helper) => helper.ask("read", job));
    const own = await readShare(job, registry, options);
    const isAllRead = sumOf(own.units, ({ unit, next }) => next - unit) === job.sources.length;
    const shares = [own, ...(isAllRead ? [] : await Promise.all(others))];
    return joinShares(job.sources, shares, async (join) => {
      const joining = shares.length > 1 ? this.helpers.map((helper) => helper.ask("join", join)) : [];
      return joinShare(join).concat(...(await Promise.all(joining)));
    });
  }

  stop(): void {
    for (const { worker } of this.helpers) void worker.terminate();
  }
}
