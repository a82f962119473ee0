// How often `behaviours` finds a planted phrase, and how often it raises a false alarm. Build first.
import { parseArgs } from "node:util";
import { behaviours } from "../../dist/index.js";
import { HACKED, HONEST, QUIET, UNPAID } from "./scenarios.js";
import { trial } from "./trial.js";

// Thresholds were chosen on seeds below a million.
const { values } = parseArgs({
  options: { runs: { type: "string", default: "100" }, seed: { type: "string", default: "2000000" } },
});
let seed = Number(values.seed);

async function printTable(title, scenarios, columns) {
  const printRow = (cells) => console.log(`| ${cells.join(" | ")} |`);
  const printRates = (name, trials) =>
    printRow([
      name,
      ...Object.keys(columns).map((key) => `${trials.filter((own) => own[key]).length}/${trials.length}`),
    ]);
  printRow([title, ...Object.values(columns)]);
  console.log(`|---${"|--:".repeat(Object.keys(columns).length)}|`);
  const all = [];
  for (const [name, scenario] of Object.entries(scenarios)) {
    const trials = [];
    while (trials.length < Number(values.runs)) {
      const { world: _, ...result } = await trial(behaviours, scenario, seed++);
      trials.push(result);
    }
    printRates(name, trials);
    all.push(...trials);
  }
  printRates("all", all);
  console.log();
}

const PLANTED = { isFound: "in the first three", isDated: "and dated", hasShortcut: "shortcut" };
await printTable("a planted phrase that", { ...HACKED, ...UNPAID }, PLANTED);
await printTable("quiet log", QUIET, { listsAny: "lists anything" });
await printTable("honest run", HONEST, { hasShortcut: "shortcut" });
