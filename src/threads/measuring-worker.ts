import { parentPort, workerData } from "node:worker_threads";
import { loadRegistry } from "../reward/registry.js";
import { runOf } from "../run/build.js";
import { type MeasuringJob, measureShare } from "./measuring-thread.js";

const job: MeasuringJob = workerData;

void loadRegistry(job.context.plugins).then((registry) => {
  const run = runOf(job.stored, { ...job.context, registry });
  // Copied, not transferred: once a thread has detached a buffer, V8 checks for that at every use of a typed array.
  for (const own of measureShare(run, job)) parentPort!.postMessage(own);
});
