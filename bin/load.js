// Compiling the bundle is a quarter of a small audit, so the build saves V8's code cache for it.
// Another version of V8 rejects that cache, and compiles the bundle as usual.
const { existsSync, readFileSync } = require("node:fs");
const { createRequire } = require("node:module");
const { Script } = require("node:vm");

const filename = require.resolve("../dist/cli.cjs");
const cacheFile = `${filename}.${process.platform}-${process.arch}.cache`;
const cachedData = existsSync(cacheFile) ? readFileSync(cacheFile) : undefined;
const source = `(function (module, require, __filename) {${readFileSync(filename, "utf8")}\n})`;
const script = new Script(source, { filename, cachedData });
const bundle = {};
script.runInThisContext()(bundle, createRequire(filename), filename);

module.exports = { run: bundle.exports.run, script, cacheFile };
