import { commandsFor } from "./commands.js";
import { observe, timeInterleaved } from "./processes.js";

/** Sums taken in different orders differ in their last digits. */
const TOLERANCE = 1e-9;

function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

function requireSameFigures(ourOutput, rivalOutput) {
  const { metrics, defined } = JSON.parse(ourOutput);
  const ours = { ...metrics, ...defined };
  const agree = (a, b) => (a === null || b === null ? a === b : Math.abs(a - b) <= TOLERANCE);
  const differences = Object.entries(JSON.parse(rivalOutput).metrics)
    .filter(([name, value]) => !agree(ours[name], value))
    .map(([name, value]) => `${name} is ${ours[name]} here and ${value} in DuckDB`);
  if (differences.length > 0) throw new Error(`The figures differ: ${differences.join("; ")}`);
}

/**
 * Median seconds and peak memory for this build, for DuckDB and for the build in the checkout `against`.
 * A side's `ratio` is the median over the rounds of its time divided by ours.
 */
export async function contest(entry, rollouts, rounds, against) {
  const sides = Object.entries(await commandsFor(entry, rollouts, against)).filter(([, command]) => command);
  const commands = sides.map(([, command]) => command);
  const observed = commands.map(observe);
  if (entry.rival) requireSameFigures(observed[0].output, observed[1].output);
  const samples = timeInterleaved(commands, rounds);
  const resultOf = (side) => ({
    megabytes: observed[side].megabytes,
    seconds: median(samples[side]),
    ratio: median(samples[side].map((seconds, round) => seconds / samples[0][round])),
  });
  return Object.fromEntries(sides.map(([name], side) => [name, resultOf(side)]));
}
