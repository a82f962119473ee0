import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { dataset } from "../generate/datasets.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const DATASETS = {
  DIVISORS: "divisors.json",
  LABELS: "labels.jsonl",
  FAMILIES: "families.csv",
  REGRADED: "regraded.jsonl",
};

/** Turns a row of workloads.js or cases.js into our command, the rival's if it names one, and the other build's. */
export async function commandsFor(entry, rollouts, against) {
  const { data, ours, rival, script = "bin/reward-audit.js", piped, exitCode } = entry;
  const input = await dataset(data, rollouts);
  const argumentFor = (word) => {
    if (word === "INPUT") return input;
    if (Object.hasOwn(DATASETS, word)) return dataset(DATASETS[word], rollouts);
    return word.startsWith("fixtures/") ? resolve(ROOT, word) : word;
  };
  const command = async (program, line) => ({
    args: [program, ...(await Promise.all(line.split(" ").map(argumentFor)))],
    pipedFile: piped && input,
    exitCode,
  });
  return {
    ours: await command(resolve(ROOT, script), ours),
    rival: rival && (await command(resolve(ROOT, "bench/rival/audit.js"), rival)),
    // Release 0.2.0 never looks for behaviours, and lacks the flag.
    other: against && (await command(resolve(against, script), ours.replace(" --no-behaviours", ""))),
  };
}
