#!/usr/bin/env node
// CommonJS, by the package.json beside it, which spares Node the start of its module loader.
const { run } = require("./load.js");

// The output has been flushed. Exiting at once spares the wait for threads and the compiler.
run(process.argv.slice(2), process).then((code) => process.exit(code));
