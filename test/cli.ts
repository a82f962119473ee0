import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Readable, Writable } from "node:stream";
import { fileURLToPath } from "node:url";
import { afterEach, beforeEach, expect } from "vitest";
import { run } from "../src/cli/run.js";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** The built CLI, for what needs a real process: threads, signals, pipes. */
export const BIN = join(ROOT, "bin/reward-audit.js");

/** Runs each test of the file in an empty folder of its own. */
export function useScratchFolder() {
  let folder = "";
  beforeEach(() => {
    folder = realpathSync(mkdtempSync(join(tmpdir(), "reward-audit-test-")));
    process.chdir(folder);
  });
  afterEach(() => {
    process.chdir(ROOT);
    rmSync(folder, { recursive: true, force: true });
  });
}

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

/** Text and bytes as they are; records as JSONL if the name says so; anything else as JSON, which is YAML too. */
export function write(name, content) {
  const isRaw = typeof content === "string" || content instanceof Uint8Array;
  mkdirSync(dirname(name), { recursive: true });
  writeFileSync(name, isRaw ? content : name.endsWith(".jsonl") ? jsonLines(content) : JSON.stringify(content));
}

function capture() {
  const chunks = [];
  const stream = new Writable({
    write(chunk, _encoding, done) {
      chunks.push(chunk);
      done();
    },
  });
  return { stream, text: () => Buffer.concat(chunks).toString() };
}

/** Words split at spaces, unless in single quotes. An array is taken as it is. */
const argumentsOf = (line) =>
  Array.isArray(line) ? line : (line.match(/(?:'[^']*'|[^\s'])+/g) ?? []).map((word) => word.replaceAll("'", ""));

/** Runs a command line in this process. */
export async function cli(line, { stdin = "", env = {} } = {}) {
  const [stdout, stderr] = [capture(), capture()];
  const io = { stdin: Readable.from([Buffer.from(stdin)]), stdout: stdout.stream, stderr: stderr.stream, env };
  const code = await run(argumentsOf(line), io);
  return { code, stdout: stdout.text(), stderr: stderr.text() };
}

export async function json(line, code = 0, options = {}) {
  const result = await cli([...argumentsOf(line), "--format", "json"], options);
  expect(result.code, result.stderr).toBe(code);
  return JSON.parse(result.stdout);
}

/** The `--out` rows of `score`. */
export async function rows(line) {
  const { code, stderr } = await cli(["score", ...argumentsOf(line), "--out", "scored.jsonl"]);
  expect(code, stderr).toBe(0);
  const lines = readFileSync("scored.jsonl", "utf8").trimEnd().split("\n");
  rmSync("scored.jsonl");
  return lines.map((row) => JSON.parse(row));
}

/** The message of a command that must exit 2, and not by a fault of its own. */
export async function refusal(line, options = {}) {
  const { code, stderr } = await cli(line, options);
  expect(code, stderr).toBe(2);
  expect(stderr).not.toContain("itself failed");
  return stderr;
}
