import { on } from "node:events";
import { parentPort } from "node:worker_threads";
import { AuditError, located, messageOf } from "../../rollout/errors.js";
import { batchesOf, type ParquetBatch, type ParquetJob } from "./parquet-batches.js";

export type WorkerReply =
  | { readonly kind: "allowance"; readonly milliseconds: number }
  | { readonly kind: "batch"; readonly batch: ParquetBatch }
  | { readonly kind: "end" }
  | { readonly kind: "refusal" | "damage"; readonly message: string };

/** Enough for the reader to go on while a row group of the usual size is decoded. */
const BATCHES_AHEAD = 16;

const port = parentPort!;
/** Jobs, and a "received" for each batch. */
const inbox = on(port, "message");
const reply = (message: WorkerReply): void => port.postMessage(message);

async function run(job: ParquetJob): Promise<void> {
  let sent = 0;
  for await (const batch of batchesOf(job, (milliseconds) => reply({ kind: "allowance", milliseconds }))) {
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
      const error = located(thrown, { file: job.path });
      if (error instanceof AuditError) reply({ kind: "refusal", message: error.problem });
      else reply({ kind: "damage", message: messageOf(error) });
    }
  }
}

void serve();
