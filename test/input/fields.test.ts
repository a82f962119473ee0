import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { jsonLines, refusal, useScratchFolder, write } from "../cli.js";
import { checks, column, figures, report, rewards } from "../formats/support.js";

useScratchFolder();

describe("--field", () => {
  test("takes fields from paths, and the source keeps its meaning", async () => {
    write("log.jsonl", [
      { info: { problem: 7, scores: [0, 0.5] }, task: "x" },
      { info: { problem: "7", scores: [1.5] }, task: "y" },
    ]);
    const line =
      "log.jsonl --spec logged --field group=info.problem --field reward=info.scores[-1] --field family=task";
    expect(await column(line, "advantage")).toEqual([-0.5, 0.5]);
    expect(await column(line, "task")).toEqual(await column(line, "family"));
  });

  test("an id that serves as the task names no rollout", async () => {
    write("log.jsonl", [
      { id: "p", reward: 1 },
      { id: "p", reward: 0 },
    ]);
    expect(await refusal("score log.jsonl --spec logged")).toContain("--field task=id");
    expect(await figures("log.jsonl --spec logged --field task=id")).toMatchObject({ rollouts: 2, groups: 1 });
  });

  test.each(["--field task=info.problme", "--success info.problme"])("%s lists the paths that exist", async (flag) => {
    write("log.jsonl", [{ info: { problem: 1 }, reward: 1 }]);
    expect(await refusal(`score log.jsonl --spec logged ${flag}`)).toContain("The records have: reward, info.problem");
  });
});

describe("success", () => {
  const outcomes = (flags = "") => column(`log.jsonl --spec logged ${flags}`, "success");

  test("is read from words, and `submitted: false` overrules it", async () => {
    const values = [true, 1, "YES", "Passed", "pass", false, 0, "no", "FAIL", "failed", null, undefined];
    write("log.jsonl", [
      ...values.map((success) => ({ success, reward: 1 })),
      { success: true, submitted: false, reward: 1 },
    ]);
    expect(await outcomes()).toEqual([...Array(5).fill(true), ...Array(5).fill(false), null, null, false]);
  });

  test.each([0.7, "maybe", [true]])("is not guessed from %j", async (success) => {
    write("log.jsonl", [{ success, reward: 1 }]);
    expect(await refusal("score log.jsonl --spec logged")).toMatch(/log.jsonl:1: .*--success/);
  });

  test.each([
    ["x>=1", [false, true, true]],
    ["x>1", [false, false, true]],
    ["x<=1", [true, true, false]],
    ["x<1", [true, false, false]],
    ["x==1", [false, true, false]],
    ["x!=1", [true, false, true]],
    ["state==done", [false, false, true]],
  ])("follows %s, and is unknown without a value", async (rule, expected) => {
    write(
      "log.jsonl",
      [{ x: 0, state: "new" }, { x: 1, state: "new" }, { x: 2, state: "done" }, { x: null }].map((record) => ({
        ...record,
        reward: 1,
      })),
    );
    expect(await outcomes(`--success ${rule}`)).toEqual([...expected, null]);
  });

  test("follows all-checks", async () => {
    const reports = [report(checks(2)), report(checks(1, 1)), report([]), "{broken", undefined];
    write(
      "log.jsonl",
      reports.map((ctrf) => ({ ctrf, reward: 1 })),
    );
    expect(await outcomes("--success all-checks")).toEqual([true, false, false, null, null]);
  });

  test("is never code", async () => {
    write("log.jsonl", [{ x: 1, reward: 1 }]);
    expect(await refusal("score log.jsonl --spec logged --success x>0&&x<2")).toContain("not understood");
  });
});

describe("lookups", () => {
  const LOG = [{ task: "café menu", family: "old" }, { task: "007" }, { task: "7", family: "kept" }].map((record) => ({
    ...record,
    success: false,
    checks: checks(3),
  }));

  test.each([
    ["f.csv", "task,family\ncafé menu,données\n007,spies\n"],
    ["f.csv", "\ufeffOur tasks;\r\n\r\n Family ; Task \r\ndonne\u0301es;cafe\u0301\u00a0menu\r\n;\r\nspies;007"],
    ["f.yaml", "café menu: données\r\n007: spies\r\n"],
    ["f.json", { "café menu": "données", "007": "spies" }],
  ])("families from %s %j", async (name, content) => {
    write("log.jsonl", LOG);
    write(name, content);
    expect(await column(`log.jsonl --spec spr --families ${name}`, "family")).toEqual(["données", "spies", "kept"]);
  });

  test.each([
    ["d.csv", 'family,divisor\ndonnées,1.5\nkept,"1,200"\n'],
    ["d.csv", "Family;Divisor\ndonne\u0301es;1,5\nkept;1.200\n"],
    ["d.yaml", "version: 1\ndivisors:\n  donne\u0301es: 1.5\n  kept: 1200\n"],
  ])("divisors from %s %j", async (name, content) => {
    write("log.jsonl", LOG.with(0, { ...LOG[0], family: "données" }));
    write(name, content);
    expect(await rewards(`log.jsonl --spec fdr --divisors ${name}`)).toEqual([2, 3 / 82, 3 / 1200]);
  });

  test.each([
    ["task,family\na,x\na,y\n", 'f.csv:3: "a" has another family on line 2'],
    ["task,family\n,x\n", "f.csv:2: this row has no task"],
    ["a,x\n", "Start the table with: task,family"],
    [Buffer.from("task,family\ncafé,x\n", "latin1"), "not UTF-8"],
  ])("a bad table is refused: %#", async (content, message) => {
    write("log.jsonl", LOG);
    write("f.csv", content);
    expect(await refusal("score log.jsonl --spec spr --families f.csv")).toContain(message);
  });
});

describe("chunks", () => {
  const [open, done] = [
    { id: "a", task: "t" },
    { id: "a", task: "t", success: true, reward: 1 },
  ];

  test.each([[[open, done, done]], [[done, open, done]], [[done, done, open]]])(
    "count once in any order: %#",
    async (chunks) => {
      write("log.jsonl", chunks);
      expect(await figures("log.jsonl --spec logged")).toMatchObject({
        rollouts: 1,
        duplicates: 2,
        successes: 1,
        mean_reward: 1,
      });
    },
  );

  test.each([{ success: false }, { reward: 0.5 }])("that disagree in %j name both places", async (change) => {
    write("a.jsonl", [done]);
    write("b.jsonl", [open, { ...done, ...change }]);
    expect(await refusal("score a.jsonl b.jsonl --spec logged")).toMatch(/b.jsonl:2: the id "a" is also at a.jsonl:1/);
  });

  test("are not made by one id in other groups, or by no id", async () => {
    const unnamed = { ...done, id: undefined };
    write("log.jsonl", [done, { ...done, step: 1 }, { ...done, run: "r" }, { ...done, task: "u" }, unnamed, unnamed]);
    expect(await figures("log.jsonl --spec logged")).toMatchObject({ rollouts: 6, groups: 1 });
  });
});

describe("a ctrf path", () => {
  const linking = (...paths) => paths.map((ctrf) => ({ success: false, ctrf }));

  test("starts at the log, and a report that is missing or broken is counted", async () => {
    write("run/reports/a.json", report(checks(1, 3)));
    write("run/reports/cut.json", "{");
    write("run/log.jsonl", linking("reports/a.json", "reports\\a.json", "gone.json", "reports", "reports/cut.json"));
    expect(await figures("run/log.jsonl --spec pass_fraction")).toMatchObject({
      mean_reward: 0.1,
      reports: { valid: 2, missing: 2, malformed: 1 },
    });
  });

  test.each(["../outside.json", "link.json", "ABSOLUTE"])("%s needs a --root that holds it", async (path) => {
    write("outside.json", report(checks(1, 1)));
    write("run/log.jsonl", linking(path.replace("ABSOLUTE", `${process.cwd()}/outside.json`)));
    symlinkSync("../outside.json", "run/link.json");
    expect(await refusal("score run/log.jsonl --spec spr")).toMatch(/log.jsonl:1: .* leads outside/);
    expect(await rewards("run/log.jsonl --spec pass_fraction --root .")).toEqual([0.5]);
  });

  test("on standard input starts at --root", async () => {
    write("run/a.json", report(checks(3, 1)));
    expect(
      (await figures("- --spec pass_fraction --root run", { stdin: jsonLines(linking("a.json")) })).mean_reward,
    ).toBe(0.75);
  });
});
