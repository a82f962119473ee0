import { describe, expect, it, vi } from "vitest";
import { seededRandom } from "../../bench/generate/random.js";
import { checks as rankChecks, score } from "../../src/index.js";
import { readRuns } from "../../src/operations/run.js";
import { cli, json, useScratchFolder, write } from "../cli.js";
import { check, checks, given, group, near, reportOf, times, withFields } from "../records.js";

vi.mock("../../src/operations/run.js", { spy: true });

useScratchFolder();

const findingOf = async (records, code) => (await reportOf(records, "logged")).findings.find((it) => it.code === code);
const sound = (count) =>
  times(count, (at) => withFields({ checks: checks(1) }, group(`t${at}`, [1], [0, 0, 0]))).flat();

describe("score", () => {
  it("counts broken tasks, with an example that explain opens", async () => {
    const dead = withFields({ error: "BuildError" }, group("dead", [], [0, 0, 0, 0]));
    const finding = await findingOf([...sound(9), ...dead], "broken_tasks");
    expect(finding).toMatchObject({ severity: "warning", next: "reward-audit tasks run.jsonl --spec logged" });
    expect(finding.title).toContain("1 of 10 tasks is broken");
    expect(finding.examples[0].detail).toContain("4 of 4 ungraded: BuildError");
    expect((await cli(`explain run.jsonl --spec logged --id ${finding.examples[0].id}`)).code).toBe(0);
  });

  it("warns when many tasks are broken", async () => {
    const dead = times(40, (at) => group(`dead${at}`, [], [0, 0, 0, 0])).flat();
    expect((await findingOf([...sound(60), ...dead], "broken_tasks")).severity).toBe("warning");
  });

  it("says nothing of lone crashes", async () => {
    const lone = times(3, (at) => group(`lone${at}`, [], [], [0])).flat();
    expect(await findingOf([...sound(20), ...lone], "broken_tasks")).toBeUndefined();
  });

  it.each([0.02, 0.1, 0.25])("does not warn when any rollout crashes at a rate of %d", async (rate) => {
    const random = seededRandom(12345).fraction;
    const run = sound(500).map((record) => (random() < rate ? { ...record, success: null } : record));
    expect((await findingOf(run, "broken_tasks"))?.severity).not.toBe("warning");
  });

  it("does not warn of tasks that are solved without a report", async () => {
    const maths = times(10, (at) => group(`maths${at}`, [1, 1], [0, 0])).flat();
    expect((await findingOf([...sound(20), ...maths], "broken_tasks")).severity).toBe("info");
  });

  it("counts flaky tasks, and none where each text has one outcome", async () => {
    const steady = sound(3).map((record) => ({ ...record, response: record.success ? "right" : "wrong" }));
    expect(await findingOf(steady, "flaky_tasks")).toBeUndefined();
    const finding = await findingOf([...steady, { ...steady[0], id: "unlucky", success: false }], "flaky_tasks");
    expect(finding.title).toContain("1 of 3 tasks is flaky");
    expect(finding.examples).toMatchObject([{ id: "unlucky", task: "t0" }]);
  });

  it.each([
    ["one step", 0],
    ["two steps", 1],
  ])("finds a flaky task whose tries lie in %s, and passes over rollouts without a task", async (_, step) => {
    const tries = (task, step) => [
      { task, step: 0, success: true, reward: 1, response: "same" },
      { task, step, success: false, reward: 0, response: "same" },
    ];
    const steady = withFields({ step: 0 }, group("steady", [1], [0]));
    const finding = await findingOf([...steady, ...tries("lucky", step), ...tries(undefined, 0)], "flaky_tasks");
    expect(finding.title).toContain("1 of 2 tasks is flaky");
  });

  it("shows the tasks with the most flaky texts, then by name, wherever in a long log they stand", async () => {
    const lucky = (task, texts) =>
      times(2 * texts, (at) => ({ task, success: at % 2 === 0, reward: 1 - (at % 2), response: `text ${at >> 1}` }));
    const many = times(20_000, (at) => lucky(`t${99_999 - at}`, 1)).flat();
    const finding = await findingOf([...lucky("early", 2), ...many, ...lucky("very late", 3)], "flaky_tasks");
    expect(finding.title).toContain("20,002 of 20,002 tasks");
    expect(finding.examples.map(({ task }) => task)).toEqual(["very late", "early", "t80000", "t80001", "t80002"]);
  });
});

describe("checks", () => {
  const attempts = (task, successes, failures) =>
    times(successes + failures, (at) => ({
      task,
      success: at < successes,
      checks: [check("free"), check("hard", at < successes)],
    }));

  it("proposes no hygiene on a task that is broken or never solved", async () => {
    const run = [
      ...attempts("fine", 1, 3),
      ...attempts("never", 0, 3),
      ...attempts("dead", 1, 3),
      ...times(4, () => ({ task: "dead", success: false })),
    ];
    const ranking = await json(`checks ${given(run, "spr")}`);
    expect(ranking.hygiene).toEqual([{ task: "fine", name: "free" }]);
    expect(ranking.checks.flatMap(({ task, withheld }) => (withheld ? `${task} ${withheld}` : []))).toEqual([
      "dead broken",
      "never never_solved",
    ]);
  });

  it.each([
    ["spr", 1],
    ["fdr", 1],
    ["pass_fraction", 1],
    [{ extends: "spr", components: [{ type: "field", name: "bonus", params: { path: "bonus" } }] }, 2],
  ])("under %j, gives the effect that scoring with the list has, in %d readings", async (spec, readings) => {
    const random = seededRandom(777).fraction;
    const run = times(120, (at) => ({
      task: `t${at % 12}`,
      family: `f${at % 3}`,
      success: at < 12 || (random() < 0.1 ? null : random() < 0.3),
      bonus: random(),
      checks:
        random() < 0.1
          ? undefined
          : [
              check("dir/file.py::free"),
              check("lint", true, { tags: ["hygiene"] }),
              check("old"),
              { name: "later", status: "skipped" },
              ...times(3, (index) => check(`case_${index}`, random() < 0.6)),
            ],
    }));
    write("run.jsonl", run);
    const divisors = { fallback: 4, divisors: { f0: 2 } };
    const options = {
      inputs: ["run.jsonl"],
      spec,
      hygiene: ["old"],
      divisors: spec === "pass_fraction" ? undefined : divisors,
    };
    const opened = vi.mocked(readRuns).mock.calls.length;
    const { hygiene, effect } = await rankChecks(options);
    expect(vi.mocked(readRuns).mock.calls.length - opened).toBe(readings);
    const { metrics } = await score({ ...options, hygiene: ["old", ...hygiene] });
    expect(hygiene.length).toBeGreaterThan(5);
    expect(metrics).toMatchObject(near(effect.after));
    expect(effect.after).not.toEqual(effect.before);
  });
});

it("a task whose rollouts crash and are logged as failures is not just hard", async () => {
  const run = [...withFields({ error: "NoSandbox" }, group("dead", [], [0, 0, 0])), ...group("hard", [], [0, 0, 0])];
  expect((await json(`tasks ${given(run, "logged")}`)).tasks.map(({ task, cause }) => [task, cause]).sort()).toEqual([
    ["dead", "NoSandbox"],
    ["hard", null],
  ]);
  expect((await cli("tasks run.jsonl --spec logged")).stdout).toMatch(/dead +NoSandbox/);
});
