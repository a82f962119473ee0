import { describe, expect, test } from "vitest";
import { cli, json, jsonLines, refusal, useScratchFolder, write } from "../cli.js";
import { arrow, parquet, zip } from "../containers/builders.js";
import { harborTrial } from "../formats/support.js";
import { converted, metricsOf, rolloutsIn, verlStep } from "../input/support.js";
import { times } from "../records.js";

useScratchFolder();

const pair = (rest = {}) => [
  { task: "t", success: true, reward: 0.25, ...rest },
  { task: "t", success: false, reward: 0.75, ...rest },
];
const planOf = async (line) => (await json(`score ${line} --spec logged`)).input.plan;
const stepsIn = async (line) => [...new Set((await converted(line)).map(({ step }) => step))];

describe("the plan", () => {
  test("gives each file's container, format, run and step, or why it is skipped", async () => {
    for (const step of [1, 2]) write(`run/${step}.jsonl`, verlStep(step));
    write("run/2-again.jsonl", verlStep(2));
    write("run/notes.txt", "hello\n");
    expect(await planOf("run --steps 2")).toMatchObject([
      { file: "run/1.jsonl", steps: [1, 1], skipped: "its step is not asked for" },
      { file: "run/2-again.jsonl", skipped: "a copy of run/2.jsonl" },
      { file: "run/2.jsonl", container: "jsonl", format: "verl", run: expect.stringMatching(/^run~/), skipped: null },
      { file: "run/notes.txt", format: null, skipped: "no known format" },
    ]);
    expect((await cli("score run --spec logged --verbose")).stdout).toContain("a copy of run/2.jsonl");
  });

  test("is the same for a zip as for its folder", async () => {
    const files = [
      ["a.jsonl", jsonLines(pair())],
      ["b.jsonl", jsonLines(pair())],
      ["config.json", "{}"],
      ["report.json", '{"results": {"tests": []}}'],
    ];
    for (const [name, content] of files) write(`run/${name}`, content);
    write("run.zip", zip(files));
    const [archive, ...entries] = await planOf("run.zip");
    expect(archive).toMatchObject({ file: "run.zip", container: "zip" });
    expect(JSON.stringify(entries).replaceAll("run.zip", "run")).toBe(JSON.stringify(await planOf("run")));
    expect((await json("score - --spec logged", 0, { stdin: zip(files) })).input.rollouts).toBe(2);
  });

  test("stays short for many files, and accounts for all", async () => {
    for (const step of times(70, (n) => n)) write(`run/${step}.jsonl`, verlStep(step));
    for (const n of times(70, (n) => n)) write(`job/t__${n}/result.json`, harborTrial("t", n, n % 2));
    expect(await planOf("run job")).toMatchObject([
      { file: "run/0.jsonl", files: 70, format: "verl", steps: [0, 69] },
      { files: 70, container: "folder", format: "harbor" },
    ]);
  });

  test("does not lose the logs in a folder that is only named like a trial", async () => {
    write("job/t__0/result.json", harborTrial("t", 0, 1));
    write("job/more__logs/a.jsonl", pair());
    write("job/other/a.jsonl", pair({ task: "u" }));
    expect(await rolloutsIn("job")).toBe(5);
  });
});

describe("a step in a path", () => {
  test.each(["step_%", "checkpoint-%", "global_step_%/eval"])(
    "%s supplies the step that records lack",
    async (folder) => {
      for (const step of [40, 200]) write(`run/${folder.replace("%", step)}/a.jsonl`, pair());
      expect(await stepsIn("run")).toEqual([40, 200]);
      expect(await stepsIn("run --last 1")).toEqual([200]);
      expect(await metricsOf("run")).toMatchObject({ groups: 2, inversions: 2 });
    },
  );

  test("is checked far from the window too, and a run that ended early is not missed", async () => {
    for (const step of times(40, (n) => n)) {
      write(`run/step_${step}.jsonl`, pair({ step: step === 1 ? 39 : step, task: `t${step}` }));
      write(`runs/step_${step}.jsonl`, pair({ step, run: step < 3 ? "a" : "b" }));
    }
    expect([await rolloutsIn("run --last 1"), await rolloutsIn("run --steps 39")]).toEqual([4, 4]);
    expect(await stepsIn("runs --last 1")).toEqual([2, 39]);
  });

  test("may be the file's own name", async () => {
    for (const step of [40, 200]) write(`run/checkpoint-${step}.jsonl`, pair());
    expect(await metricsOf("run")).toMatchObject({ groups: 2, inversions: 2 });
    expect(await stepsIn("run --last 1")).toEqual([200]);
  });

  test("does not stand for a short file that goes on to another step", async () => {
    write("run/step_0.jsonl", [...pair({ step: 0 }), ...pair({ step: 6 })]);
    write("run/step_6.jsonl", times(3, (n) => pair({ step: 6, task: `u${n}` })).flat());
    expect(await rolloutsIn("run --steps 6")).toBe(8);
  });

  test("gives way to the records, and a bare number is no step", async () => {
    write("run/checkpoint-40/a.jsonl", pair({ step: 7 }));
    write("run/3/a.jsonl", pair());
    expect(await stepsIn("run")).toEqual([undefined, 7]);
  });

  test("stands only where the first record agrees", async () => {
    for (const step of [0, 5, 6, 7]) write(`run/step_${step}.jsonl`, pair({ step: step || 6, task: `t${step}` }));
    expect(await rolloutsIn("run --steps 6")).toBe(4);
  });

  test("does not stand for files that are named for the first of several steps", async () => {
    for (const first of [0, 10, 20])
      write(
        `run/step_${first}.jsonl`,
        times(1000, (n) => ({ task: "t", reward: 1, step: first + Math.floor(n / 100) })),
      );
    expect(await rolloutsIn("run --steps 6")).toBe(100);
    expect(await stepsIn("run --last 2")).toEqual([28, 29]);
  });
});

describe("one JSON object", () => {
  test.each([
    { summary: { mean: 0.5, models: ["a"] }, episodes: pair() },
    { reward: 0.5, models: [{ name: "a" }], episodes: pair() },
    { task: "arithmetic", score: 0.5, results: pair() },
  ])("%j is read as its list of records", async (document) => {
    write("run/log.json", JSON.stringify(document, null, 1));
    for (const input of ["run", "run/log.json"]) expect(await metricsOf(input)).toMatchObject({ inversions: 1 });
    expect(new Set((await converted("run")).map(({ id }) => id)).size).toBe(2);
  });

  test("gives its step to its records", async () => {
    for (const step of [1, 2]) write(`run/e${step}.json`, { step, episodes: pair() });
    expect(await stepsIn("run")).toEqual([1, 2]);
  });

  test("may hold another tool's records", async () => {
    write("log.json", { args: {}, rows: verlStep(3) });
    expect(await planOf("log.json")).toMatchObject([{ format: "verl" }]);
  });

  test.each([
    { task: "t", reward: 1, steps: [{ reward: 0 }, { reward: 1 }] },
    { task: "t", reward: 1, attempts: pair() },
    { reward: 1, turns: pair() },
  ])("%j is one rollout", async (document) => {
    write("log.json", document);
    expect(await rolloutsIn("log.json")).toBe(1);
  });

  test("is refused with two lists of records", async () => {
    write("log.json", { train: pair(), test: pair() });
    expect(await refusal("score log.json --spec logged")).toMatch(/log.json.*train, test/);
  });

  test("with a row for each task is a summary beside a log", async () => {
    write("run/a.jsonl", pair());
    write("run/summary.json", { per_task: ["t", "u"].map((task) => ({ task, reward: 0.5 })) });
    expect((await json("score run --spec logged")).input).toMatchObject({ rollouts: 2, passed_over: 1 });
  });
});

test("our fields outweigh a tool's plain names, however late they come", async () => {
  const crashed = times(70, (n) => ({ prompt: `p${n}`, completion: "c", reward: 0 }));
  const rows = [...crashed, ...pair().map(({ task, ...rest }) => ({ prompt: task, completion: "c", ...rest }))];
  for (const ordered of [rows, rows.toReversed()]) {
    write("log.jsonl", ordered);
    expect(await metricsOf("log.jsonl")).toMatchObject({ pairs: 1, inversions: 1 });
  }
});

test("of a saved dataset, only the data is read", async () => {
  write("saved/dataset_dict.json", { splits: ["train"] });
  write("saved/train/state.json", { _data_files: [{ filename: "data-00000-of-00001.arrow" }] });
  write("saved/train/dataset_info.json", { features: {} });
  write("saved/train/data-00000-of-00001.arrow", arrow(pair(), "stream"));
  write("saved/train/cache-0a1b2c.arrow", arrow(pair({ extra: 1 }), "stream"));
  expect((await json("score saved --spec logged")).input).toMatchObject({ rollouts: 2, side_files: 4, passed_over: 0 });
});

test("TRL's W&B tables supply the batch that an evaluation overwrote, in the same run", async () => {
  const batch = (step, prompt) =>
    [1, 0].map((right) => ({ step, prompt, completion: `reply ${right}`, right, advantage: right - 0.5 }));
  const tables = [batch(1, "a"), batch(2, "b"), batch(2, "held out"), batch(3, "c")];
  for (const [index, rows] of tables.entries()) {
    write(`out/completions/completions_0000${rows[0].step}.parquet`, parquet(rows));
    const table = { columns: Object.keys(rows[0]), data: rows.map(Object.values) };
    write(`out/wandb/run-1/files/media/table/completions_${index}_f00d.table.json`, table);
  }
  const records = await converted("out --keep prompt");
  expect(records.map(({ prompt }) => prompt).sort()).toEqual(["a", "a", "b", "b", "c", "c"]);
  expect(new Set(records.map(({ run }) => run)).size).toBe(1);
  expect(await stepsIn("out --last 2")).toEqual([3, 2]);
});
