import { parentPort } from "node:worker_threads";
import { loadRegistry } from "../reward/registry.js";
import { type Job, type Part, readPart } from "./part.js";
import { buffersOf } from "./table.js";

parentPort?.once("message", async (job: Job) => {
  const own = await readPart(job, await loadRegistry(job.plugins));
  const part: Part = { ...own, table: own.table.data() };
  parentPort?.postMessage(part, buffersOf(part.table));
});
