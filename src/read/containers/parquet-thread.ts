import { on } from "node:events";
import { Worker } from "node:worker_threads";
import { AuditError } from "../../rollout/errors.js";
import { damaged } from "./compression.js";
import type { PackedBatch } from "./packed-values.js";
import type { DecoderJob, WorkerReply } from "./parquet-worker.js";

const TICK_MILLISECONDS = 100;
const OUT_OF_MEMORY = "a row group or batch does not fit in memory, or is damaged. Write the file with smaller ones.";
// A page of values that outlives the young generation would be copied twice by the garbage collector.
const WORKER_OPTIONS = { execArgv: [], resourceLimits: { maxYoungGenerationSizeMb: 96 } };

/** Kept for the next file. It does not keep the process alive. */
let idle: Worker | undefined;

/** Calls `stop` when a step has run for `left` milliseconds. Time spent suspended, or without a core, is not counted. */
class Watchdog {
  left = Infinity;
  readonly timer: NodeJS.Timeout;

  constructor(stop: () => void) {
    let before: number | undefined;
    this.timer = setInterval(() => {
      const now = process.cpuUsage().user;
      this.left -= Math.min(TICK_MILLISECONDS, (now - (before ?? now)) / 1000);
      before = now;
      if (this.left < 0) stop();
    }, TICK_MILLISECONDS);
  }
}

/** Damaged bytes can send the decoder round in circles, so it runs in a thread that can be ended. */
export async function eachBatch(job: DecoderJob, take: (batch: PackedBatch) => Promise<void> | void): Promise<void> {
  const worker = idle ?? new Worker(new URL("./parquet-worker.cjs", import.meta.url), WORKER_OPTIONS);
  idle = undefined;
  const patience = new AbortController();
  let isTaking = false;
  const watchdog = new Watchdog(() => isTaking || patience.abort());
  let allowance = Infinity;
  try {
    worker.postMessage(job);
    for await (const [message] of on(worker, "message", { signal: patience.signal })) {
      const reply: WorkerReply = message;
      if (reply.kind === "end") break;
      if (reply.kind === "allowance") allowance = reply.milliseconds;
      else if (reply.kind === "batch") {
        worker.postMessage("received");
        isTaking = true;
        await take(reply.batch);
        isTaking = false;
      } else throw reply.kind === "damage" ? damaged(job.kind, reply.message) : new AuditError(reply.message);
      watchdog.left = allowance;
    }
  } catch (error) {
    void worker.terminate();
    if (patience.signal.aborted) throw damaged(job.kind, "decoding it does not end");
    throw (error as NodeJS.ErrnoException).code === "ERR_WORKER_OUT_OF_MEMORY" ? new AuditError(OUT_OF_MEMORY) : error;
  } finally {
    clearInterval(watchdog.timer);
  }
  worker.unref();
  if (idle) void worker.terminate();
  else idle = worker;
}
