#!/usr/bin/env node
const { createRequire } = process.getBuiltinModule("node:module");
const { run } = createRequire(import.meta.url)("../dist/cli.cjs");

// The output has been flushed. Exiting at once spares the wait for threads and the compiler.
process.exit(await run(process.argv.slice(2), process));
