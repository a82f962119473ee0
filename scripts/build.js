import { readFileSync, rmSync } from "node:fs";
import { build } from "esbuild";
import { buildScanner } from "./build-scanner.js";

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

// Most runs need these, and importing them file by file takes several times as long as Node's own start.
const INLINED = ["chalk", "cli-table3", "commander", "fastest-levenshtein", "yaml", "zod"];

const shared = {
  bundle: true,
  platform: "node",
  target: "node20",
  external: Object.keys(dependencies).filter((name) => !INLINED.includes(name)),
  // Only yaml's build for browsers is made of modules, from which unused code can be dropped.
  alias: { yaml: "./node_modules/yaml/browser/index.js" },
  loader: { ".yaml": "text", ".wasm": "binary" },
  minifyWhitespace: true,
  minifySyntax: true,
  logLevel: "warning",
};

rmSync("dist", { recursive: true, force: true });
await buildScanner();
await build({
  ...shared,
  entryPoints: { index: "src/index.ts", cli: "src/cli/run.ts" },
  outdir: "dist",
  format: "esm",
  splitting: true,
  banner: { js: 'import{createRequire}from"node:module";const require=createRequire(import.meta.url);' },
});
await build({ ...shared, entryPoints: ["src/ledger/worker.ts"], outfile: "dist/worker.cjs", format: "cjs" });
