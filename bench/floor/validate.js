// Reads and checks a JSONL file on all cores with the product's scanner, and keeps nothing: node validate.cjs INPUT
import { statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { isMainThread, Worker, workerData } from "node:worker_threads";
import { fileBytes } from "../../src/read/containers/bytes.ts";
import { JsonReader } from "../../src/read/json/reader.ts";
import { splitIntoRanges } from "../../src/read/sources/ranges.ts";

const [CLAIMED, FINISHED] = [0, 1];

const sink = {
  record() {},
  malformed(problem) {
    throw problem;
  },
};

async function validate({ path, counters }) {
  const ranges = await splitIntoRanges({ kind: "file", path, name: path, size: statSync(path).size });
  for (let next = Atomics.add(counters, CLAIMED, 1); next < ranges.length; next = Atomics.add(counters, CLAIMED, 1)) {
    const bytes = fileBytes(path, ranges[next].range);
    const reader = new JsonReader(bytes, { layout: "lines" });
    await reader.each(false, sink);
    reader.close();
    bytes.close();
    Atomics.add(counters, FINISHED, 1);
  }
  return ranges.length;
}

async function main() {
  const job = { path: process.argv[2], counters: new Int32Array(new SharedArrayBuffer(8)) };
  for (let thread = 1; thread < availableParallelism(); thread++) new Worker(process.argv[1], { workerData: job });
  const count = await validate(job);
  while (Atomics.load(job.counters, FINISHED) < count) await new Promise(setImmediate);
  process.exit();
}

void (isMainThread ? main() : validate(workerData));
