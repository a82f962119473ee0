import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { jsonLines, refusal, useScratchFolder, write } from "../cli.js";
import { chars, column, endings, figures, read, rewards } from "./support.js";

useScratchFolder();

const tinkerRow = (group_idx, traj_idx, total_reward, rest = {}) => ({
  schema_version: 1,
  split: "train",
  iteration: 0,
  group_idx,
  traj_idx,
  tags: ["sums"],
  total_reward,
  steps: [
    { ac_len: 3, metrics: { correct: 0 } },
    { ac_len: 4, metrics: { correct: traj_idx } },
  ],
  ...rest,
});

const swiftBatch = (step, prompt, Accuracy, rest = {}) => ({
  step: prompt.map(() => String(step)),
  prompt,
  completion: prompt.map(() => "four"),
  Accuracy,
  advantages: Accuracy.map((value) => value - 0.5),
  ...rest,
});

const nemoRow = (content, reward, rest = {}) => ({ content: [content], rewards: [reward], idx: 0, ...rest });

const arealRow = (task_id, reward, prompt = "2+2") => ({
  task_id,
  sample_idx: 0,
  seqlen: 9,
  prompt_len: 4,
  tail_version: 3,
  reward,
  prompt,
  completion: "four",
});

const skyRow = (input_prompt, score, rest = {}) => ({
  input_prompt,
  output_response: "four",
  score,
  data_source: "sums",
  ...rest,
});

test.each([
  ["tinker", [tinkerRow(0, 0, 1), tinkerRow(0, 1, 2)]],
  ["ms-swift", [swiftBatch(1, ["a", "a"], [1, 2])]],
  ["nemo-rl", [1, 2].map((reward) => nemoRow(["q", "a"], reward))],
  ["areal", [arealRow(0, 1), arealRow(0, 2)]],
  ["skyrl", [skyRow("a", 1), skyRow("a", [0, 2])]],
])("%s is known by its content, whatever the file is called", async (format, records) => {
  write("copy.jsonl.gz", gzipSync(jsonLines(records)));
  const expected = { format, rollouts: 2, groups: 1, mean_reward: 1.5 };
  expect(await figures("copy.jsonl.gz --spec logged")).toMatchObject(expected);
  expect(await figures("- --spec logged", { stdin: jsonLines(records) })).toMatchObject(expected);
});

describe("Tinker", () => {
  test("groups keep to their split and iteration, and the last `correct` is the outcome", async () => {
    for (const [iteration, split] of [
      [0, "train"],
      [0, "test"],
      [1, "train"],
    ] as const) {
      const rows = [0, 1].flatMap((group) =>
        [0, 1].map((index) => tinkerRow(group, index, group - index, { iteration, split })),
      );
      write(`out/iteration_00000${iteration}/${split}_rollout_summaries.jsonl`, rows);
    }
    expect(await figures("out --spec logged")).toMatchObject({ groups: 6, successes: 6, inversions: 6 });
    expect(new Set((await read("out")).rollouts.map(({ run }) => run)).size).toBe(2);
  });

  test("tokens add up, and a limit shows as a metric or a stop reason", async () => {
    const last = [{}, { stop_reason: "stop" }, { stop_reason: "length" }, { metrics: { "stop/max_turns": 1 } }];
    write(
      "a.jsonl",
      last.map((step, index) => tinkerRow(0, index, 0, { steps: [{ ac_len: 3 }, { ac_len: 4, ...step }] })),
    );
    expect(await endings("a.jsonl")).toEqual([undefined, false, true, true].map((cut) => [7, cut, undefined]));
  });
});

describe("ms-swift", () => {
  const training = swiftBatch(1, ["a", "a", "b", "b"], [1, 0, 0, 1]);

  test("columns after the advantages are no rewards, and a null is absent", async () => {
    const { advantages, ...rest } = training;
    const extras = { solution: ["four", "four", "5", "5"], num_turns: [9, 9, 9, 9], score: [7, 7, 7, 7] };
    write("completions.jsonl", [{ ...rest, Format: [0.5, null, 0, 0], advantages, ...extras }]);
    expect(await rewards("completions.jsonl --spec logged")).toEqual([1.5, 0, 0, 1]);
    const { rollouts } = await read("completions.jsonl");
    expect(rollouts.map(({ loggedAdvantage }) => loggedAdvantage)).toEqual(advantages);
    expect(rollouts.map(({ text }) => text.matchesAnswer)).toEqual([true, true, false, false]);
  });

  test("a step that is logged again counts once, and without its evaluation", async () => {
    const evaluated = swiftBatch(1, ["b", "b", "held out", "held out"], [0, 1, 1, 1]);
    const last = swiftBatch(2, ["a", "a"], [0, 1]);
    write("completions.jsonl", [training, evaluated, last, last]);
    expect(await figures("completions.jsonl --spec logged")).toMatchObject({ rollouts: 6, groups: 3 });
    expect((await read("completions.jsonl")).remarks).toContain("evaluation rows");
  });

  test("other batches of one step are kept", async () => {
    write("completions.jsonl", [training, swiftBatch(1, ["c", "c"], [0, 1])]);
    expect((await figures("completions.jsonl --spec logged")).groups).toBe(3);
  });

  test("a line that is no batch is refused", async () => {
    write("completions.jsonl", [training, { step: 2, prompt: "a" }]);
    expect(await refusal("score completions.jsonl --spec logged")).toContain("prompt is not a list");
  });
});

describe("NeMo-RL", () => {
  test("the prompt is all that comes before the first reply, and the step is in the name", async () => {
    const row = (question, reward) =>
      nemoRow(["system", question, "ab", "go on", "cde", "done"], reward, {
        token_loss_mask: [[0, 0, 1, 1, 0, 1, 0]],
        advantages: [[0, 0, reward, reward, 0, reward, 0]],
      });
    write("train_data_step7.jsonl", [row("x", 1), row("y", 5), row("x", 3), row("y", 9)]);
    expect(await column("train_data_step7.jsonl --spec logged", "advantage")).toEqual([-1, -2, 1, 2]);
    const [first] = (await read("train_data_step7.jsonl")).rollouts;
    expect(first).toMatchObject({ step: 7, tokens: 3, loggedAdvantage: 1, text: { chars: 5 } });
  });

  test.each([[["q", "four"]], [["q", "four", "ok"]], [["system", "q", "four", "ok"]]])(
    "without a mask, the reply in %j is found",
    async (turns) => {
      write("train_data_step1.jsonl", [nemoRow(turns, 1)]);
      expect(await chars("train_data_step1.jsonl")).toEqual([4]);
    },
  );

  test("without text, the prompt's tokens make the group", async () => {
    const row = (ids, reward) => nemoRow(["", ""], reward, { token_ids: [ids], token_loss_mask: [[0, 1]] });
    write("train_data_step1.jsonl", [row([1, 7], 0), row([1, 8], 2), row([2, 7], 5)]);
    expect(await column("train_data_step1.jsonl --spec logged", "advantage")).toEqual([-1, 1, 0]);
    expect(await chars("train_data_step1.jsonl")).toEqual([undefined, undefined, undefined]);
  });

  test("a masked rollout stays in its group, filtered rewards are the row's own, and validation is apart", async () => {
    const row = (mask) => nemoRow(["q", "a"], 9, { filtered_rewards: [2], sample_loss_mask: [mask] });
    write("out/train_data_step1.jsonl", [row(1), row(0)]);
    write("out/val_data_step1.jsonl", [
      nemoRow(
        [
          { role: "user", content: "q" },
          { role: "assistant", content: "a" },
        ],
        4,
      ),
    ]);
    expect(await rewards("out --spec logged")).toEqual([2, 2, 4]);
    expect((await figures("out --spec logged")).groups).toBe(1);
  });
});

test("AReaL: a file is a group, its version the step, and evaluation another run", async () => {
  for (const [path, id] of [
    ["rollout/3/0", 0],
    ["rollout/3/1", 1],
    ["rollout/4/2", 2],
    ["eval-rollout/3/0", 0],
  ])
    write(`out/${path}.jsonl`, [arealRow(id, 0), arealRow(id, 1)]);
  expect((await figures("out --spec logged")).groups).toBe(4);
  const { rollouts } = await read("out/rollout");
  expect(rollouts.map(({ step }) => step)).toEqual([3, 3, 3, 3, 4, 4]);
  expect(rollouts[0]).toMatchObject({ tokens: 5, text: { chars: 4 }, task: rollouts[4].task });
});

test("AReaL: prompts that hold part of the reply name no task", async () => {
  for (const id of [0, 1])
    write(
      `rollout/0/${id}.jsonl`,
      [0, 1].map((at) => arealRow(id, at, `2+2? I think ${at}`)),
    );
  expect(await column("rollout --spec logged", "task")).toEqual(["request-0", "request-0", "request-1", "request-1"]);
});

test("SkyRL: scores per token are summed and counted, and the aggregate is a side file", async () => {
  for (const step of [5, 10]) {
    const rows = [skyRow("a", [0.5, 0, 1], { stop_reason: "length" }), skyRow("a", 1, { stop_reason: "stop" })];
    write(`out/global_step_${step}_evals/sums.jsonl`, rows);
    write(`out/global_step_${step}_evals/aggregated_results.jsonl`, [{ "eval/all/avg_score": 1.25 }]);
  }
  expect(await figures("out --spec logged")).toMatchObject({ groups: 2, mean_reward: 1.25, side_files: 2 });
  expect((await endings("out")).slice(0, 2)).toEqual([
    [3, true, undefined],
    [undefined, false, undefined],
  ]);
});
