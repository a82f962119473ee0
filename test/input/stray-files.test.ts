import { beforeEach, expect, test } from "vitest";
import { cli, json, refusal, useScratchFolder, write } from "../cli.js";
import { codesOf, group } from "../records.js";

useScratchFolder();

const REMEDY = "Leave out files that are not logs";

beforeEach(() => write("run/log.jsonl", group("t", [1.2], [0.1, 0.2])));

test.each([
  ["config.json", { lr: 1 }],
  ["config.json", { task: "gsm8k", lr: 1 }],
  ["summary.json", { reward: 0.5, success: true }],
  ["metrics.jsonl", [{ step: 1, reward: 0.3 }]],
  ["loss.csv", "step,loss\n1,2\n"],
])("%s with %j is not read as rollouts in silence", async (name, content) => {
  write(`run/${name}`, content);
  const line = `run/${name} run/log.jsonl --spec logged`;
  const { findings, conclusion } = await json(`score ${line}`);
  expect(findings.find(({ code }) => code === "stray_files").title).toContain(`run/${name}`);
  expect(conclusion).toContain("may not be logs");
  expect((await cli(`tune ${line}`)).stderr).toMatch(new RegExp(`run/${name}.*${REMEDY}`));
});

test("a summary in a folder is named too, and before `convert` hides where it came from", async () => {
  write("run/summary.json", { reward: 0.5 });
  expect(codesOf(await json("score run --spec logged"))).toContain("stray_files");
  expect((await cli("convert run")).stderr).toContain("run/summary.json (no task)");
});

test.each([
  ["config.yaml", "lr: 1\n"],
  ["config.toml", "[train]\nlr = 1\n"],
  ["config.json", { reward: { type: "rubric" } }],
  ["summary.json", { success: 0.45 }],
])("%s with %j is refused with the remedy", async (name, content) => {
  write(`run/${name}`, content);
  for (const command of ["score --spec logged", "convert"])
    expect(await refusal(`${command} run/${name} run/log.jsonl`)).toMatch(new RegExp(`run/${name}.*${REMEDY}`));
  expect(await refusal(`score run/${name} --spec logged`)).not.toContain(REMEDY);
});

test("shards are not taken for strays, even one that crashed or is broken", async () => {
  write("run/crashed.jsonl", [{ id: "x", task: "t" }]);
  expect(codesOf(await json("score run --spec logged"))).not.toContain("stray_files");
  write("run/bad.jsonl", [{ task: "t", success: 0.7 }]);
  expect(await refusal("score run/bad.jsonl run/log.jsonl --spec logged")).not.toContain(REMEDY);
});
