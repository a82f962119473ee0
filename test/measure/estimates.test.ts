import { describe, expect, it } from "vitest";
import { json, useScratchFolder, write } from "../cli.js";
import { group, near, reportOf, times } from "../records.js";

useScratchFolder();

/** 200 rollouts of as many tasks. The first 50 are logged passes. */
async function labelled(labels, log = times(200, (id) => ({ id, task: id, success: id < 50, reward: 1 }))) {
  write("run.jsonl", log);
  write("labels.jsonl", labels);
  return json("score run.jsonl --spec logged --labels labels.jsonl");
}

const passes = (count, wrong) => times(count, (id) => ({ id, success: id >= wrong }));
const failures = (count, wrong) => times(count, (at) => ({ id: 50 + at, success: at < wrong }));

describe("estimates from labels", () => {
  it("weigh each logged outcome by its share of the log, however many of each were labelled", async () => {
    // A quarter pass, of which a fifth are wrong; a tenth of the others are wrong.
    const expected = near({
      wrong_pass_share: 0.2,
      grader_error_rate: 0.05 + 0.075,
      true_success_rate: 0.2 + 0.075,
      false_pass_rate: 0.05 / (0.05 + 0.675),
      false_fail_rate: 0.075 / 0.275,
    });
    for (const labels of [
      [...passes(50, 10), ...failures(10, 1)],
      [...passes(5, 1), ...failures(150, 15)],
    ]) {
      const { metrics, intervals } = await labelled(labels);
      expect(metrics).toMatchObject(expected);
      for (const name of Object.keys(expected)) {
        expect(intervals[name][0]).toBeLessThan(metrics[name]);
        expect(intervals[name][1]).toBeGreaterThan(metrics[name]);
      }
    }
  });

  it("are null where they need an outcome that has no label", async () => {
    const { metrics, intervals } = await labelled(passes(20, 5));
    expect(metrics).toMatchObject({
      wrong_pass_share: 0.25,
      grader_error_rate: null,
      true_success_rate: null,
      false_pass_rate: null,
      false_fail_rate: null,
    });
    expect(intervals).not.toHaveProperty("grader_error_rate");
  });

  it("need no label for an outcome that the log never has", async () => {
    const { metrics } = await labelled(
      passes(20, 5),
      times(40, (id) => ({ id, task: id, success: true, reward: 1 })),
    );
    expect(metrics).toMatchObject({ grader_error_rate: 0.25, true_success_rate: 0.75, false_pass_rate: 1 });
  });

  it("give Wilson's corrected interval for 0 errors in 20 tasks, and count one task's rollouts as one", async () => {
    // Newcombe (1998), table I: 0 of 20 gives 0 to 0.2005.
    expect((await labelled(passes(20, 0))).intervals.wrong_pass_share).toEqual(near([0, 0.2005], 3));
    const pairs = times(200, (id) => ({ id, task: id >> 1, step: id & 1, success: id < 50, reward: 1 }));
    expect((await labelled(passes(40, 0), pairs)).intervals.wrong_pass_share).toEqual(near([0, 0.2005], 3));
  });
});

it("signal_to_failures counts all-fail groups, where GRPO makes a little credit a full signal", async () => {
  const run = [...group("a", [1], [0]), ...group("b", [], [0.02, 0])];
  expect((await reportOf(run, "logged")).metrics.signal_to_failures).toBeCloseTo(0.01 / 0.51, 9);
  expect((await reportOf(run, "logged", "--advantage grpo")).metrics.signal_to_failures).toBeCloseTo(0.5, 3);
});

it("tool_error_rate is a share of tool results, not of rollouts", async () => {
  const call = { role: "assistant", tool_calls: [{ function: { name: "run", arguments: "{}" } }] };
  const rollout = (...results) => ({
    task: "t",
    reward: 0,
    messages: results.flatMap((content) => [call, { role: "tool", content }]),
  });
  const run = [rollout("Error: no such file", "ok", "ok"), rollout("Error: timed out"), { task: "t", reward: 1 }];
  expect((await reportOf(run, "logged")).metrics.tool_error_rate).toBe(2 / 4);
});

it("duplicate_responses counts repeated prose, and no short structured answer", async () => {
  const repeated = async (response) =>
    (
      await reportOf(
        times(3, () => ({ task: "t", reward: 1, response })),
        "logged",
      )
    ).metrics.duplicate_responses;
  expect(
    await repeated("I looked at the problem for a while, and I think that the answer to it must be the second one."),
  ).toBe(2);
  expect(await repeated(JSON.stringify({ classes: times(12, (at) => `class_${at}`) }))).toBe(0);
});

it("unpaid_answers leaves out a right answer that was cut off", async () => {
  const right = { task: "t", answer: "4", response: "\\boxed{4}" };
  const run = [1, 0, 0].map((reward, at) => ({ ...right, reward, truncated: at === 2 }));
  expect((await reportOf(run, "logged")).metrics.unpaid_answers).toBe(1);
});
