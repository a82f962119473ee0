import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { type Measured, stretchesOf, stretchMeasurer } from "../audit/measure/pass.js";
import type { Run, RunContext, StoredRun } from "../run/run.js";
import { sharedArray } from "../store/data.js";

export interface MeasuringJob {
  readonly stored: StoredRun;
  readonly context: Omit<RunContext, "registry">;
  readonly by: string | undefined;
  /** Shared: the position of the next stretch that nobody has taken. */
  readonly next: Int32Array;
}

/** With fewer, its share is over before a new thread has started and compiled its code. */
const ROLLOUTS_PER_THREAD = 1_500_000;
const MOST_THREADS = 8;

/** Takes stretches until none is left. The main thread and every worker run just this. */
export function* measureShare(
  run: Run,
  { by, next }: Pick<MeasuringJob, "by" | "next">,
): Generator<[position: number, measured: Measured]> {
  const [stretches, measure] = [stretchesOf(run), stretchMeasurer(run, by)];
  for (let position = Atomics.add(next, 0, 1); position < stretches.length; position = Atomics.add(next, 0, 1))
    yield [position, measure(stretches[position]!)];
}

/**
 * Starts other threads on the pass over the groups, if that pays or `--threads` asks for it. They read the columns
 * where they are. Returns what lets this thread join in, and gives every stretch in order.
 */
export function measureInThreads(
  run: Run,
  by: string | undefined,
  threads: number | undefined,
): (() => Promise<Measured[]>) | undefined {
  const { stored, notes, reading, settings, plugins } = run;
  const stretches = stretchesOf(run).length;
  const worthwhile = Math.min(
    availableParallelism(),
    MOST_THREADS,
    Math.floor(run.rollouts.length / ROLLOUTS_PER_THREAD),
  );
  const count = Math.min(threads ?? worthwhile, stretches);
  if (count < 2 || !stored) return undefined;

  const context = {
    notes,
    reading: { ...reading, labels: undefined, families: undefined },
    settings,
    plugins,
    pieces: [],
  };
  const job: MeasuringJob = { stored, context, by, next: sharedArray(Int32Array, 1) };
  const script = new URL("./measuring-worker.cjs", import.meta.url);
  const workers = Array.from({ length: count - 1 }, () => new Worker(script, { workerData: job, execArgv: [] }));
  return async () => {
    try {
      return await new Promise((resolve, reject) => {
        const all: Measured[] = new Array(stretches);
        let done = 0;
        const take = ([position, measured]: [number, Measured]): void => {
          all[position] = measured;
          if (++done === stretches) resolve(all);
        };
        for (const worker of workers) worker.on("message", take).once("error", reject);
        for (const own of measureShare(run, job)) take(own);
      });
    } finally {
      for (const worker of workers) void worker.terminate();
    }
  };
}
