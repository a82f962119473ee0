import { parentPort, workerData } from "node:worker_threads";
import { buffersOfMeasured } from "../audit/measure/pass.js";
import { loadRegistry } from "../reward/registry.js";
import { runOf } from "../run/build.js";
import { type MeasuringJob, measureShare } from "./measuring-thread.js";

const job: MeasuringJob = workerData;

void loadRegistry(job.context.plugins).then((registry) => {
  const run = runOf(job.stored, { ...job.context, registry });
  for (const own of measureShare(run, job)) parentPort!.postMessage(own, buffersOfMeasured(own[1]));
});
