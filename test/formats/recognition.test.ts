import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { cli, refusal, useScratchFolder, write } from "../cli.js";
import { chat, checks, figures, report } from "./support.js";

useScratchFolder();

const PAIR = [
  { task: "t", success: true, reward: 0.25 },
  { task: "t", success: false, reward: 0.75 },
];

test.each([
  ["verifiers", (n) => ({ id: n, example_id: n, prompt: chat(`p${n}`), completion: "c" })],
  ["TRL", (n) => ({ step: 1, prompt: `p${n}`, completion: "c", advantage: n })],
  ["verl", (n) => ({ input: `p${n}`, output: "c", score: n, step: 1, gts: "" })],
  ["Harbor", (n) => ({ trial_name: `r${n}`, task_name: `n${n}`, jobs_dir: "jobs" })],
  ["Terminal-Bench", (n) => ({ task_id: n, is_resolved: true })],
  ["tau-bench", (n) => ({ task_id: n, traj: [] })],
  ["NeMo Gym", (n) => ({ responses_create_params: { input: `p${n}` } })],
  ["prime-rl", (n) => ({ id: n, traces: ["a"], nodes: [], rewards: {} })],
  ["CTRF", () => report(checks(1))],
])("our records stay ours with the keys of %s, though the first has no outcome", async (_, keys) => {
  for (const label of ["task", "group"]) {
    const records = [{ task: "t", reward: 0 }, ...PAIR].map(({ task, ...rest }, n) => ({
      [label]: task,
      ...rest,
      ...keys(n),
    }));
    write("out/log.jsonl", records);
    write("out/metadata.json", { env: "production" });
    expect(await figures("out --spec logged")).toMatchObject({ format: "native", pairs: 1, inversions: 1 });
  }
});

test("a task beside a prompt is the task, also where the user names the gate", async () => {
  write(
    "log.jsonl",
    PAIR.map(({ success, ...rest }, n) => ({ ...rest, right: success, prompt: `p${n}`, completion: "c" })),
  );
  expect(await figures("log.jsonl --spec logged --success right")).toMatchObject({ format: "native", inversions: 1 });
});

test.each([
  ["trial_name,task_name,ok,reward", "task_name", "ok"],
  ["trial_name,task_id,is_resolved,reward", "task_id", "is_resolved"],
])("an export headed %s keeps its own reward", async (header, task, gate) => {
  write("log.csv", `${header}\na,t,true,0.25\nb,t,false,0.75\n`);
  expect((await figures(`log.csv --spec logged --field task=${task} --success ${gate}`)).inversions).toBe(1);
});

test("--input-format overrides what the content suggests", async () => {
  write("log.jsonl", [{ task_id: 1, traj: [], reward: 1 }]);
  write("side.jsonl", [{ jobs_dir: "jobs", reward: 1 }]);
  expect(await figures("log.jsonl side.jsonl --spec logged --input-format native")).toMatchObject({
    unknown_outcome: 2,
  });
  expect(await refusal("score log.jsonl --spec logged --input-format harbour")).toContain('"harbor"');
});

test("a folder is searched whole, and what is no log is counted", async () => {
  write("out/.hidden/deep/a.jsonl", PAIR.slice(0, 1));
  write("out/b.jsonl", PAIR.slice(1));
  write("out/config.json", { reward: { kind: "shaped" } });
  write("out/notes.txt", "task, success and reward are logged\n");
  write("out/train.log", "[12:00] started\n");
  write("out/._b.jsonl", Buffer.from([0, 5, 22, 7, 0, 2]));
  write("out/table.csv", "step,loss,loss\n1,2,3\n");
  write("out/report.json", report(checks(1)));
  symlinkSync("..", "out/.hidden/loop");
  expect(await figures("out --spec logged")).toMatchObject({
    records: 2,
    inversions: 1,
    passed_over: 5,
    side_files: 1,
  });
});

test("a log whose first rewards come late is still found", async () => {
  write("out/log.jsonl", [...Array(100).fill({ task: "early" }), ...PAIR]);
  expect(await figures("out --spec logged")).toMatchObject({ rollouts: 102, inversions: 1 });
});

test("our own outputs in the folder are not read back", async () => {
  write("out/log.jsonl", PAIR);
  for (const name of ["rows.jsonl", "rows.csv", "rows.csv"])
    expect((await cli(`score out --spec logged --out out/${name} --report out/report.json`)).code).toBe(0);
  expect(await figures("out --spec logged")).toMatchObject({ records: 2, side_files: 1, passed_over: 2 });
});

test("a log's reports are no rollouts when a shell lists them beside it", async () => {
  write("out/log.jsonl", [
    { ...PAIR[0], ctrf: "a.json" },
    { ...PAIR[1], ctrf: "reports/b.json" },
  ]);
  write("out/a.json", report(checks(2)));
  write("out/reports/b.json", report(checks(1, 1)));
  expect(await figures("out/a.json out/log.jsonl out/reports --spec spr")).toMatchObject({ records: 2, side_files: 2 });
});
