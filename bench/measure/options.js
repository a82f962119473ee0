import { parseArgs } from "node:util";
import { inWholeGroups } from "../generate/datasets.js";

function parse(entries, defaultRuns) {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      runs: { type: "string", default: String(defaultRuns) },
      scale: { type: "string", default: "1" },
      against: { type: "string" },
    },
  });
  const [runs, scale] = [Number(values.runs), Number(values.scale)];
  const unknown = positionals.find((name) => !Object.hasOwn(entries, name));
  if (unknown) throw new Error(`Unknown name "${unknown}".`);
  if (!Number.isInteger(runs) || runs < 1) throw new Error("--runs takes a whole number, 1 or more.");
  if (!Number.isFinite(scale) || scale <= 0) throw new Error("--scale takes a number above 0.");
  return {
    chosen: Object.entries(entries).filter(([name]) => positionals.length === 0 || positionals.includes(name)),
    runs,
    against: values.against,
    scaled: (rollouts) => inWholeGroups(rollouts * scale),
  };
}

export function readOptions(entries, defaultRuns) {
  try {
    return parse(entries, defaultRuns);
  } catch (error) {
    console.error(
      `${error.message}\nUsage: [NAME...] [--runs N] [--scale X] [--against CHECKOUT]\nNames: ${Object.keys(entries).join(" ")}`,
    );
    process.exit(2);
  }
}
