import { appendFileSync, cpSync, linkSync, readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { beforeEach, expect, test } from "vitest";
import { cli, jsonLines, refusal, useScratchFolder, write } from "../cli.js";
import { zip, zstd } from "../containers/builders.js";
import { harborTrial } from "../formats/support.js";
import { rolloutsIn } from "./support.js";

useScratchFolder();

const log = (...rewards) => jsonLines(rewards.map((reward) => ({ task: "t", reward })));
const LOG = log(1, 2, 3);
const convertInto = async (file, line = "run") => write(file, (await cli(`convert ${line}`)).stdout);

beforeEach(() => write("run/a.jsonl", LOG));

test.each([
  ["a symbolic link", () => symlinkSync("a.jsonl", "run/0.jsonl")],
  ["a hard link", () => linkSync("run/a.jsonl", "run/b.jsonl")],
  ["a backup", () => write("run/old/a-backup.jsonl", LOG)],
  ["a compressed backup", () => write("run/b.jsonl.gz", gzipSync(LOG))],
  ["a zipped backup", () => write("run/old/all.zip", zip([["logs/b.jsonl", LOG]]))],
  ["gzip", () => write("run/a.jsonl.gz", gzipSync(LOG))],
  ["zstd", () => write("run/a.jsonl.zst", zstd(LOG))],
  ["gzip of its start", () => write("run/a.jsonl.gz", gzipSync(log(1)))],
  ["a zip", () => write("run/a.zip", zip([["a.jsonl", LOG]]))],
  ["a conversion", () => convertInto("run/compact.jsonl")],
  ["a sample", () => convertInto("run/sample.jsonl", "run --sample 1")],
  ["a compressed conversion", async () => write("run/c.jsonl.gz", gzipSync((await cli("convert run")).stdout))],
])("a log beside %s counts once, and says so", async (_, copy) => {
  await copy();
  expect(await rolloutsIn("run")).toBe(3);
  expect((await cli("score run --spec logged")).stderr).toContain("skipped");
});

test("a conversion is still known after its log has grown, moved or been compressed", async () => {
  await convertInto("run/compact.jsonl");
  appendFileSync("run/a.jsonl", log(4));
  renameSync("run", "moved");
  write("moved/a.jsonl.gz", gzipSync(readFileSync("moved/a.jsonl")));
  rmSync("moved/a.jsonl");
  expect(await rolloutsIn("moved")).toBe(4);
});

test("of a conversion of two logs, only the one that is gone is taken from it", async () => {
  write("run/b.jsonl", log(4, 5));
  await convertInto("run/compact.jsonl");
  rmSync("run/b.jsonl");
  expect(await rolloutsIn("run")).toBe(5);
});

test("a Harbor job beside its conversion counts once", async () => {
  for (const n of [0, 1]) write(`job/t__${n}/result.json`, harborTrial("t", n, n));
  await convertInto("job/compact.jsonl", "job");
  cpSync("job", "moved", { recursive: true });
  expect([await rolloutsIn("job"), await rolloutsIn("moved")]).toEqual([2, 2]);
});

test.each([
  ["a log that starts alike", () => write("run/b.jsonl", log(1, 2, 4))],
  ["the same bytes in another run", () => write("run/run=b/a.jsonl", LOG)],
  ["another log under its compressed name", () => write("run/a.jsonl.gz", gzipSync(log(1, 2, 4)))],
  ["a zip of another log of its name", () => write("run/a.zip", zip([["a.jsonl", log(1, 2, 4)]]))],
  [
    "the conversion of an older log of its name",
    () => convertInto("run/c.jsonl").then(() => write("run/a.jsonl", log(1, 2, 4))),
  ],
])("%s is no copy", async (_, add) => {
  await add();
  expect(await rolloutsIn("run")).toBe(6);
});

test("the same bytes are no copy at another step, under --runs file, or as single rollouts", async () => {
  for (const step of [1, 2]) write(`steps/step=${step}/a.jsonl`, LOG);
  for (const name of ["a", "b"]) write(`singles/${name}.jsonl`, log(1));
  write("run/b.jsonl", LOG);
  expect([await rolloutsIn("steps"), await rolloutsIn("run --runs file"), await rolloutsIn("singles")]).toEqual([
    6, 6, 2,
  ]);
});

test("equal logs that point to different reports are both read", async () => {
  for (const folder of ["a", "b"])
    write(
      `linked/${folder}/log.jsonl`,
      [1, 2].map((reward) => ({ reward, ctrf: "r.json" })),
    );
  expect(await rolloutsIn("linked")).toBe(4);
});

test("a Harbor job beside its zip, or a link to one of its trials, counts once", async () => {
  const results = [0, 1].map((n) => [`job/t__${n}/result.json`, JSON.stringify(harborTrial("t", n, n))]);
  for (const [name, content] of results) write(`jobs/${name}`, content);
  write("jobs/job.zip", zip(results));
  symlinkSync("t__1", "jobs/job/t__latest");
  expect(await rolloutsIn("jobs")).toBe(2);
});

test("the labels of a conversion are not dropped beside its log", async () => {
  write("labels.csv", "id,success\nrun/a.jsonl:1,true\n");
  await convertInto("run/labelled.jsonl", "run --labels labels.csv");
  expect(await refusal("score run --spec logged")).toMatch(/labelled.jsonl.*labels/);
});

test("a conversion is kept where its log cannot be read without flags", async () => {
  write("own/a.jsonl", [{ rm: 1 }, { rm: 2 }]);
  await convertInto("own/compact.jsonl", "own --field reward=rm");
  expect(await rolloutsIn("own")).toBe(2);
});

test("what a killed convert left behind is not read", async () => {
  write("run/.compact.jsonl.0a1b2c3d.tmp", LOG);
  expect([await rolloutsIn("run"), await rolloutsIn("run/*")]).toEqual([3, 3]);
});
