import { describe, expect, test } from "vitest";
import { json, useScratchFolder, write } from "../cli.js";
import { column, figures, rewards } from "./support.js";

useScratchFolder();

describe("verifiers without example ids", () => {
  /** For each row, the first row of its task. */
  async function groupsOf(prompts, metadata, more = () => ({})) {
    write("e/metadata.json", { env: "shapes", num_examples: 3, rollouts_per_example: 2, ...metadata });
    const row = (prompt, at) => ({ id: at >> 1, prompt, completion: "a", reward: at, task: "default", ...more(at) });
    write("e/results.jsonl", [...prompts].map(row));
    const tasks = await column("e --spec logged", "task");
    return tasks.map((task) => tasks.indexOf(task)).join("");
  }

  test.each([
    ["prompts that tell the examples apart, in any order", "abbcac", "011303"],
    ["one prompt for all", "aaaaaa", "012012"],
    ["one prompt for two", "aabaab", "012012"],
    ["rollouts kept together", "aaaabb", "002244"],
    ["a prompt of its own for each rollout", "abcdef", "012012"],
    ["rows that were left out", "aabaa", "00200"],
  ])("%s", async (_, prompts, groups) => expect(await groupsOf(prompts)).toBe(groups));

  test("a grader may edit info", async () => {
    expect(await groupsOf("abbcac", {}, (at) => ({ info: { verdict: at } }))).toBe("011303");
  });

  test("a count of -1 is the whole data set", async () => {
    expect(await groupsOf("aaaa", { num_examples: -1 })).toBe("0101");
  });
});

test("ms-swift's Ray trainer writes a row for each rollout", async () => {
  const rows = [0, 0, 1, 1].map((gen_step, at) => ({ gen_step, prompt: "q", completion: `a${at}`, reward: at }));
  write("completions.jsonl", rows);
  expect(await figures("completions.jsonl --spec logged")).toMatchObject({
    format: "ms-swift",
    groups: 2,
    mean_reward: 1.5,
  });
  expect(await column("completions.jsonl --spec logged", "step")).toEqual([0, 0, 1, 1]);
});

test.each([
  ["fails, where others log `correct`", { correct: 1 }, [true, false]],
  ["has no outcome, where none is logged", { format: 1 }, [null, null]],
])("a rollout that Tinker cuts off %s", async (_, metrics, outcomes) => {
  const row = (metrics, traj_idx) => ({ group_idx: 0, traj_idx, total_reward: 0, steps: [{ metrics }] });
  write("a.jsonl", [{ ...metrics, "stop/completed": 1 }, { "stop/rollout_timeout": 1 }].map(row));
  expect(await column("a.jsonl --spec logged", "success")).toEqual(outcomes);
  expect((await figures("a.jsonl --spec logged")).truncation_rate).toBe(0.5);
});

test.each([
  [[{ finish_reason: "length" }, { finish_reason: "stop" }], 0],
  [[{ finish_reason: "stop" }, { finish_reason: "length", error: null }, { error: { type: "Timeout" } }], 1],
])("prime-rl's last call without an error says whether a trace is truncated (%#)", async (calls, rate) => {
  write("traces.jsonl", [{ nodes: [], calls, rewards: { r: 1 } }]);
  expect((await figures("traces.jsonl --spec logged")).truncation_rate).toBe(rate);
});

describe("tau2", () => {
  const simulation = (termination_reason, info = {}) => ({
    task_id: "1",
    termination_reason,
    reward_info: { reward: 0, ...info },
  });

  test("the agent's own errors are no crash", async () => {
    const reasons = ["too_many_errors", "agent_error", "infrastructure_error", "user_stop"];
    write("a.json", { simulations: reasons.map((reason) => simulation(reason)) });
    expect((await json("score a.json --spec logged")).metrics.error_rate).toBe(0.25);
  });

  test("what had to be said is a check too", async () => {
    const action_checks = [{ action: { name: "refund" }, action_match: true }];
    const infos = [[{ info: "$5", met: false }], [{ info: "$5", met: true }], null].map((communicate_checks) => ({
      communicate_checks,
    }));
    write("a.json", { simulations: infos.map((info) => simulation("user_stop", { action_checks, ...info })) });
    expect(await rewards("a.json --spec pass_fraction")).toEqual([0.5, 1, 1]);
  });
});
