import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { buildCodeCache } from "./build-code-cache.js";
import { buildScanner } from "./build-scanner.js";

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

// Most runs need these, and importing them file by file takes several times as long as Node's own start.
const INLINED = ["chalk", "cli-table3", "commander", "csv-parse", "fastest-levenshtein", "yaml", "zod"];

const shared = {
  bundle: true,
  platform: "node",
  target: "node20",
  external: Object.keys(dependencies).filter((name) => !INLINED.includes(name)),
  // Only yaml's build for browsers is made of modules, from which unused code can be dropped.
  alias: { yaml: "./node_modules/yaml/browser/index.js" },
  loader: { ".yaml": "text", ".wasm": "binary" },

  logLevel: "warning",
};

// One CommonJS file starts about 10 ms sooner than modules do. Its lazy parts still run only when they are imported.
const program = {
  ...shared,
  format: "cjs",
  outdir: "dist",
  outExtension: { ".js": ".cjs" },
  // Less to parse at each start. DEBUG_BUILD=1 keeps the names, for profiles and stack traces.
  minify: !process.env.DEBUG_BUILD,
  define: { "import.meta.url": "bundleUrl" },
  banner: { js: '"use strict";const bundleUrl=require("node:url").pathToFileURL(__filename);' },
};

rmSync("dist", { recursive: true, force: true });
await buildScanner();
const entryPoints = {
  "import-module": "src/reward/import-module.ts",
  worker: "src/threads/worker.ts",
  "measuring-worker": "src/threads/measuring-worker.ts",
  "unpack-worker": "src/read/containers/unpack-worker.ts",
};
await build({ ...program, entryPoints });
// bin/load.js runs this one as a script, which can require but not import.
const importApart = {
  name: "import-apart",
  setup: ({ onResolve }) =>
    onResolve({ filter: /\/import-module\.js$/ }, () => ({ path: "./import-module.cjs", external: true })),
};
await build({
  ...program,
  entryPoints: { cli: "src/cli/run.ts" },
  supported: { "dynamic-import": false },
  plugins: [importApart],
});
// This one always needs its libraries, so it takes them in.
await build({ ...program, entryPoints: ["src/read/containers/parquet-worker.ts"], external: [] });
await build({ ...shared, entryPoints: ["src/index.ts"], outdir: "dist", format: "esm", splitting: true });
// One character beyond Latin-1 would make V8 hold the whole text at two bytes each, and decode it at every start.
const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
for (const file of ["dist/cli.cjs", "dist/worker.cjs"])
  writeFileSync(file, readFileSync(file, "utf8").replace(/[\u0080-\uffff]/g, escaped));
await buildCodeCache();
