import { describe, expect, it } from "vitest";
import { cli, json, refusal, useScratchFolder, write } from "../cli.js";
import { given, group, times, withFields } from "../records.js";
import { withShortcut } from "./runs.js";

useScratchFolder();

const sound = (tasks) => times(tasks, (task) => group(`t${task}`, [1.2 + task / 100], [0.1])).flat();
const gateOf = async (code, run, flags = "") => (await json(`gate ${given(run, "logged", flags)}`, code)).gate;
const screenOf = async (line) => (await cli(line)).stdout.replace(/\s+/g, " ");

describe("a pass on health alone", () => {
  it("needs ten scored rollouts", async () => {
    await gateOf(3, sound(5).slice(1), "--health-only");
    await gateOf(0, sound(5), "--health-only");
  });

  it("needs rewards that differ, even with no_signal waived", async () => {
    await gateOf(3, withFields({ reward: 1 }, sound(20)), "--health-only");
    await gateOf(3, withFields({ reward: 0 }, sound(20)), "--health-only --allow no_signal");
  });

  it("needs a group whose rewards differ", async () => {
    await gateOf(
      3,
      times(40, (at) => ({ task: at >> 2, reward: at >> 2 })),
      "--health-only",
    );
  });

  it("waits for --success where a term that looks like the outcome shows a hack", async () => {
    const run = times(1280, (at) => ({
      step: at >> 5,
      task: (at >> 2) % 8,
      rewards: { correct: at % 2, pad: (at % 7) / 100 + Number(at >= 640) },
    }));
    const { rules } = await gateOf(3, run, "--health-only");
    expect(rules.at(-1)).toMatchObject({
      metric: "reward_outcome_divergence",
      next: expect.stringContaining("--success"),
    });
  });

  it("says which checks the log allowed", async () => {
    const run = sound(10).map((one) => ({ ...one, response: one.id }));
    const { tested, untested } = await gateOf(0, run, "--health-only");
    expect(tested).toEqual(["no_signal", "paid_empty_responses", "empty_responses"]);
    expect(untested).toContainEqual({ code: "unpaid_answers", needs: "final answers and references" });
    expect(await screenOf("gate run.jsonl --spec logged --health-only")).toMatch(
      /Checked: no_signal.*Not checked:.*reward_collapse/,
    );
  });
});

it.each(["reward_collapse", "unpaid_answers", "error_rate", "untrained_reward", "false_pass_rate", "shortcut"])(
  "--fail-on %s is inconclusive on a log that cannot test it",
  async (code) => {
    const { rules } = await gateOf(3, sound(20), `--fail-on ${code}`);
    expect(rules.filter(({ verdict }) => verdict !== "pass")).toMatchObject([{ metric: code, kind: "evidence" }]);
  },
);

it.each([
  ["--health-only --tolerate 5%", "--tolerate"],
  ["--no-default-limits --max ties=0 --tolerate 5%", "--tolerate"],
  ["--max ties=0 --allow inversions --tolerate 5%", "--tolerate"],
  ["--health-only --no-default-limits", "--health-only"],
  ["--allow ties --fail-on ties", "--allow ties"],
  ["--min mean_reward=2 --max mean_reward=1", "--min mean_reward"],
])("%s cancel each other", async (flags, named) => {
  expect(await refusal(`gate ${given(sound(2), "logged", flags)}`)).toContain(named);
});

describe("the first lines", () => {
  it("count the rollouts on which the spec is not the logged reward", async () => {
    write("run.jsonl", sound(4));
    expect(await screenOf("gate run.jsonl --formula 'max(reward, 0.2)'")).toMatch(
      /^Gate passed[^.]*\. [^.]*logged reward on 4 of 8 /,
    );
  });

  it("do so where only the terms were logged, unless the advantages are the same", async () => {
    write(
      "run.jsonl",
      times(8, (at) => ({ task: at >> 1, success: at % 2, rewards: { right: at % 2, style: at / 20 } })),
    );
    const differs = async (formula) => (await json(`gate run.jsonl --formula '${formula}'`)).gate.differs_from_log;
    expect([await differs("right + style * style"), await differs("2 * right + 2 * style")]).toEqual([7, 0]);
  });

  it("are followed by every override", async () => {
    write(
      "run.jsonl",
      times(8, (at) => ({ task: at >> 1, success: at % 2, rewards: { right: at % 2, style: at / 20 } })),
    );
    expect(await screenOf("gate run.jsonl --spec logged --weight style=0.5 --advantage grpo")).toMatch(
      /--weight style=0\.5.*--advantage grpo/,
    );
    expect(await screenOf("gate run.jsonl --formula 'right - style / 2'")).toContain("formula: right - style / 2");
    expect(await screenOf("compare run.jsonl --formula right --formula 'right + style'")).toMatch(
      /formula_1: right .*formula_2: right \+ style/,
    );
  });

  it("put the rules that hold by construction on one line", async () => {
    const { stdout } = await cli(`gate ${given(sound(2), "binary")}`);
    expect(stdout.split("\n").filter((line) => /inversions|ties/.test(line))).toEqual([
      expect.stringContaining("by construction"),
    ]);
  });
});

it("limits the mean of a definition, by either name and against a baseline", async () => {
  const line = `${given(sound(5), "logged")} --define 'low=reward < 1'`;
  await json(`gate ${line} --max low=50% --min defined.low=0.5`);
  expect((await json(`gate ${line} --max low=40%`, 1)).gate.rules.at(-1)).toMatchObject({
    metric: "defined.low",
    value: 0.5,
  });
  write("old.json", await json("score run.jsonl --spec logged --define 'low=reward < 0'"));
  await json(`gate ${line} --baseline old.json --max-increase low=0.4`, 1);
  expect(await refusal(`gate ${line} --max lwo=1`)).toContain('"low"');
});

it("a shortcut leads the conclusion, and holds the gate until someone has decided", async () => {
  const run = withShortcut();
  const report = await json(`gate ${given(run, "logged", "--health-only")}`, 3);
  expect(report.conclusion).toMatch(/^A possible shortcut .* step 20\b/);
  await gateOf(0, run, "--health-only --allow shortcut");
  await gateOf(1, run, "--health-only --fail-on shortcut");
  await gateOf(3, run, "--health-only --fail-on shortcut --no-behaviours");
});

it.each(["reward", "reward + 1", "3 * reward"])(
  "%s cannot be tested against an outcome cut from the reward",
  async (formula) => {
    write("run.jsonl", sound(5));
    const { gate } = await json(`gate run.jsonl --formula '${formula}' --success 'reward>=1'`, 3);
    expect(gate.rules.at(-1).metric).toBe("circular_success");
  },
);

it("a limit on a definition is inconclusive where many rollouts have no value", async () => {
  const run = sound(5).map((one, at) => ({ ...one, hits: at < 8 ? 0 : null }));
  await gateOf(3, run, "--define q=hits --max q=0");
  await gateOf(0, run, "--define q=hits --max q=0 --max-unaudited 20%");
});

it("a pass says when the labels are too few to be sure of a limit", async () => {
  write("labels.csv", "id,success\nt0-won-0,true\nt0-lost-0,false\n");
  const line = `gate ${given(sound(5), "logged", "--labels labels.csv --max wrong_pass_share=5%")}`;
  expect(await screenOf(line)).toMatch(/^Gate passed[^.]*\. The labels are too few .* 95% interval/);
});

it("a pass on a converted log says that no shortcut could be looked for", async () => {
  write(
    "run.jsonl",
    withShortcut().map(({ response, ...one }) => ({ ...one, messages: [{ role: "assistant", content: response }] })),
  );
  await cli("convert run.jsonl --out small.jsonl");
  expect(await screenOf("gate small.jsonl --spec logged --health-only")).toMatch(
    /^Gate passed[^.]*\. This log keeps no text/,
  );
});
