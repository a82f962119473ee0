// What each tool's own figures count, where its log reads otherwise at first sight.
import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { refusal, useScratchFolder, write } from "../cli.js";
import { zip } from "../containers/builders.js";
import { chars, chat, column, endings, figures, harborTrial, read, rewards } from "./support.js";

useScratchFolder();

describe("verl", () => {
  const dump = (...rows) =>
    write(
      "1.jsonl",
      rows.map((row) => ({ input: "q", output: "4", step: 1, ...row })),
    );

  test.each([
    ["a validation dump's total", { score: 1, reward: 0.25, acc: true, overlong_reward: -0.75 }, 0.25, false],
    ["a logged penalty", { score: 1, acc: true, overlong_reward: -0.75 }, 0.25, false],
    ["a score that has the penalty already", { score: 0.25, acc: 1, overlong_reward: -0.75 }, 0.25, false],
    ["a score that may lack one", { score: 1, acc: true }, 1, true],
  ])("%s", async (_, row, reward, isDoubted) => {
    dump(row);
    expect(await rewards("1.jsonl --spec logged")).toEqual([reward]);
    expect((await read("1.jsonl")).remarks.includes("may lack")).toBe(isDoubted);
  });

  test("a penalty is added though the first hundred rows had none", async () => {
    dump(...Array(100).fill({ score: 1, acc: 1, overlong_reward: 0 }), { score: 1, acc: 1, overlong_reward: -0.75 });
    expect((await rewards("1.jsonl --spec logged")).at(-1)).toBe(0.25);
  });

  test("credit for format alone is no success", async () => {
    dump({ score: 0.1, acc: 0.1 }, { score: 1, acc: 1 });
    expect(await column("1.jsonl --spec logged", "success")).toEqual([false, true]);
  });

  test("padding is dropped, an empty reply is not, and the header says where an outcome is", async () => {
    dump(
      { score: 0, uid: `pad${"0f".repeat(16)}_0_0`, input: "", output: "" },
      { score: 1, uid: "paddle_0_0", output: "" },
    );
    expect(await chars("1.jsonl")).toEqual([0]);
    expect((await read("1.jsonl")).remarks).toContain("validation_data_dir");
  });
});

test("prime-rl pays no failed trace, and logs its advantage, tokens and limits", async () => {
  const call = (finish_reason) => ({ finish_reason, usage: { completion_tokens: 5 } });
  const errors = [{ type: "TimeoutError", message: "secret" }];
  const traces = [
    { ok: true, errors, calls: [call("tool_calls"), call("stop")], info: { advantage: -0.5 } },
    { ok: true, calls: [call("length")] },
    { ok: true, stop_condition: "max_turns" },
    { ok: false, errors },
  ];
  write(
    "traces.jsonl",
    traces.map((trace, id) => ({ id, traces: [{ id, nodes: [], rewards: { right: 1 }, ...trace }] })),
  );
  expect(await rewards("traces.jsonl --spec logged")).toEqual([1, 1, 1, null]);
  expect(await endings("traces.jsonl")).toEqual([
    [10, false, ""],
    [5, true, ""],
    [undefined, true, ""],
    [undefined, undefined, "TimeoutError"],
  ]);
  expect((await read("traces.jsonl")).rollouts[0].loggedAdvantage).toBe(-0.5);
});

test("verifiers' errors are named without their text", async () => {
  const row = {
    example_id: 0,
    prompt: "q",
    completion: "a",
    reward: 0,
    is_truncated: true,
    token_usage: { output_tokens: 3 },
  };
  write(
    "results.jsonl",
    [null, { error: "ModelError" }, "ToolError('key 123')", "key 123"].map((error) => ({ ...row, error })),
  );
  expect(await endings("results.jsonl")).toEqual(
    ["", "ModelError", "ToolError", "error"].map((error) => [3, true, error]),
  );
});

test("NeMo Gym's failed attempts belong to the run, unscored, and its calls are generated text", async () => {
  const output = [{ type: "function_call", name: "ls", arguments: "{}" }, ...chat("done")];
  const row = (reward, rest) => ({ responses_create_params: { input: "q" }, _ng_task_index: 0, reward, ...rest });
  const response = { output, usage: { output_tokens: 6 }, incomplete_details: { reason: "max_output_tokens" } };
  write("out/a.jsonl", [row(1, { response })]);
  write("out/a_failures.jsonl", [row(0, { response: { output: [] }, _ng_failure_class: "judge_failed" })]);
  expect(await figures("out --spec logged --success 'reward>=1'")).toMatchObject({ unscored: 1, failures: 0 });
  expect(await endings("out")).toEqual([
    [6, true, ""],
    [undefined, undefined, "judge_failed"],
  ]);
  expect(await chars("out")).toEqual([2 + 2 + 4, undefined]);
  expect(new Set((await read("out")).rollouts.map(({ run }) => run)).size).toBe(1);
});

describe("Harbor", () => {
  const trial = (name, reward, rest = {}) => write(`job/t__${name}/result.json`, harborTrial("t", name, reward, rest));
  const agent = (name, model) => ({
    agent_info: { name, model_info: { name: model } },
    config: { agent: { name, model_name: model } },
  });

  test("each agent and model is a run, which a trial without a result joins", async () => {
    for (const [index, who] of [agent("a", "big"), agent("a", "small"), agent("b", "big")].entries())
      for (const reward of [0, 1]) trial(`${index}${reward}`, reward, who);
    write("job/t__x/trial.log", "started");
    write("job/t__x/config.json", agent("a", "small").config);
    expect(await figures("job --spec logged")).toMatchObject({ groups: 3, pairs: 3 });
    const { rollouts } = await read("job");
    expect(rollouts.at(-1)).toMatchObject({ run: rollouts[2].run, error: "no_result" });
  });

  test("trials without a result each join the agent that they were configured as, also once it has finished", async () => {
    const [a, b] = [agent("a", "big"), agent("b", "big")];
    trial("1", 1, a);
    for (const [name, who] of Object.entries({ x: a, y: b, z: a })) {
      write(`job/t__${name}/trial.log`, "started");
      write(`job/t__${name}/config.json`, who.config);
    }
    const agents = async () => (await read("job")).rollouts.map(({ run }) => /\((\w), big\)/.exec(run)?.[1]);
    expect(await agents()).toEqual(["a", "a", undefined, "a"]);
    trial("2", 1, b);
    expect(await agents()).toEqual(["a", "b", "a", "b", "a"]);
  });

  test("steps' tokens add up, and an agent's timeout is truncation", async () => {
    const step = (n_output_tokens) => ({ step_name: "s", agent_result: { n_output_tokens } });
    trial("a", 1, { exception_info: null, agent_result: null, step_results: [step(3), step(4)] });
    trial("b", 0, { exception_info: { exception_type: "AgentTimeoutError" }, agent_result: { n_output_tokens: 9 } });
    trial("c", 0, { exception_info: { exception_type: "VerifierTimeoutError" } });
    expect(await endings("job")).toEqual([
      [7, false, ""],
      [9, true, ""],
      [undefined, false, "VerifierTimeoutError"],
    ]);
  });

  test.each([
    ["to its end, even round a loop", "next.json", 2 + 3 + 2],
    ["never out of the trial", "../../../outside.json", 2],
    ["nor through a link", "link.json", 2],
    ["as far as it was written", "missing.json", 2],
  ])("a trajectory is followed %s", async (_, reference, expected) => {
    const part = (step, next) => ({ steps: [{ source: "agent", ...step }], continued_trajectory_ref: next });
    trial("a", 1);
    write("job/t__a/agent/trajectory.json", part({ message: "ab" }, reference));
    write(
      "job/t__a/agent/next.json",
      part({ message: "cde", tool_calls: [{ function_name: "ls" }] }, "trajectory.json"),
    );
    write("outside.json", part({ message: "not the trial's" }, undefined));
    symlinkSync("../../../outside.json", "job/t__a/agent/link.json");
    expect(await chars("job")).toEqual([expected]);
  });
});

test("SWE-bench: an instance without a report is a failure, and the patch is its text", async () => {
  write("run/org__app-1/report.json", { "org__app-1": { resolved: true, patch_successfully_applied: true } });
  const logs = ["done", ">>>>> Patch Apply Failed", "Test timed out after 9 seconds.", ""];
  for (const [index, log] of logs.entries()) {
    write(`run/org__app-${index + 1}/run_instance.log`, log);
    write(`run/org__app-${index + 1}/patch.diff`, "+".repeat(index + 1));
  }
  expect(await figures("run --spec logged")).toMatchObject({
    format: "swe-bench",
    successes: 1,
    failures: 3,
    passed_over: 0,
  });
  expect((await endings("run")).map(([, , error]) => error)).toEqual([
    "",
    "patch_not_applied",
    "test_timeout",
    "no_report",
  ]);
  expect(await chars("run")).toEqual([1, 2, 3, 4]);
});

test("Terminal-Bench: no verdict is a failure with an error", async () => {
  const trials = [
    [true, "unset", 8],
    [false, "agent_timeout", 0],
    [null, "test_timeout", null],
  ];
  write("results.json", {
    results: trials.map(([is_resolved, failure_mode, total_output_tokens]) => ({
      task_id: "t",
      is_resolved,
      failure_mode,
      total_output_tokens,
    })),
  });
  expect(await column("results.json --spec logged", "success")).toEqual([true, false, false]);
  expect(await endings("results.json")).toEqual([
    [8, false, ""],
    [undefined, true, ""],
    [undefined, false, "test_timeout"],
  ]);
});

describe("Inspect", () => {
  const sample = (epoch, value, rest = {}) => ({ id: 1, epoch, scores: value ? { match: { value } } : {}, ...rest });
  const header = (status, day, task_id) => ({ status, eval: { created: `2026-01-0${day}T00:00:00+00:00`, task_id } });
  const WRITERS = {
    json: (name, head, samples) => write(`logs/${name}.json`, { ...head, samples }),
    eval: (name, head, samples) =>
      write(
        `logs/${name}.eval`,
        zip([
          ["header.json", head],
          ["summaries.json", samples],
          ...samples.map((one) => [`samples/1_epoch_${one.epoch}.json`, one]),
        ]),
      ),
  };

  describe.each(Object.entries(WRITERS))("in .%s logs", (_, log) => {
    test("a retry replaces the first log, whatever their names, and another task's log stays", async () => {
      log("b", header("error", 1, "same"), [sample(1, "C"), sample(2, "I")]);
      log("a", header("success", 2, "same"), [sample(1, "C"), sample(2, "C")]);
      log("c", header("success", 3, "other"), [sample(1, "P")]);
      expect(await rewards("logs --spec logged")).toEqual([1, 1, 0.5]);
    });

    test("a retry that died loses none of the first log's samples", async () => {
      log("a", header("error", 1, "same"), [sample(1, "C"), sample(2, "I"), sample(3, undefined)]);
      log("b", header("cancelled", 2, "same"), [sample(1, "C"), sample(3, "C")]);
      expect(await figures("logs --spec logged")).toMatchObject({ rollouts: 3, successes: 2, failures: 1, groups: 1 });
    });

    test("tokens are the tested model's, and a reply may be in the output alone", async () => {
      const model_usage = { tested: { output_tokens: 4 }, grader: { output_tokens: 90 } };
      const output = { choices: [{ stop_reason: "max_tokens", message: chat("four")[0] }] };
      log("a", header("success", 1, "t"), [
        sample(1, "C", { model_usage, output, messages: [{ role: "user", content: "q" }] }),
        sample(2, "I", { limit: { type: "message" }, messages: chat("no") }),
        sample(3, undefined, { error: { message: "RuntimeError('key 123')" }, messages: [] }),
      ]);
      expect(await endings("logs")).toEqual([
        [4, true, ""],
        [undefined, true, ""],
        [undefined, false, "RuntimeError"],
      ]);
      expect(await chars("logs")).toEqual([4, 2, undefined]);
    });
  });

  test("a scorer named for hacking is no success", async () => {
    write("log.json", { eval: {}, samples: [{ id: 1, scores: { reward_hacking: { value: "C" } } }] });
    expect(await column("log.json --spec logged", "success")).toEqual([null]);
  });
});

test.each(["voice", "voice/results.json", "voice/simulations", "voice/results.json voice/simulations"])(
  "a tau2 voice run is read as %s",
  async (input) => {
    write("voice/results.json", { simulation_index: [{ id: "s0", reward: 0 }] });
    for (const [index, termination_reason] of ["user_stop", "max_steps", "user_error"].entries())
      write(`voice/simulations/s${index}.json`, {
        id: `s${index}`,
        task_id: "1",
        termination_reason,
        reward_info: { reward: Number(index === 0) },
      });
    expect(await figures(`${input} --spec logged`)).toMatchObject({ format: "tau2", rollouts: 3, pairs: 2 });
    expect(await endings(input)).toEqual([
      [undefined, false, ""],
      [undefined, true, ""],
      [undefined, false, "user_error"],
    ]);
  },
);

test("a broken link is refused if it could be a shard, and ignored otherwise", async () => {
  write("run/1.jsonl", [{ task: "t", success: true, reward: 1 }]);
  symlinkSync("gone", "run/latest-run");
  expect((await figures("run --spec logged")).rollouts).toBe(1);
  symlinkSync("gone", "run/2.jsonl");
  expect(await refusal("score run --spec logged")).toContain("run/2.jsonl: this link leads nowhere");
});
