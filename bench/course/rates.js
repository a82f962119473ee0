import { parseArgs } from "node:util";
import { times } from "../generate/random.js";
import { HEALTHY, RECOVERING } from "./healthy.js";
import { SICK } from "./sick.js";
import { checkpointTrial, healthyTrial, sickTrial } from "./trial.js";

const { values } = parseArgs({
  options: { runs: { type: "string", default: "100" }, seed: { type: "string", default: "2000000" } },
});
let nextSeed = Number(values.seed);
const repeat = (trial) => times(Number(values.runs), () => trial(nextSeed++));

function rate(trials, key) {
  const answers = trials.map((trial) => trial[key]).filter((answer) => answer !== undefined);
  return answers.length === 0 ? "" : `${((100 * answers.filter(Boolean).length) / answers.length).toFixed(1)}%`;
}

function printTable(title, columns, rows) {
  const printRow = (cells) => console.log(`| ${cells.join(" | ")} |`);
  printRow([title, ...Object.values(columns)]);
  console.log(`|---${"|--:".repeat(Object.keys(columns).length)}|`);
  for (const [name, trials] of [...rows, ["all", rows.flatMap(([, trials]) => trials)]]) {
    printRow([name, ...Object.keys(columns).map((key) => rate(trials, key))]);
  }
  console.log();
}

printTable(
  "planted fault",
  { found: "found", placed: "found and placed", blamed: "right term", extra: "another finding too" },
  Object.entries(SICK).map(([name, fault]) => [name, repeat((seed) => sickTrial(fault, seed))]),
);
printTable("healthy run", { flagged: "any finding at the end", everFailed: "ever fails, gated every 5 steps" }, [
  ...Object.entries(HEALTHY).map(([name, scenario]) => [name, repeat((seed) => healthyTrial(scenario, seed))]),
  ...Object.entries(RECOVERING).map(([name, scenario]) => [
    name,
    repeat((seed) => healthyTrial(scenario, seed, false)),
  ]),
]);
printTable("as three checkpoints", { found: "found", failed: "fails" }, [
  ...["large hack", "collapse", "length drift"].map((name) => [
    name,
    repeat((seed) => checkpointTrial(SICK[name].plant, seed, SICK[name].code)),
  ]),
]);
printTable(
  "healthy, as three checkpoints",
  { found: "any finding", failed: "fails" },
  Object.entries(HEALTHY).map(([name, scenario]) => [name, repeat((seed) => checkpointTrial(scenario, seed))]),
);
