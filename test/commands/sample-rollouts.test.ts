import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { times } from "../../bench/generate/random.js";
import { cli, refusal, useScratchFolder, write } from "../cli.js";

useScratchFolder();

const drawn = async (flags) =>
  (await cli(`convert run.jsonl ${flags}`)).stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
/** 20 tasks, at each of 10 steps, in groups of 4. */
const runWith = (succeeds) =>
  times(800, (at) => {
    const [step, task, attempt] = [Math.floor(at / 80), Math.floor(at / 4) % 20, at % 4];
    return { id: `r${at}`, step, task: `t${task}`, success: succeeds(task, attempt), response: `reply ${at}` };
  });

it("is balanced, spread over tasks and steps, and the same in any order of the records", async () => {
  const run = runWith((_, attempt) => attempt === 0);
  write("run.jsonl", run);
  const sample = await drawn("--sample-rollouts 40");
  expect([sample.length, sample.filter(({ success }) => success).length]).toEqual([40, 20]);
  expect(new Set(sample.map(({ task }) => task)).size).toBe(20);
  expect(new Set(sample.map(({ step }) => step)).size).toBeGreaterThanOrEqual(8);
  expect(sample.every(({ id, response }) => response === `reply ${id.slice(1)}`)).toBe(true);
  write("run.jsonl", run.toReversed());
  expect((await drawn("--sample-rollouts 40")).map(({ id }) => id)).toEqual(sample.map(({ id }) => id));
});

it("gives a task that holds half of the passes half of the sampled ones", async () => {
  write(
    "run.jsonl",
    runWith((task, attempt) => task === 0 || (task <= 4 && attempt === 0)),
  );
  const passes = (await drawn("--sample-rollouts 32")).filter(({ success }) => success);
  expect(passes.filter(({ task }) => task === "t0").length).toBe(8);
});

it("fills the budget with what there is", async () => {
  write(
    "run.jsonl",
    runWith((task, attempt) => task === 0 && attempt === 0),
  );
  expect((await drawn("--sample-rollouts 50")).filter(({ success }) => !success).length).toBe(40);
  expect((await drawn("--sample-rollouts 5000")).length).toBe(800);
});

it.each(["--sample", "--sample-rollouts"])("%s replaces a file only under --force", async (flag) => {
  write(
    "run.jsonl",
    runWith(() => true),
  );
  write("judged.jsonl", "verdicts");
  expect(await refusal(`convert run.jsonl ${flag} 2 --out judged.jsonl`)).toContain("--force");
  expect(readFileSync("judged.jsonl", "utf8")).toBe("verdicts");
  expect((await cli(`convert run.jsonl ${flag} 2 --out judged.jsonl --force`)).code).toBe(0);
});
