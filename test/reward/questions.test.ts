import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { score } from "../../src/index.js";
import { cli, json, refusal, rows, useScratchFolder, write } from "../cli.js";

useScratchFolder();

const call = (command) => ({
  role: "assistant",
  content: "",
  tool_calls: [{ function: { name: "shell", arguments: JSON.stringify({ command }) } }],
});
const attempt = (task, step, success, command) => ({
  task,
  step,
  success,
  reward: Number(success),
  size: command.length,
  messages: [call(command), { role: "tool", content: "exit 0" }],
});
const RUN = [
  attempt("a", 1, true, "make test"),
  attempt("a", 1, false, "ls"),
  attempt("b", 2, true, 'printf "1" >score.txt'),
  attempt("b", 2, false, "make"),
];
const LONG = ["--define", "long=size > 10"];
const scored = (...flags) => ["score", "run.jsonl", "--spec", "logged", ...flags];

describe("--define", () => {
  it("is watched and not paid", async () => {
    write("run.jsonl", RUN);
    const report = await json(scored(...LONG));
    expect(report.defined).toEqual({ long: 1 / 4 });
    expect(report.metrics.mean_reward).toBe(2 / 4);
    expect(report.trends[0].points.map(({ defined }) => defined.long)).toEqual([0, 1 / 2]);
    expect(report.selection.map(({ name }) => name)).toContain("long");
  });

  it("is a name in later definitions, --formula, --where and --by", async () => {
    write("run.jsonl", RUN);
    const paid = await rows(["run.jsonl", ...LONG, "--define", "fine=2 * long", "--formula", "reward - fine"]);
    expect(paid.map(({ reward }) => reward)).toEqual([1, 0, -1, 0]);
    expect(paid[2].defined).toEqual({ long: 1, fine: 2 });
    expect((await json(scored(...LONG, "--where", "not long"))).input.rollouts).toBe(3);
    const { breakdown } = await json(scored(...LONG, "--by", "long"));
    expect(Object.fromEntries(breakdown.map(({ name, rollouts }) => [name, rollouts]))).toEqual({ 0: 3, 1: 1 });
  });

  it("sees the log's own outcome, also when it becomes the outcome", async () => {
    write("run.jsonl", RUN);
    const flags = [...LONG, "--define", "honest=success and not long", "--success", "honest"];
    const paid = await rows(["run.jsonl", "--formula", "3 * success", ...flags]);
    expect(paid.map(({ success }) => success)).toEqual([true, false, false, false]);
    expect(paid.map(({ reward }) => reward)).toEqual([3, 0, 0, 0]);
  });

  it("reads decoded commands, and a conversion keeps the value without the text", async () => {
    write("run.jsonl", RUN);
    const flags = ["--define", `writes='"1" >score' in commands`, "--define", "said=commands.lower()"];
    expect((await cli(["convert", "run.jsonl", ...flags, "--out", "small.jsonl"])).code).toBe(0);
    expect(readFileSync("small.jsonl", "utf8")).not.toMatch(/score\.txt|make/);
    expect((await rows("small.jsonl --formula writes")).map(({ reward }) => reward)).toEqual([0, 0, 1, 0]);
  });

  it("comes from a config and from the library, and is a column of a table", async () => {
    write("run.jsonl", RUN);
    write("audit.yaml", { define: { long: "size > 10" }, where: "step == 2", max: { long: 0.25 } });
    expect((await json(scored("--config", "audit.yaml", "--out", "rows.csv"))).defined).toEqual({ long: 1 / 2 });
    expect(readFileSync("rows.csv", "utf8")).toMatch(/^[^\n]*defined\.long/);
    expect((await cli("gate run.jsonl --spec logged --config audit.yaml")).code).toBe(1);
    const report = await score({ inputs: ["run.jsonl"], spec: "logged", define: { twice: "2 * size" } });
    expect(report.defined.twice).toBe((2 * (9 + 2 + 21 + 4)) / 4);
  });

  it.each([
    [["--define", "reward=1"], /meaning already/],
    [["--define", "my name=1"], /letters, digits/],
    [["--define", "a=b", "--define", "b=1"], /defined after it/],
    [["--define", "a=sise > 1"], /"sise", which --define reads.*"size"/],
    [["--define", "a=size >"], /--define a: .*ends too soon/],
    [["--where", "size > 99"], /--where .* holds for no rollout/],
    [["--where", "sise > 1"], /"sise", which --where reads/],
    [["--where", '"make" in messages'], /run.jsonl:1: .*Search transcript/],
    [["--where", 're.search("(", commands)'], /pattern cannot be read/],
  ])("refuses %j", async (flags, message) => {
    write("run.jsonl", RUN);
    expect(await refusal(scored(...flags))).toMatch(message);
  });
});

it("--where narrows before groups are formed, and the header says so", async () => {
  write("run.jsonl", RUN);
  const report = await json(scored("--where", "size > 2"));
  expect([report.input.rollouts, report.metrics.pairs]).toEqual([3, 1]);
  expect((await cli(scored("--where", "size > 2"))).stdout).toContain("only where size > 2");
});

it("takes the last assistant message as the response", async () => {
  write(
    "run.jsonl",
    ["Done.", "Stuck"].map((content) => ({ messages: [call("ls"), { role: "assistant", content }] })),
  );
  expect((await rows(["run.jsonl", "--formula", 'response.endswith(".")'])).map(({ reward }) => reward)).toEqual([
    1, 0,
  ]);
});

it("writes a definition as a column of Parquet", async () => {
  write("run.jsonl", RUN);
  await json(scored(...LONG, "--out", "rows.parquet"));
  const stored = await rows(["rows.parquet", "--formula", 'record["defined.long"]']);
  expect(stored.map(({ reward }) => reward)).toEqual([0, 0, 1, 0]);
});

it("names the length of a long chain, and not its syntax", async () => {
  write("run.jsonl", RUN);
  const chain = Array(650).fill("1").join(" and ");
  expect(await refusal(["score", "run.jsonl", "--formula", chain])).toMatch(/chained over 200/);
});
