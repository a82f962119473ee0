import { writeFileSync } from "node:fs";
import { Writable } from "node:stream";

/** V8 compiles a function when it is first called, so the cache is taken after a few typical commands. */
export async function buildCodeCache() {
  const { run, script, cacheFile } = (await import("../bin/load.js")).default;
  const stdout = new Writable({ write: (_chunk, _encoding, done) => done() });
  for (const line of [
    "score fixtures/example/run.jsonl --spec spr --divisors fixtures/example/divisors.yaml",
    "score fixtures/harbor/job --spec spr --format json",
    "gate fixtures/regraded/old.jsonl --spec logged --format json",
    "score fixtures/regraded/old.jsonl --formula reward --format rows",
  ])
    await run(line.split(" "), { stdout, stderr: process.stderr, env: {} });
  writeFileSync(cacheFile, script.createCachedData());
}
