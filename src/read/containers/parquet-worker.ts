import { on } from "node:events";
import { parentPort } from "node:worker_threads";
import { AuditError, located, messageOf } from "../../rollout/errors.js";
import type { ArrowJob } from "./arrow-batches.js";
import type { Allow } from "./columns.js";
import type { PackedBatch } from "./packed-values.js";
import type { ParquetJob } from "./parquet-batches.js";

export type DecoderJob = ParquetJob | ArrowJob;

export type WorkerReply =
  | { readonly kind: "allowance"; readonly milliseconds: number }
  | { readonly kind: "batch"; readonly batch: PackedBatch }
  | { readonly kind: "end" }
  | { readonly kind: "refusal" | "damage"; readonly message: string };

/** More than a row group of DuckDB's 122,880 rows, so that the reader has work while the next is decoded. */
const BATCHES_AHEAD = 40;

const port = parentPort!;
/** Jobs, and a "received" for each batch. */
const inbox = on(port, "message");
const reply = (message: WorkerReply): void => port.postMessage(message);

const allow: Allow = (milliseconds) => reply({ kind: "allowance", milliseconds });

async function run(job: DecoderJob): Promise<void> {
  const batches =
    job.kind === "Arrow"
      ? (await import("./arrow-batches.js")).arrowBatches(job, allow)
      : (await import("./parquet-batches.js")).parquetBatches(job, allow);
  let sent = 0;
  for await (const batch of batches) {
    if (sent++ >= BATCHES_AHEAD) await inbox.next();
    reply({ kind: "batch", batch });
  }
}

async function serve(): Promise<void> {
  for await (const [job] of inbox) {
    if (job === "received") continue;
    try {
      await run(job);
      reply({ kind: "end" });
    } catch (thrown) {
      const error = located(thrown, { file: job.path ?? job.kind });
      if (error instanceof AuditError) reply({ kind: "refusal", message: error.problem });
      else reply({ kind: "damage", message: messageOf(error) });
    }
  }
}

void serve();
