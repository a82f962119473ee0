import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdirSync, openSync, readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { beforeEach, expect, test } from "vitest";
import { BIN, useScratchFolder, write } from "../cli.js";
import { zip, zstd } from "../containers/builders.js";

useScratchFolder();
beforeEach(() => mkdirSync("temp"));

const LINE = '{"task": "t", "success": true, "reward": 1}\n';
const MIB = 2 ** 20;

function start(line, { stdin = "pipe", nodeFlags = [] } = {}) {
  const env = { ...process.env, TMPDIR: resolve("temp") };
  const child = spawn(process.execPath, [...nodeFlags, BIN, ...line.split(" ")], {
    env,
    stdio: [stdin, "pipe", "pipe"],
  });
  child.stdin?.on("error", () => {});
  const ended = Promise.all([once(child, "exit"), text(child.stderr)]);
  return { child, ended: ended.then(([[code, signal], stderr]) => ({ code, signal, stderr })) };
}

async function untilSomethingIsIn(folder, child) {
  while (readdirSync(folder).length === 0 && child.exitCode === null) await setTimeout(5);
}

test.each(["SIGINT", "SIGTERM"])("%s leaves no partial output and no temporary file", async (signal) => {
  mkdirSync("out");
  const { child, ended } = start("convert - --out out/converted.jsonl");
  child.stdin.write(LINE.repeat(60_000));
  await untilSomethingIsIn("out", child);
  child.kill(signal);
  expect(await ended).toMatchObject({ signal, stderr: "" });
  expect(readdirSync("out")).toEqual([]);
});

test("Ctrl-C is heard while an archive is read, and removes what was unpacked", async () => {
  // A terabyte of blank lines: only the signal can end this run.
  const endless = Buffer.concat([zstd(LINE), ...Array(1024).fill(zstd({ character: "\n", times: 1024 * MIB }))]);
  write("a.zip", zip([["log.jsonl.zst", endless]]));
  write("b.jsonl", LINE);
  const { child, ended } = start("score b.jsonl a.zip --spec logged --threads 2");
  await untilSomethingIsIn("temp", child);
  await setTimeout(500);
  child.kill("SIGINT");
  const stuck = globalThis.setTimeout(() => child.kill("SIGKILL"), 60_000);
  expect((await ended).signal).toBe("SIGINT");
  clearTimeout(stuck);
  expect(readdirSync("temp")).toEqual([]);
});

test.each([
  ["convert log.jsonl", 0],
  ["score log.jsonl --spec logged", 0],
  ["gate log.jsonl --spec logged", 1],
])("a closed pipe ends %s quietly, with its own exit code", async (line, code) => {
  write("log.jsonl", LINE.repeat(5000) + LINE.replace("true", "false"));
  const { child, ended } = start(line);
  child.stdout.destroy();
  expect(await ended).toMatchObject({ code, stderr: "" });
});

test("the file behind standard input is not replaced", async () => {
  write("log.jsonl", LINE);
  const stdin = openSync("log.jsonl", "r");
  const { code, stderr } = await start("convert --out log.jsonl", { stdin }).ended;
  closeSync(stdin);
  expect([code, readFileSync("log.jsonl", "utf8")]).toEqual([2, LINE]);
  expect(stderr).toContain("this file is an input");
});

test.skipIf(process.platform === "win32")("a named pipe in a report's place is a missing report", async () => {
  execFileSync("mkfifo", ["report.json"]);
  write("log.jsonl", [{ success: true, ctrf: "report.json" }]);
  const { child } = start("score log.jsonl --spec spr --format json");
  expect(JSON.parse(await text(child.stdout)).reports.missing).toBe(1);
});

const [OPENING, CLOSING] = ['{"reward": 1, "transcript": "', '"}\n'];

test.each([
  ["log.jsonl.gz", () => gzipSync(OPENING + "x".repeat(4 * MIB) + CLOSING, { level: 9 })],
  ["log.jsonl.zst", () => zstd(OPENING, { character: "x", times: 4 * MIB }, CLOSING)],
])("%s expands a thousandfold to 512 MiB, in half that memory", async (name, record) => {
  const packed = Buffer.concat(Array(128).fill(record()));
  expect(packed.length * 1000).toBeLessThan(512 * MIB);
  write(name, packed);
  write("peak.cjs", 'process.on("exit", () => process.stderr.write(String(process.resourceUsage().maxRSS)));');
  const { child, ended } = start(`score ${name} --spec logged --format json`, {
    nodeFlags: ["--require", "./peak.cjs"],
  });
  expect(JSON.parse(await text(child.stdout)).input.rollouts).toBe(128);
  expect(Number((await ended).stderr) * 1024).toBeLessThan(256 * MIB);
});
