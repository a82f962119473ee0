// What the JSONL workloads cost before any audit: node bench/floor.js [WORKLOAD...] [--runs N] [--scale X]
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { commandsFor } from "./measure/commands.js";
import { median } from "./measure/contest.js";
import { readOptions } from "./measure/options.js";
import { observe, timeInterleaved } from "./measure/processes.js";
import { printHeader, printMachine, printMeasuredRow } from "./measure/table.js";
import { WORKLOADS } from "./workloads.js";

const { transcripts, reports, flat } = WORKLOADS;
const { chosen, runs, scaled } = readOptions({ transcripts, reports, flat }, 5);
const milliseconds = (seconds) => `${Math.round(1000 * seconds)} ms`;

await build({
  absWorkingDir: fileURLToPath(new URL("..", import.meta.url)),
  entryPoints: ["bench/floor/validate.js"],
  outfile: "build/validate.cjs",
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  loader: { ".wasm": "binary" },
});

printHeader(["workload", "the goal allows", "only reading and checking", "reward-audit"]);
for (const [name, workload] of chosen) {
  await printMeasuredRow(name, async () => {
    const rollouts = scaled(workload.rollouts);
    const { ours, rival } = await commandsFor(workload, rollouts);
    const floor = await commandsFor({ data: workload.data, script: "build/validate.cjs", ours: "INPUT" }, rollouts);
    observe(floor.ours);
    const [duckdb, ...others] = timeInterleaved([rival, floor.ours, ours], runs).map(median);
    return [duckdb / workload.goal.speed, ...others].map(milliseconds);
  });
}
printMachine(runs);
