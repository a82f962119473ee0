import { spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { delimiter, dirname, resolve } from "node:path";
import { expect, it } from "vitest";
import { BIN, cli, jsonLines, refusal, useScratchFolder, write } from "../cli.js";
import { FENCED, textOf } from "./pages.js";

useScratchFolder();

function python(expression) {
  for (const [, , file, text] of textOf("docs/paying.md").matchAll(FENCED)) if (file) write(file, text);
  mkdirSync("bin");
  symlinkSync(BIN, "bin/reward-audit");
  const env = { ...process.env, PATH: [resolve("bin"), dirname(process.execPath), process.env.PATH].join(delimiter) };
  const script = `from audited import *; print(json.dumps(${expression}))`;
  const { stdout, stderr, status } = spawnSync("python3", ["-c", script], { env, encoding: "utf8" });
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

it("the manual's function for TRL pays plain and chat completions, equal and empty ones too", () => {
  const completions = String.raw`[r"\boxed{4}", r"\boxed{4}", "", [{"role": "assistant", "content": r"So \boxed{7}"}]]`;
  const paid = python(
    `trl_reward(prompts=["p", "p", "p", "q"], completions=${completions}, answer=[4, 4, 4, 7], more=1)`,
  );
  expect(paid).toEqual([1 - 0.009, 1 - 0.009, 0, 1 - 0.012].map((reward) => expect.closeTo(reward, 12)));
});

it("the manual's function for verl pays one sample", () => {
  expect(python(String.raw`compute_score("math", r"\boxed{12}", "4", {})`).score).toBeCloseTo(-0.01, 12);
});

it("a batch that cannot be scored gives nulls and a warning, but a name that it lacks is an error", async () => {
  const stdin = jsonLines([{ judge: null }, { judge: null }]);
  const { code, stdout, stderr } = await cli("score - --formula judge --format rows", { stdin });
  expect([
    code,
    stdout
      .trimEnd()
      .split("\n")
      .map((row) => JSON.parse(row).reward),
  ]).toEqual([0, [null, null]]);
  expect(stderr).toMatch(/can score no rollout/);
  expect(await refusal("score - --formula jugde --format rows", { stdin })).toMatch(/"judge"/);
});

it("pays a rollout alike, whether or not another in its batch has the field that it does without", async () => {
  const { stdout } = await cli("score - --formula 'success + (judge or 0)' --format rows", {
    stdin: '{"success": true}\n',
  });
  expect(JSON.parse(stdout).reward).toBe(1);
});
