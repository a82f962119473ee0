import { describe, expect, test } from "vitest";
import { readRuns } from "../../src/operations/run.js";
import { errorIn } from "../../src/read/records/ending.js";
import { ALIAS_NAMES } from "../../src/rollout/rollout.js";
import { json, refusal, useScratchFolder, write } from "../cli.js";
import { parquet } from "../containers/builders.js";
import { converted, metricsOf } from "../input/support.js";
import { times } from "../records.js";

useScratchFolder();

const PAIR = [
  { task_id: 7, score: 0.2, success: true },
  { task_id: 7, score: 0.4, success: false },
];

describe("common names", () => {
  test.each([
    ["problem_id", 3, { task: "3" }],
    ["response_length", 12, { tokens: 12 }],
    ["completion_tokens", "12", { tokens: 12 }],
    ["completion_len", 12, { tokens: 12 }],
    ["output_tokens", 12, { tokens: 12 }],
    ["is_truncated", true, { truncated: true }],
    ["finish_reason", "length", { truncated: true }],
    ["finish_reason", "stop", { truncated: false }],
    ["advantages", [0.5, 0.5], { _audit: { advantage: 0.5 } }],
    ["completion", "four", { response: "four", _audit: { text: { chars: 4 } } }],
    ["ground_truth", "4", { answer: "4" }],
    ["question", "2+2", { task: expect.stringMatching(/^prompt-[0-9a-f]{12}$/) }],
  ])("%s of %j is read, also where the first rows lack it", async (key, value, expected) => {
    write("a.jsonl", [{ success: true, [key]: value }]);
    write("late.jsonl", [...times(100, () => ({ success: true })), { success: true, [key]: value }]);
    expect((await converted("a.jsonl"))[0]).toMatchObject(expected);
    expect((await converted("late.jsonl")).at(-1)).toMatchObject(expected);
  });

  test("a completion may be a chat", async () => {
    write("a.jsonl", [{ success: true, completion: [{ role: "assistant", content: "four" }] }]);
    expect(await converted("a.jsonl")).toMatchObject([{ response: "four", length: 1 }]);
  });

  test("they work in every container and in a folder, and the header names them", async () => {
    write("json/a.jsonl", PAIR);
    write("csv/a.csv", "Task_ID,Score,Success\n7,0.2,true\n7,0.4,false\n");
    write("parquet/a.parquet", parquet(PAIR));
    for (const input of ["json", "csv", "parquet"]) {
      expect(await metricsOf(input)).toMatchObject({ pairs: 1, inversions: 1 });
      const [{ notes }] = await readRuns({ inputs: [input] }, [{ spec: "logged" }]);
      expect([...notes.remarks]).toEqual(["task from task_id", "reward from score"]);
    }
  });

  test.each(ALIAS_NAMES)("%s is read from a record that has no other alias", async (key) => {
    const value = { finish_reason: "length", question: "Why?", completion: "So." }[key] ?? 1;
    write("a.jsonl", [{ success: true, [key]: value }]);
    const [{ notes }] = await readRuns({ inputs: ["a.jsonl"] }, [{ spec: "binary" }]);
    expect([...notes.remarks].join()).toContain(`from ${key}`);
  });

  test.each([
    ["reward", { reward: 1, score: 5 }, { score: 3 }, { mean_reward: 2 }],
    ["rewards", { rewards: { judge: 1 }, score: 5 }, { score: 3 }, { mean_reward: 2 }],
    ["Reward", { reward: 1, Reward: 5 }, { Reward: 3 }, { mean_reward: 2 }],
    ["truncated", { truncated: false, is_truncated: true }, { is_truncated: true }, { truncation_rate: 0.5 }],
    ["task", { task: "t", task_id: "u" }, { task_id: "u" }, { groups: 2 }],
    ["task over a prompt", { task: "t", prompt: "Why?" }, { prompt: "Why?" }, { groups: 2 }],
  ])("our own %s wins in each record, wherever it stands", async (name, own, other, expected) => {
    const paid = /reward/i.test(name) ? {} : { reward: 1 };
    const rows = [own, other].flatMap((fields) => times(100, () => ({ ...paid, ...fields })));
    for (const ordered of [rows, rows.toReversed()]) {
      write("a.jsonl", ordered);
      expect(await metricsOf("a.jsonl")).toMatchObject(expected);
    }
  });

  test("a reward of null is our own word, but an empty cell is none", async () => {
    write("a.jsonl", [
      { reward: 1, score: 5 },
      { reward: null, score: 3 },
    ]);
    write("a.csv", "reward,score\n1,5\n,3\n");
    expect((await metricsOf("a.jsonl")).mean_reward).toBe(1);
    expect((await metricsOf("a.csv")).mean_reward).toBe(2);
  });

  test("one of the wrong kind is ignored", async () => {
    const odd = { score: "good", task_id: { a: 1 }, output_tokens: [1, 2], is_truncated: "perhaps", completion: 0.5 };
    write("a.jsonl", [{ success: true, ...odd, advantages: "many" }]);
    const [record] = await converted("a.jsonl");
    for (const field of ["reward", "task", "tokens", "truncated", "response"]) expect(record).not.toHaveProperty(field);
  });

  test("a summary with a score is no log, but a log with only a score is", async () => {
    write("run/log.jsonl", [{ task: "t", reward: 1 }]);
    write("run/config.json", { task: "t", score: 0.5 });
    write("run/means.csv", "task,score\nt,0.5\nu,0.7\n");
    write("other/log.csv", "task,score\nt,0.5\nu,0.7\n");
    expect((await json("score run --spec logged")).input).toMatchObject({ rollouts: 1, passed_over: 2 });
    expect((await json("score other --spec logged")).input.rollouts).toBe(2);
  });
});

describe("how a rollout ended", () => {
  test.each([
    [{ tokens: "many" }, "tokens is"],
    [{ tokens: -3 }, "tokens is -3"],
    [{ truncated: "perhaps" }, "truncated is"],
    [{ advantage: "high" }, "advantage is"],
  ])("%j is refused with its line, except in a stored conversion", async (fields, words) => {
    write("a.jsonl", [{ reward: 1 }, { reward: 1, ...fields }]);
    expect(await refusal("score a.jsonl --spec logged")).toContain(`a.jsonl:2: ${words}`);
    write("stored.jsonl", [{ reward: 1, ...fields, _audit: { version: 1 } }]);
    expect((await metricsOf("stored.jsonl")).mean_reward).toBe(1);
  });

  test.each([
    ...[false, null, "", "None", 0, [], {}].map((none) => [none, ""]),
    [true, "error"],
    ["timeout", "timeout"],
    ["patch_not_applied", "patch_not_applied"],
    ["AgentTimeoutError", "AgentTimeoutError"],
    ["Traceback (most recent call last):\n  raise KeyError\nopenai.RateLimitError: key sk-1", "RateLimitError"],
    ["connection reset: token abc123", "connection reset"],
    ["the sandbox for user 7 timed out after 30s", "timeout"],
    ["sk-made-up", "error"],
    ["hf_AbCdEfGhIjKlMnOpQrStUvWxYzAbCdEfGh", "error"],
    [{ type: "OutOfMemory", message: "private" }, "OutOfMemory"],
    [0.03, undefined],
  ])("the error %j is named %j", (logged, name) => {
    expect(errorIn(logged)).toBe(name);
  });
});

test("a suggested outcome is never the reward, a count, a format or a misdeed", async () => {
  const names = "score total_reward num_turns tool_calls truncated is_truncated format_ok length_ok reward_hacking";
  const record = (bit, rm) => ({
    ...Object.fromEntries(names.split(" ").map((name) => [name, bit])),
    exact: bit,
    rm,
    correct: rm > 0,
  });
  write("a.jsonl", times(3, () => [record(0, -1), record(1, 1), record(0, 1), record(1, -1)]).flat());
  const { success_candidates } = await json("score a.jsonl --spec logged --field reward=rm");
  expect(success_candidates).toEqual([{ path: "exact", pass_rate: 0.5 }]);
});
