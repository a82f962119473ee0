import { availableParallelism, cpus, totalmem } from "node:os";
import { version } from "@duckdb/node-api";

const orBlank = (format) => (value) => (value === undefined ? "" : format(value));

export const seconds = orBlank((value) => `${value.toFixed(2)} s`);
export const ratio = orBlank((value) => `${value.toFixed(2)}×`);
export const megabytes = orBlank((value) => `${value.toFixed(0)} MB`);
export const count = (value) => value.toLocaleString("en-US");

export const printRow = (cells) => console.log(`| ${cells.join(" | ")} |`);

export function printHeader(titles) {
  printRow(titles);
  printRow(titles.map(() => "---"));
}

/** Prints the row that `measure` returns. A failure is shown and sets the exit code, but the other rows still run. */
export async function printMeasuredRow(name, measure) {
  try {
    printRow([name, ...(await measure())]);
  } catch (error) {
    printRow([name, "failed"]);
    console.error(error.message);
    process.exitCode = 1;
  }
}

export function printMachine(rounds) {
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
  const machine = `${cpus()[0].model.trim()}, ${availableParallelism()} cores, ${memory}, ${process.platform}`;
  console.log(`\n${machine}; Node ${process.version}; DuckDB ${version()}. Generated data; timed runs: ${rounds}.`);
}
