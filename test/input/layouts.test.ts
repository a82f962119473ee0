import { describe, expect, test } from "vitest";
import { runName, shownRunNames } from "../../src/rollout/runs.js";
import { cli, jsonLines, refusal, useScratchFolder, write } from "../cli.js";
import { parquet } from "../containers/builders.js";
import { times } from "../records.js";
import { converted, metricsOf, verlStep } from "./support.js";

useScratchFolder();

describe("a row of lists", () => {
  const ROW = { reward: [0.9, 0.1, 0.5], success: [false, false, true] };

  test("is a group of its own, in any container and under any names", async () => {
    write(
      "a.jsonl",
      times(2, () => ({ task: "t", id: "x", ...ROW })),
    );
    write("a.parquet", parquet([ROW, ROW]));
    write("a.csv", `reward,success\n${'"[0.9,0.1,0.5]","[0,0,1]"\n'.repeat(2)}`);
    write(
      "b.jsonl",
      times(2, () => ({ info: { rm: ROW.reward }, ok: ROW.success })),
    );
    for (const line of ["a.jsonl", "a.parquet", "a.csv", "b.jsonl --field reward=info.rm --success ok"])
      expect(await metricsOf(line), line).toMatchObject({ groups: 2, pairs: 4, inversions: 2 });
  });

  test("gives each rollout its element, but keeps a chat of that length whole", async () => {
    const prompt = ["system", "user"].map((role) => ({ role, content: role }));
    write("a.jsonl", [{ prompt, score: [1, 0], completion: ["a", "bc"], tokens: [3, 4], other: [1, 2, 3] }]);
    const records = await converted("a.jsonl");
    expect(records).toMatchObject([
      { id: "a.jsonl:1", reward: 1, response: "a", tokens: 3, other: [1, 2, 3] },
      { id: "a.jsonl:1#2", reward: 0, response: "bc", tokens: 4, task: records[0].task },
    ]);
  });

  test("in CSV gives each rollout its reply", async () => {
    write("a.csv", 'reward,response\n"[1,0]","[""a"",""b""]"\n');
    expect(await converted("a.csv")).toMatchObject([{ response: "a" }, { response: "b" }]);
  });

  test("that is a batch is grouped by its prompts", async () => {
    write("a.jsonl", [{ question: ["a", "a", "b", "b"], reward: [1, 0, 1, 0], success: [1, 0, 1, 0] }]);
    expect(await metricsOf("a.jsonl")).toMatchObject({ groups: 2, pairs: 2 });
  });

  test("stays apart from the same line of another shard, and in a file large enough to be shared", async () => {
    for (const task of ["a", "b"])
      write(`${task}.jsonl`, (await cli("convert", { stdin: jsonLines([{ task, ...ROW }]) })).stdout);
    write(
      "large.jsonl",
      times(5, () => ({ ...ROW, padding: "x".repeat(2 ** 21) })),
    );
    expect((await metricsOf("a.jsonl b.jsonl")).groups).toBe(2);
    expect((await converted("large.jsonl")).at(-1).id).toBe("large.jsonl:5#3");
    expect((await metricsOf("large.jsonl")).groups).toBe(5);
  });
});

describe("a W&B table", () => {
  const columns = ["task", ...times(10, (n) => `note${n}`), "success", "reward"];
  const row = (success, reward) => ["t", ...times(10, () => null), success, reward];

  test("is read as its rows", async () => {
    write("run/a.table.json", { columns, data: times(20, (n) => row(n === 0, n)) });
    expect(await metricsOf("run")).toMatchObject({ pairs: 19, inversions: 19 });
  });

  test("with a short row is refused", async () => {
    write("a.json", { columns, data: [row(true, 1), ["t"]] });
    expect(await refusal("score a.json --spec logged")).toMatch(/a.json:2: .*13 cells/);
  });
});

describe("folders", () => {
  test("supply the step and run that records lack", async () => {
    write("d/run=a%2Fb/step=3/part-0.jsonl", [{ reward: 1 }, { reward: 1, step: 9 }]);
    write("d/run=c/step=__HIVE_DEFAULT_PARTITION__/part-0.jsonl", [{ reward: 1 }]);
    const keys = (await converted("d")).map(({ run, step }) => [run, step]);
    expect(keys).toEqual([
      ["a/b", 3],
      ["a/b", 9],
      ["c", undefined],
    ]);
  });

  test("of a sweep supply nothing", async () => {
    write("group=8/reward=dense/step=best/log.jsonl", [
      { task: "a", reward: 1 },
      { task: "b", reward: 1 },
    ]);
    expect((await converted("group=8")).map(({ group, step }) => group ?? step)).toEqual([undefined, undefined]);
  });

  test.each([
    ["one", 16],
    ["folder", 8],
    ["file", 4],
  ])("--runs %s gives %i pairs, unless the records name their run", async (runs, pairs) => {
    for (const file of ["a/1", "a/2", "b/1", "b/2"]) {
      const pair = [true, false].map((success) => ({ task: "t", success, reward: 1, note: file }));
      write(`d/${file}.jsonl`, pair);
      write(
        `named/${file}.jsonl`,
        pair.map((record) => ({ ...record, run: "r" })),
      );
    }
    expect((await metricsOf(`d --runs ${runs}`)).pairs).toBe(pairs);
    expect((await metricsOf(`named --runs ${runs}`)).pairs).toBe(16);
  });
});

describe("a run that is known by its folder", () => {
  test("has one name however it is reached, and no absolute path", async () => {
    for (const step of [1, 2]) write(`dump/${step}.jsonl`, verlStep(step));
    const records = [...(await converted("dump/1.jsonl")), ...(await converted(`${process.cwd()}/dump/2.jsonl`))];
    expect(new Set(records.map(({ run }) => run)).size).toBe(1);
    expect(JSON.stringify(records)).not.toContain(process.cwd());
  });

  test("shows its hash only beside a namesake", () => {
    const runs = ["/x/a/completions", "/y/a/completions", "/x/job (agent, org/model)", "b"].map(runName);
    expect(new Set(runs).size).toBe(4);
    expect(shownRunNames(runs)).toEqual([runs[0], runs[1], "job (agent, org/model)", "b"]);
    expect(shownRunNames([runs[0]])).toEqual(["a/completions"]);
  });
});
