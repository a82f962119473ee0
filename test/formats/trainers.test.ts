import { describe, expect, test } from "vitest";
import { refusal, useScratchFolder, write } from "../cli.js";
import { parquet } from "../containers/builders.js";
import { CALL_COUNTER, column, figures, rewards } from "./support.js";

useScratchFolder();

describe("verl", () => {
  const row = (input, score, acc, rest = {}) => ({ input, output: "4", gts: "4", score, step: 1, acc, ...rest });

  test("shuffled rows group by input, within a step and a folder", async () => {
    const rows = [row("2+2", 0.25, "True"), row("3+1", 1, 1), row("2+2", 0.5, "False"), row("3+1", 0, 0)];
    write("out/train/1.jsonl", rows);
    write(
      "out/train/2.jsonl",
      rows.map((record) => ({ ...record, step: 2 })),
    );
    write("out/validation/1.jsonl", rows);
    expect(await figures("out --spec logged")).toMatchObject({ format: "verl", groups: 6, pairs: 6, inversions: 3 });
  });

  test("prompts that differ only at their far end are different tasks", async () => {
    write(
      "1.jsonl",
      ["a", "b", "a", "b"].map((end, score) => row("x".repeat(5000) + end, score, 0)),
    );
    expect(await column("1.jsonl --spec logged", "advantage")).toEqual([-1, -1, 1, 1]);
  });

  test("a uid names the group and the rollout, and may hold underscores", async () => {
    const uids = { math_1_0_0: 1, math_1_0_1: 1, math_1_1_0: 0, math_2_0_0: 1, math_2_1_0: 0 };
    write(
      "1.jsonl",
      Object.entries(uids).map(([uid, score]) => row("same", score, score, { uid })),
    );
    expect(await figures("1.jsonl --spec logged")).toMatchObject({ rollouts: 4, duplicates: 0, groups: 2, pairs: 2 });
  });

  test("a column that the reward function called task is not the task", async () => {
    write(
      "1.jsonl",
      ["a", "b", "a", "b"].map((input, index) => row(input, index, 0, { task: "maths", success: 1 })),
    );
    expect(await figures("1.jsonl --spec logged")).toMatchObject({ format: "verl", groups: 2 });
  });
});

describe("TRL", () => {
  const table = (step, extra = {}) =>
    parquet(
      [
        ["a", 1, 0.5],
        ["a", 0, Number.NaN],
        ["b", 0, 0.5],
        ["b", 1, 0],
      ].map(([prompt, accuracy, style]) => ({
        step: BigInt(step),
        prompt,
        completion: `text ${step}`,
        accuracy,
        style,
        ...extra,
        advantage: 0.5,
      })),
    );

  test("functions are summed, NaN is absent, and groups keep to their step and run", async () => {
    write("one/completions/completions_00001.parquet", table(1));
    write("one/completions/completions_00002.parquet", table(2));
    write("two/completions/completions_00001.parquet", table(1));
    expect(await rewards("two --spec rubric --weight style=4")).toEqual([3, 0, 2, 1]);
    expect(await figures("one two --spec logged --success accuracy")).toMatchObject({
      format: "trl",
      groups: 6,
      pairs: 6,
    });
  });

  test("extra columns of text and booleans are neither rewards nor the task", async () => {
    write("completions_00001.parquet", table(1, { gold: "42", task: "maths", success: true }));
    expect(await rewards("completions_00001.parquet --spec logged")).toEqual([1.5, 0, 0.5, 1]);
    expect((await figures("completions_00001.parquet --spec logged")).groups).toBe(2);
  });
});

describe("NeMo Gym", () => {
  const request = (input) => ({ responses_create_params: { input } });
  const row = (input, reward, rest = {}) => ({
    ...request(input),
    response: { output: [{ type: "function_call" }, { type: "message" }, { type: "function_call" }] },
    reward,
    ...rest,
  });

  test("the task is its index, else the input, and the run is the file", async () => {
    write(
      "out/a.jsonl",
      [0, 1, 0, 1].map((_ng_task_index, reward) => row("same", reward, { _ng_task_index, resolved: reward > 1 })),
    );
    write("out/b.jsonl", [row("x", 1), row("y", 5), row("x", 2)]);
    write("out/c.jsonl", [row("x", 9)]);
    expect(await column("out --spec logged", "advantage")).toEqual([-1, -1, 1, 1, -0.5, 0, 0.5, 0]);
    expect(await figures("out --spec logged")).toMatchObject({ successes: 2, failures: 2, unknown_outcome: 4 });
  });

  test("inputs, profiles and data sets hold no rollouts", async () => {
    write("out/a.jsonl", [row("x", 1)]);
    write("out/a_materialized_inputs.jsonl", [{ ...request("x"), _ng_task_index: 0 }]);
    write("out/a_reward_profiling.jsonl", [row("x", 1)]);
    write("out/train.jsonl", [request("x")]);
    write("calls.yaml", CALL_COUNTER);
    expect(await rewards("out --spec calls.yaml")).toEqual([2]);
  });

  test("rows with and without an index are not mixed silently", async () => {
    write("a.jsonl", [row("x", 1, { _ng_task_index: 0 }), row("y", 1)]);
    expect(await refusal("score a.jsonl --spec logged")).toContain("a.jsonl:2: this row has no _ng_task_index");
  });
});
