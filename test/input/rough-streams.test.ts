import { expect, test } from "vitest";
import { cli, json, jsonLines, refusal, useScratchFolder, write } from "../cli.js";

useScratchFolder();

const PAIR = jsonLines([
  { task: "t", success: true, reward: 0.2 },
  { task: "t", success: false, reward: 0.6 },
]);

test.each(["INFO worker started\n", 'ss": true, "reward": 1}\n', '{"task": "t", "succ\n'])(
  "a stream that starts with %j is still JSON Lines",
  async (start) => {
    expect(await refusal("score - --spec logged", { stdin: start + PAIR })).toContain("stdin:1");
    const { input, metrics } = await json("score - --spec logged --skip-malformed", 0, { stdin: start + PAIR });
    expect([input.rollouts, input.malformed, metrics.inversions]).toEqual([2, 1, 1]);
  },
);

test.each(["no json here\nnor here\n", '{"cut\n{"again\n'])(
  "a shard of only broken lines, %j, keeps its count",
  async (stdin) => {
    const { code, stdout } = await cli("convert --skip-malformed --allow-empty", { stdin });
    expect(code).toBe(0);
    write("broken.jsonl", stdout);
    write("good.jsonl", PAIR);
    expect((await json("score broken.jsonl good.jsonl --spec logged")).input).toMatchObject({
      rollouts: 2,
      malformed: 2,
    });
  },
);

test("an empty shard converts to nothing, quietly", async () => {
  expect(await cli("convert --allow-empty")).toEqual({ code: 0, stdout: "", stderr: "" });
});

test("statuses may be spelt as outcomes are", async () => {
  const checks = ["PASS", true, "Passed ", "fail", "Skip", "error"].map((status) => ({ name: "a", status }));
  write("run.jsonl", [{ success: false, checks }]);
  expect((await json("score run.jsonl --spec pass_fraction")).metrics.mean_reward).toBe(3 / 6);
});
