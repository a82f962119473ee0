import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { seededRandom, times } from "../../bench/generate/random.js";
import { meanChange } from "../../src/audit/diff/mean-change.js";
import { diff } from "../../src/index.js";
import { cli, json, ROOT, refusal, useScratchFolder, write } from "../cli.js";

useScratchFolder();

const DIFF = "diff old.jsonl new.jsonl --spec logged";
const graded = (outcomes, more = (_task, _attempt) => ({})) =>
  Object.entries(outcomes).flatMap(([task, own]) =>
    [...own].map((bit, attempt) => ({
      id: attempt,
      task,
      success: bit === "1",
      reward: Number(bit),
      ...more(task, attempt),
    })),
  );
const writeBoth = (before, after) => {
  write("old.jsonl", before);
  write("new.jsonl", after);
};

describe("the same rollouts, graded twice", () => {
  it("are paired by id within their task", async () => {
    writeBoth(graded({ x: "1100", y: "10", z: "1" }), graded({ x: "0010", y: "10", w: "00" }));
    expect(await json(DIFF)).toMatchObject({
      paired_by: "id",
      paired: 6,
      only_old: 1,
      only_new: 2,
      gained: 1,
      lost: 2,
      advantage_flips: 3,
      success_change: { value: (1 / 4 - 2 / 4) / 2 },
      tasks: [
        { task: "x", old: 0.5, new: 0.25, gained: 1, lost: 2 },
        { task: "y", old: 0.5, new: 0.5 },
      ],
    });
  });

  it("lead with the family that lost most, and not with a tiny one that lost all", async () => {
    const family = (task) => ({ family: { a: "sql", b: "sql", c: "tiny", d: "shell" }[task] });
    writeBoth(
      graded({ a: "1111", b: "1110", c: "1", d: "1010" }, family),
      graded({ a: "1000", b: "1000", c: "0", d: "1010" }, family),
    );
    expect((await cli(DIFF)).stdout).toMatch(/^In the family sql, 5 successes now fail/);
    expect((await json(DIFF)).families.map(({ family }) => family)).toEqual(["tiny", "sql", "shell"]);
  });

  it("lead with a family that the new grader crashed on, or that the new log lacks", async () => {
    const family = (task) => ({ family: task });
    const before = graded({ geometry: "1100", sums: "1010", words: "1001" }, family);
    writeBoth(
      before,
      before.map((row) => (row.task === "sums" ? { ...row, success: null, reward: null } : row)),
    );
    const said = async () => (await cli(DIFF)).stdout.replace(/\s+/g, " ");
    expect(await said()).toMatch(
      /^The new log leaves 4 more rollouts with no outcome or no reward, 4 of them in the family sums\. No outcome changed in the 8 /,
    );
    writeBoth(before, before.slice(0, 8));
    expect(await said()).toMatch(/^The new log lacks the family words/);
  });

  it("name no family where all changed alike", async () => {
    const family = (task) => ({ family: task });
    writeBoth(graded({ a: "1100", b: "1100" }, family), graded({ a: "1000", b: "0110" }, family));
    expect((await cli(DIFF)).stdout).toMatch(/^Of 8 rollouts graded twice/);
  });

  it("give the phrase that the flipped rollouts share, but save it only under --show-text", async () => {
    const logs = ["old", "new"].map((side) => join(ROOT, `fixtures/regraded/${side}.jsonl`));
    const { behaviours } = await json(["diff", ...logs, "--spec", "logged", "--report", "saved.json"]);
    expect(behaviours[0].phrase).toContain("frac");
    expect(readFileSync("saved.json", "utf8")).not.toContain("frac");
  });

  it("leave out a rollout whose outcome one log does not know", async () => {
    writeBoth(graded({ a: "110" }), graded({ a: "110" }).with(0, { id: 0, task: "a", success: null, reward: 1 }));
    expect(await json(DIFF)).toMatchObject({ lost: 0, success_change: { value: 0, interval: null } });
  });

  it("give no flips where no outcome is known", async () => {
    writeBoth(
      [
        { id: 1, reward: 0.25 },
        { id: 2, reward: 0 },
      ],
      [
        { id: 2, reward: 0.5 },
        { id: 1, reward: 0.25 },
      ],
    );
    expect(await json(DIFF)).toMatchObject({
      gained: null,
      success_change: { value: null },
      reward_change: { value: 0.25 },
      tasks: [],
    });
  });
});

describe("two policies", () => {
  it("are paired by task, although they number their rollouts alike", async () => {
    const reply = (model) => (task, attempt) => ({ response: `${model} on ${task}, try ${attempt}` });
    writeBoth(graded({ a: "10", b: "00", c: "11" }, reply("small")), graded({ a: "11", b: "0001" }, reply("large")));
    expect(await diff({ inputs: ["old.jsonl", "new.jsonl"], spec: "logged" })).toMatchObject({
      paired_by: "task",
      paired: 2,
      only_old: 1,
      only_new: 0,
      gained: null,
      advantage_flips: null,
      success_change: { value: (0.5 + 0.25) / 2 },
    });
  });

  it("count only shared tasks in a family", async () => {
    const unnamed = () => ({ id: undefined, family: "f" });
    writeBoth(graded({ a: "10" }, unnamed), graded({ a: "10", easy: "1111" }, unnamed));
    expect((await json(DIFF)).families).toMatchObject([{ family: "f", old: 0.5, new: 0.5 }]);
  });

  it("are refused where nothing pairs, as is any other number of logs", async () => {
    writeBoth(graded({ a: "10" }), graded({ b: "10" }));
    expect(await refusal(DIFF)).toMatch(/nothing can be paired/);
    expect(await refusal("diff old.jsonl --spec logged")).toMatch(/two logs/);
  });
});

it("gives the t interval of the tables, which covers the truth 95 times in 100", () => {
  // The sample deviation of 0 to 9 is √(82.5 / 9), and t for 9 degrees of freedom is 2.262.
  const { interval } = meanChange(Float64Array.from(times(10, Number)));
  expect(interval[1] - 4.5).toBeCloseTo(2.2622 * Math.sqrt(82.5 / 9 / 10), 3);
  const { fraction } = seededRandom(3);
  const trials = times(2000, () => meanChange(Float64Array.from(times(12, () => fraction() - fraction()))).interval);
  expect(trials.filter(([low, high]) => low < 0 && high > 0).length / 2000).toBeCloseTo(0.95, 1);
});

it("swapping the logs negates the change, whatever the order of the records", async () => {
  const outcomes = fc.array(fc.stringMatching(/^[01]{3}$/), { minLength: 3, maxLength: 3 });
  const property = fc.asyncProperty(outcomes, outcomes, async (before, after) => {
    writeBoth(graded({ ...before }), graded({ ...after }).reverse());
    const [forward, back] = [await json(DIFF), await json("diff new.jsonl old.jsonl --spec logged")];
    const ones = (bits) => bits.join("").replaceAll("0", "").length;
    expect(forward.gained - forward.lost).toBe(ones(after) - ones(before));
    expect(forward.success_change.value).toBeCloseTo((ones(after) - ones(before)) / 9, 12);
    expect([back.gained, back.lost, back.advantage_flips]).toEqual([
      forward.lost,
      forward.gained,
      forward.advantage_flips,
    ]);
  });
  await fc.assert(property, { seed: 5, numRuns: 15 });
});

it.each(["table", "markdown", "html"])("keeps a family's name as text in %s", async (format) => {
  const family = (task) => ({ family: task === "a" ? "<script>\u001b[2J" : "plain" });
  writeBoth(graded({ a: "11", b: "10" }, family), graded({ a: "00", b: "10" }, family));
  const { stdout } = await cli(`${DIFF} --format ${format}`);
  expect(stdout).toContain("2 successes now fail");
  expect(stdout).not.toContain("\u001b");
  expect(stdout.includes("<script>")).toBe(format === "table");
});
