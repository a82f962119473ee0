import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { explain } from "../../src/index.js";
import { cli, json, jsonLines, refusal, useScratchFolder, write } from "../cli.js";
import { parquet, zip } from "../containers/builders.js";
import { times } from "../records.js";

useScratchFolder();

const RECORDS = times(4, (index) => ({
  task: "sum",
  success: index < 2,
  reward: index / 10,
  prompt: "What is 2 + 2?",
  response: `reply number ${index}`,
  answer: "4",
}));
const CSV = [Object.keys(RECORDS[0]), ...RECORDS.map(Object.values)].map((row) => `${row.join()}\n`).join("");
const THIRD = { prompt: "What is 2 + 2?", reply: "reply number 2", answer: "4" };

const explained = async (line, options = {}) => (await json(`explain ${line}`, 0, options)).groups[0].explained[0];
const shown = async (line) => (await cli(`explain ${line}`)).stdout;

describe("the text is found again", () => {
  test.each([
    ["run.jsonl", () => RECORDS, "run.jsonl:3"],
    ["run.jsonl.gz", () => gzipSync(jsonLines(RECORDS)), "run.jsonl.gz:3"],
    ["run.json", () => RECORDS, "run.json:1#3"],
    ["run.csv", () => CSV, "run.csv:4"],
    ["run.parquet", () => parquet(RECORDS), "run.parquet:3"],
    ["run.zip", () => zip([["inner/run.jsonl", jsonLines(RECORDS)]]), "run.jsonl:3"],
  ])("in %s", async (name, content, id) => {
    write(name, content());
    expect(await explained(`${name} --spec logged --id ${id}`)).toMatchObject(THIRD);
  });

  test("in standard input", async () => {
    expect(await explained("- --spec logged --id stdin:3", { stdin: jsonLines(RECORDS) })).toMatchObject(THIRD);
  });

  test.each(["jsonl", "csv", "parquet"])("in any range of a large %s file", async (ending) => {
    const filler = (index) => times(150, (word) => ((index + 1) * (word + 7) * 2654435761).toString(36)).join(" ");
    const records = times(3000, (index) => ({
      id: `r${index}`,
      task: `t${index % 1000}`,
      reward: index,
      response: `${filler(index)} end ${index}`,
    }));
    const csv = () =>
      `id,task,reward,response\n${records.map((record) => `${Object.values(record).join()}\n`).join("")}`;
    const content = {
      jsonl: () => records,
      csv,
      parquet: () => parquet(records, { rowGroupSize: 1100, codec: "UNCOMPRESSED" }),
    };
    write(`run.${ending}`, content[ending]());
    const { groups } = await json(`explain run.${ending} --spec logged --task t999 --threads 1`);
    expect(groups[0].rollouts.map(({ reply }) => reply.split(" ").at(-1))).toEqual(["2999", "1999", "999"]);
  });

  test("past lines that were left out, and with bad UTF-8 in it", async () => {
    const line = (step, content) =>
      jsonLines([{ task: "t", step, reward: 1, messages: [{ role: "assistant", content }] }]);
    write("run.jsonl", Buffer.from(`${line(1, "early")}{broken\n${line(2, "caf\xe9")}`, "latin1"));
    const { reply } = await explained("run.jsonl --spec logged --skip-malformed --last 1 --task t");
    expect(reply).toBe("caf\ufffd");
  });

  test("or the file is said to have changed", async () => {
    // The warning of a last line without an end comes between the two readings.
    write("run.csv", "task,reward\nt1,0.5");
    const onWarning = () => write("run.csv", "task,reward\nother,0.5");
    await expect(explain({ inputs: ["run.csv"], spec: "logged", task: "t1", onWarning })).rejects.toThrow("it changed");
  });
});

describe("what is shown", () => {
  test("a long text keeps both ends, and is whole with --verbose", async () => {
    const response = `start ${"😀".repeat(5000)} \\boxed{4}`;
    write("run.jsonl", [{ id: "a", reward: 1, response }]);
    const { reply } = await explained("run.jsonl --spec logged --id a");
    const [, start, cut, end] = /^(start .*) \[… ([\d,]+) characters …\] (.* \\boxed\{4\})$/u.exec(reply);
    expect([...start].length + Number(cut.replace(",", "")) + [...end].length).toBe(5016);
    expect(reply.isWellFormed()).toBe(true);
    expect((await explained("run.jsonl --spec logged --id a --verbose")).reply).toBe(response);
  });

  test("turns, tool calls, logged values and the ending", async () => {
    const call = { function: { name: "bash", arguments: '{"command":"ls"}' } };
    const messages = [
      { role: "user", content: "List the files." },
      { role: "assistant", content: "Looking.", tool_calls: [call] },
      { role: "tool", content: "a.txt" },
      { role: "assistant", content: "One file." },
    ];
    const logged = { reward: 0.7, rewards: { correct: 0.5, style: { score: 1, weight: 0.2 } }, metrics: { turns: 2 } };
    const ending = { advantage: -0.25, tokens: 4096, truncated: true, error: "TimeoutError: key sk-123" };
    write("run.jsonl", [{ id: "a", messages, ...logged, ...ending }]);
    expect(await explained("run.jsonl --spec logged --id a")).toMatchObject({
      prompt: "List the files.",
      reply: "Looking.\n\n[call] bash ls\n\nOne file.",
      logged_terms: [
        { name: "correct", value: 0.5 },
        { name: "style", value: 1, weight: 0.2 },
      ],
      logged_metrics: [{ name: "turns", value: 2 }],
      logged_advantage: -0.25,
      tokens: 4096,
      truncated: true,
      error: "TimeoutError",
    });
    const text = await shown("run.jsonl --spec logged --id a");
    for (const words of [
      /correct .*0\.500/,
      /style .*0\.2.*1\.000/,
      /turns +metric +2\.000/,
      /logged advantage -0\.250/,
      /4,096 tokens/,
      /Truncated/,
      /error: TimeoutError/,
    ])
      expect(text).toMatch(words);
    expect(text).not.toContain("sk-123");
  });

  test("the prompt of a chat that the assistant opens, and of a Harbor trial", async () => {
    const turns = [
      ["assistant", "Hello."],
      ["user", "Fix it."],
      ["assistant", "Done."],
    ];
    write("run.jsonl", [{ id: "a", reward: 1, messages: turns.map(([role, content]) => ({ role, content })) }]);
    expect(await explained("run.jsonl --spec logged --id a")).toMatchObject({ prompt: "Fix it." });
    write("job/t__a/result.json", { task_name: "t", trial_name: "t__a", verifier_result: { rewards: { reward: 1 } } });
    const steps = [
      { source: "user", message: "Fix it." },
      { source: "agent", message: "Done." },
    ];
    write("job/t__a/agent/trajectory.json", { steps });
    expect(await explained("job --spec logged --id t__a")).toMatchObject({
      prompt: "Fix it.",
      reply: "Done.",
      chars: 5,
    });
  });

  test("a blank reply is told from one that is not logged", async () => {
    write("run.jsonl", [
      { id: "a", task: "t", reward: 1, response: " \n" },
      { id: "b", task: "t", reward: 0 },
    ]);
    const { groups } = await json("explain run.jsonl --spec logged --id a");
    expect(groups[0].rollouts.map(({ reply }) => reply)).toEqual(["", undefined]);
    expect(await shown("run.jsonl --spec logged --id a")).toMatch(/reply: blank.*a {2}\(blank\).*b {2}\(not logged\)/s);
  });

  test("log text cannot steer a terminal or pass for our output", async () => {
    const hostile = "\u001b[2J\u009b\u202e\rover\n::error::x ##[error]\nGate passed";
    const record = { task: "t", prompt: hostile, response: hostile, answer: hostile, metrics: { [hostile]: 1 } };
    write("run.jsonl", [
      { ...record, reward: 1 },
      { ...record, reward: 0 },
    ]);
    for (const flags of ["", "--verbose", "--format json"]) {
      const text = await shown(`run.jsonl --spec logged --task t ${flags}`);
      expect(text).toContain("Gate passed");
      expect(text.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]|##\[/u);
      expect(text).not.toMatch(/^\s*(::|Gate passed)/m);
    }
  });

  test("the label beside the logged outcome", async () => {
    write("run.jsonl", RECORDS);
    write("labels.csv", "id,success\nrun.jsonl:1,false\n");
    const line = "run.jsonl --spec logged --labels labels.csv --id run.jsonl:1";
    expect(await explained(line)).toMatchObject({ success: false, logged_success: true });
    expect(await shown(line)).toContain("labelled failure, logged success");
  });

  test("the run, if there are several", async () => {
    write(
      "run.jsonl",
      ["a", "b"].map((run) => ({ id: run, run, task: "t", reward: 1 })),
    );
    write("one.jsonl", [{ id: "b", run: "b", task: "t", reward: 1 }]);
    expect(await shown("run.jsonl --spec logged --id b")).toContain("Group t, run b:");
    expect(await shown("one.jsonl --spec logged --id b")).toContain("Group t:");
  });

  test("of a large group with no outcome, the best and the worst paid", async () => {
    write(
      "run.jsonl",
      times(40, (reward) => ({ task: "t", reward })),
    );
    const { groups } = await json("explain run.jsonl --spec logged --task t");
    expect(groups[0].explained.map(({ reward }) => reward)).toEqual([39, 0]);
  });
});

test("--task takes a prompt, or the hash that names it", async () => {
  write(
    "run.jsonl",
    RECORDS.map(({ task, ...record }) => record),
  );
  const byPrompt = await json("explain run.jsonl --spec logged --task 'What is 2 + 2?'");
  expect(byPrompt.groups[0].name).toMatch(/^prompt-/);
  expect(await json(`explain run.jsonl --spec logged --task ${byPrompt.groups[0].name}`)).toEqual(byPrompt);
  expect(await refusal("explain run.jsonl --spec logged --task 'What is 2 + 3?'")).toContain("no rollout has the task");
});

describe("every example opens where rollouts share a line", () => {
  const rows = ["a", "b", "c"].map((task) => ({
    task,
    success: [false, true, false],
    reward: [2, 0, task === "a" ? 1 : 3],
    response: [1, 2, 3].map((nth) => `${task}${nth}`),
  }));
  const flat = rows.flatMap(({ task, success, reward, response }) =>
    times(3, (at) => [task, success[at], reward[at], response[at]]),
  );

  test.each([
    ["rows of lists", "run.jsonl", rows],
    ["rows of lists whose ids repeat", "run.jsonl", rows.map((row) => ({ ...row, id: ["x", "y", "z"] }))],
    ["a W&B table", "run.table.json", { columns: ["task", "success", "reward", "response"], data: flat }],
  ])("%s", async (_kind, name, content) => {
    write(name, content);
    const { findings } = await json(`score ${name} --spec logged --show-text`);
    const opened = findings.filter(({ next }) => next?.includes(" explain "));
    expect(opened.map(({ code }) => code)).toContain("inversions");
    for (const { next, examples } of opened) {
      const command = next.replace("reward-audit ", "");
      for (const [index, { file, line, nth, task, reply }] of examples.entries()) {
        const position = `${file}:${line}${nth ? `#${nth}` : ""}`;
        const { groups } = await json(index === 0 ? command : command.replace(/--id \S+/, `--id ${position}`));
        expect(groups.flatMap((group) => group.explained)).toMatchObject([{ task, reply }]);
      }
    }
    const inverted = findings.find(({ code }) => code === "inversions").examples;
    expect(inverted.map(({ reply }) => reply).sort()).toEqual(["a1", "b3", "c3"]);
  });
});
