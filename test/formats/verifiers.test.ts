import { describe, expect, test } from "vitest";
import { json, jsonLines, useScratchFolder, write } from "../cli.js";
import { zstd } from "../containers/builders.js";
import { CALL_COUNTER, chat, column, figures, rewards } from "./support.js";

useScratchFolder();

describe("results.jsonl", () => {
  const row = (question, reward, rest = {}) => ({
    prompt: [{ role: "user", content: question }],
    completion: chat("an answer"),
    task: "default",
    reward,
    ...rest,
  });
  const METADATA = { env_id: "riddles", num_examples: 2, rollouts_per_example: 2 };

  test("example_id is the task, the environment the family, and the folder the run", async () => {
    for (const run of ["one", "two"]) {
      const logged = [0, 0, 1, 1].map((example_id, index) => row("q", index, { example_id, exact: index % 2 }));
      write(`runs/${run}/results.jsonl`, logged);
      write(`runs/${run}/metadata.json`, METADATA);
    }
    expect(await figures("runs --spec logged --success exact")).toMatchObject({ groups: 4, pairs: 4, side_files: 2 });
    expect(await column("runs --spec logged", "family")).toEqual(Array(8).fill("riddles"));
    expect(JSON.stringify((await json("score runs --spec logged")).findings)).toContain("exact");
  });

  test("the id of old versions is ignored: prompt, answer and info make the task", async () => {
    const [a, b] = [{ task: "riddles" }, { task: "riddles", info: { seed: 2 } }];
    const logged = [row("x", 1, a), row("x", 3, a), row("y", 5, a), row("y", 9, a), row("x", 7, b)];
    write(
      "results.jsonl",
      logged.map((record, index) => ({ ...record, id: index % 2 })),
    );
    expect(await column("results.jsonl --spec logged", "advantage")).toEqual([-1, 1, -2, 2, 0]);
  });

  test("components are metrics that a weight promotes, and tool calls are JSON strings", async () => {
    const completion = [{ role: "assistant", content: "", tool_calls: ['{"name": "a"}', '{"name": "b"}'] }];
    write("results.jsonl", [row("q", 9, { example_id: 0, completion, style: 0.5, metrics: { exact: 1 } })]);
    write("calls.yaml", CALL_COUNTER);
    expect(await rewards("results.jsonl --spec rubric --weight style=3 --weight exact=1")).toEqual([2.5]);
    expect(await rewards("results.jsonl --spec calls.yaml")).toEqual([2]);
  });

  test("a reward function called success does not make 'default' the task", async () => {
    write(
      "results.jsonl",
      [0, 0, 1, 1].map((example_id, index) => row("q", 1, { example_id, generation_ms: 3, success: index % 2 })),
    );
    expect(await figures("results.jsonl --spec logged --success success")).toMatchObject({ groups: 2, pairs: 2 });
  });

  test("in prime-rl's step folders, splits, environments and steps stay apart", async () => {
    const pair = (env_name) => [0, 1].map((reward) => row("q", reward, { example_id: 0, env_name }));
    write("out/rollouts/step_1/train_rollouts.jsonl", [...pair("maths"), ...pair("code")]);
    write("out/rollouts/step_1/eval_rollouts_maths.jsonl", pair("maths"));
    write("out/rollouts/step_2/train_rollouts.jsonl", pair("maths"));
    const { metrics, steps } = await json("score out --spec logged");
    expect([metrics.groups, steps.map(({ step }) => step)]).toEqual([4, [1, 2]]);
  });
});

describe("traces.jsonl", () => {
  const trace = (id, solved, rest = {}) => ({
    id,
    nodes: [],
    rewards: { solved: { score: solved, weight: 2 }, style: { score: 0.5, weight: 0.5 }, judge: null },
    ...rest,
  });
  const episode = (id, solved, rest = {}) => ({
    id: `episode-${id}`,
    task: { key: "k" },
    ok: true,
    traces: [trace(id, solved)],
    ...rest,
  });

  test("the reward is the weighted sum, and `ok` is no outcome", async () => {
    write("traces.jsonl", [episode("a", 1), episode("b", 0)]);
    expect(await rewards("traces.jsonl --spec logged")).toEqual([2.25, 0.25]);
    expect(await figures("traces.jsonl --spec logged")).toMatchObject({ format: "prime-rl", unknown_outcome: 2 });
    expect(await figures("traces.jsonl --spec logged --success rewards.solved")).toMatchObject({ min_margin: 2 });
  });

  test("each trainable trace is a rollout, and only sampled nodes count", async () => {
    const node = (sampled) => ({ sampled, message: { role: "assistant", tool_calls: [{}] } });
    const judge = trace("j", 1, { agent: { trainable: false } });
    const solvers = [
      trace("a", 1, { nodes: [node(true), node(false)] }),
      trace("b", 1, { nodes: [node(true), node(true)] }),
    ];
    write("traces.jsonl", [episode("x", 0, { traces: [...solvers, judge] })]);
    write("calls.yaml", CALL_COUNTER);
    expect(await rewards("traces.jsonl --spec calls.yaml")).toEqual([1, 2]);
  });

  test("an episode without a trace is counted as unscored", async () => {
    write("traces.jsonl", [episode("a", 0, { ok: false, traces: [] }), episode("b", 1)]);
    expect(await figures("traces.jsonl --spec logged")).toMatchObject({ rollouts: 2, unscored: 1 });
  });

  test.each([
    ["group.id", (id) => ({ group: { id } })],
    ["task.key", (key) => ({ task: { key, data: { idx: 0 } } })],
    ["the example's number", (name) => ({ task: { data: { idx: name.length } } })],
    ["the environment, as numbers repeat", (id) => ({ env: { id }, task: { data: { idx: 0 } } })],
    ["the step", (name) => ({ run: { work: { step: name.length } } })],
    ["training against evaluation", (type) => ({ run: { work: { type, step: 1 } } })],
  ])("groups follow %s", async (_, mark) => {
    write(
      "traces.jsonl",
      ["train", "eval", "train", "eval"].map((name, index) => episode(`t${index}`, index, mark(name))),
    );
    expect(await column("traces.jsonl --spec logged", "advantage")).toEqual([-2, -2, 2, 2]);
  });

  test("in 0.2 a line is a trace, with rewards already weighted", async () => {
    write(
      "traces.jsonl",
      [1, 3].map((a) => trace(`t${a}`, 0, { rewards: { a, b: 1 }, info: { group_id: "g" } })),
    );
    expect(await figures("traces.jsonl --spec logged")).toMatchObject({ groups: 1, mean_reward: 3 });
  });

  test("`effective` repeats `all`, while splits and runs stay apart", async () => {
    const pair = [episode("a", 1), episode("b", 0)];
    for (const folder of [
      "one/rollouts/step_3/train/all",
      "one/rollouts/step_3/eval/all",
      "two/rollouts/step_3/train/all",
    ])
      write(`${folder}/traces.jsonl`, pair);
    write("one/rollouts/step_3/train/effective/traces.jsonl.zst", zstd(jsonLines(pair.slice(1))));
    expect(await figures("one two --spec logged")).toMatchObject({ rollouts: 6, duplicates: 1, groups: 3 });
  });

  test("a stream's index, annotations and live traces are side files", async () => {
    write("out/traces/stream/00000.jsonl", [episode("a", 1), episode("b", 0)]);
    write("out/traces/stream.index.jsonl", [
      { id: "episode-a", group: "g", trace_ids: ["a"], offset: 0, reward: 2.25 },
    ]);
    write("out/traces/annotations/trainer/00000.jsonl", [{ trace_id: "a", info: {}, branches: [] }]);
    write("out/traces/live/c.jsonl", [{ trace: "c", rewards: {} }]);
    expect(await figures("out --spec logged")).toMatchObject({ format: "prime-rl", records: 2, side_files: 3 });
  });
});
