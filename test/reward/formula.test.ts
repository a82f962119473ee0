import { execFileSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { compare, convert, score } from "../../src/index.js";
import { BIN, cli, json, refusal, rows, useScratchFolder, write } from "../cli.js";
import { textOf } from "../docs/pages.js";
import { checks, near, times } from "../records.js";

useScratchFolder();

const on = (command, formula, ...rest) => [command, "run.jsonl", "--formula", formula, ...rest];

async function paid(run, formula, ...rest) {
  write("run.jsonl", run);
  return (await rows(on("score", formula, ...rest).slice(1))).map(({ reward }) => reward);
}

describe("names", () => {
  it("takes a term's score, then a metric, then a field", async () => {
    const run = [
      { rewards: { x: { score: 1, weight: 9 } }, metrics: { x: 2 }, x: 3 },
      { metrics: { x: 2 }, x: 3 },
      { x: 3 },
      { rewards: { x: null }, x: 3 },
    ];
    expect(await paid(run, "x")).toEqual([1, 2, 3, null]);
  });

  it("reads our own names and paths", async () => {
    const run = [
      {
        reward: 0.5,
        checks: checks(3, 1),
        passed: 20,
        "a b": 100,
        rewards: { "x/y": 1000 },
        turns: [{ n: 1 }, { n: 7 }],
      },
    ];
    expect(await paid(run, "reward + passed / ran + divisor")).toEqual([0.5 + 0.75 + 82]);
    expect(await paid(run, 'record.passed + record["a b"] + rewards["x/y"] + turns[-1].n')).toEqual([1127]);
    expect(await paid([{ rewards: { a: { score: 1, weight: 0.5 }, b: 2 } }], "reward")).toEqual([2.5]);
  });

  it("reads the text and its length together", async () => {
    const run = [
      { response: "0", answer: "0" },
      { response: "a🙂", answer: "b" },
      { response: "", answer: "b" },
    ];
    expect(await paid(run, "chars + 10 * (response == answer) + (100 if response else 0)")).toEqual([111, 102, 0]);
  });

  it("takes an absent error for none, and an unknown count for missing", async () => {
    const run = [
      { tokens: 5 },
      { tokens: 5, error: null },
      { tokens: 5, error: "Timeout" },
      { metrics: { tokens: -1 } },
    ];
    expect(await paid(run, "0 if error else tokens")).toEqual([5, 5, 0, null]);
    expect(await paid(run, "error is None")).toEqual([1, 1, 0, 1]);
  });

  it("pays a table as it pays the same records", async () => {
    write("run.csv", "task,x,ok,code\nt,10,False,007\nt,9,TRUE,a7\nt,,true,a7\n");
    const scored = await rows(["run.csv", "--formula", "(x + x if ok else x > 9) + 100 * (code == '007')"]);
    expect(scored.map(({ reward }) => reward)).toEqual([101, 18, null]);
    expect((await rows(["run.csv", "--formula", "x is None"])).map(({ reward }) => reward)).toEqual([0, 0, 1]);
  });

  it.each([
    ["corect + 1", 'Did you mean "correct"?'],
    ["correct if True else corect", 'Did you mean "correct"?'],
    ["0 if corect is None else 1", 'Did you mean "correct"?'],
    ["judge", 'Did you mean "info.judge"?'],
    ["info.jugde", 'Did you mean "info.judge"?'],
    ["true", "Write True or False"],
    ["passed", "ctrf or checks"],
    ...[
      "__proto__",
      "constructor",
      "info.__proto__",
      'info["constructor"].name',
      "rewards.toString",
      "process.env",
    ].map((name) => [name, "no record has"]),
  ])("refuses %s, which no record has", async (formula, advice) => {
    write("run.jsonl", [{ rewards: { correct: 1 }, info: { judge: 1 } }]);
    expect(await refusal(on("score", formula))).toContain(advice);
  });

  it("finds a name that one thread alone has met", () => {
    write(
      "a.jsonl",
      times(3, () => ({ x: 1 })),
    );
    write("b.jsonl", [{ x: 3, rare: 1 }]);
    const args = ["score", "a.jsonl", "b.jsonl", "--formula", "x or rare", "--threads", "2", "--format", "json"];
    expect(JSON.parse(execFileSync(process.execPath, [BIN, ...args])).metrics.mean_reward).toBe(1.5);
  });
});

it.each([
  ["lacks a value", { success: true, n: 1 }, "no value"],
  ["divides by 0", { success: true, x: 1, n: 0 }, "divided by 0"],
  ["has an unknown outcome", { x: 1, n: 1 }, "unknown outcome"],
  ["divides by 0 in a branch that needs no outcome", { x: -1, n: 0 }, "divided by 0"],
])("leaves unscored a rollout that %s, and says so", async (_name, record, reason) => {
  const formula = "1 + (min(x / n, 5) if x < 0 else success * x / n)";
  expect(await paid([{ success: true, x: 4, n: 2 }, record], formula)).toEqual([3, null]);
  const { findings } = await json(on("score", formula));
  expect(findings.find(({ code }) => code === "unscored_rollouts").title).toContain(reason);
});

describe("what is refused", () => {
  it.each([
    ["a +", "column 4 (a +▶): it ends too soon"],
    ["a + * b", "column 5"],
    ["a) + (b", "column 2"],
    ["a b", "column 3"],
    ["(a\n + b\n + $)", "line 3, column 4"],
    ["a && b", "Write and, or, not"],
    ["a ? 1 : 0", "A if TEST else B"],
    ["return a", "only the expression"],
    ["1 + a ^ 2", "column 7 (1 + a ▶^ 2): a formula has no operator ^. Write a power as **"],
    ["open('x')", 'no function "open"'],
    ["constructor(1)", "no function"],
    ["np.mean(a)", 'no function "np.mean"'],
    ["np.clip(a, a_min=0)", "clip(x, low, high)"],
    ["min(a)", "min(a, b, …)"],
    ["a == not b", '"not" cannot stand here'],
    ["a is b", '"is" cannot stand here'],
    ["a.upper()", 'no method "upper"'],
    ["re.search(a, b)", "re.search(r"],
    ["a[b]", "an index must be written out"],
    ["'a'.length", "only a name has fields"],
    ["None", "None can only follow"],
    ["010", "no real number"],
    ["1j", "no real number"],
    ["1__0", "no real number"],
    ["'\\x1'", "escape"],
    ["b'a'", "prefix"],
    ["lambda: 1", "cannot hold this"],
    ["[a for a in b]", "cannot hold this"],
    ["a, b", "cannot hold this"],
    ["f'{a}'", "cannot hold this"],
    ["# nothing", "cannot hold this"],
    [" ", "empty"],
  ])("%j", async (formula, message) => {
    expect(await refusal(["spec", "check", "--formula", formula])).toContain(message);
  });

  it.each([
    ["length", "1+".repeat(2001), "4,000 characters"],
    ["parentheses", `${"(".repeat(1900)}1${")".repeat(1900)}`, "the formula"],
    ["signs", `${"-".repeat(3000)}1`, "the formula"],
    ["negations", `${"not ".repeat(900)}1`, "the formula"],
    ["path", `a${".a".repeat(50)}`, "path is over"],
  ])("too much %s", async (_name, formula, message) => {
    expect(await refusal(["spec", "check", "--formula", formula])).toContain(message);
  });

  it("a spec's formula, with its file and line", async () => {
    write("spec.yaml", "components:\n  - type: formula\n    params:\n      expr: 1 +\n");
    expect(await refusal("spec check spec.yaml")).toContain("spec.yaml:3: the formula, at column 4");
  });

  it.each(["--spec binary --formula 1", "--formula 1 --formula 2"])("%s, outside compare", async (flags) => {
    write("run.jsonl", [{ success: true }]);
    expect(await refusal(`score run.jsonl ${flags}`)).toContain("compare");
  });
});

describe("terms", () => {
  const RUN = [
    { task: "t", family: "f", success: true, tokens: 3000, checks: checks(2, 0) },
    { task: "t", success: false, tokens: 1000, checks: checks(1, 1) },
  ];

  it("are the parts of the top-level sum, signed, named and in written order", async () => {
    write("run.jsonl", RUN);
    const [{ components }] = await rows(
      on("score", "tokens/1000 - tokens // 2000 + (success + 1) - (tokens == 3000) + tokens/1000").slice(1),
    );
    expect(Object.entries(components)).toEqual([
      ["tokens/1000", 3],
      ["-(tokens // 2000)", -1],
      ["(success + 1)", 2],
      ["-f(tokens)", -1],
      ["tokens/1000 #2", 3],
    ]);
  });

  it("take a weight, which suggested commands repeat with the formula", async () => {
    const line = ["success - tokens / 1000", "--weight", "-tokens / 1000=2"];
    expect(await paid(RUN, ...line)).toEqual([-5, -2]);
    const { findings } = await json(on("score", ...line));
    expect(findings.find(({ code }) => code === "inversions").next).toContain(
      "--formula 'success - tokens / 1000' --weight '-tokens / 1000=2'",
    );
  });

  it("are shown as a spec that pays the same", async () => {
    const formula = "success - tokens / 1000";
    write("run.jsonl", RUN);
    write("shown.yaml", (await cli(["spec", "show", "--formula", formula])).stdout);
    expect((await json("score run.jsonl --spec shown.yaml")).spec).toEqual((await json(on("score", formula))).spec);
  });

  it.each([
    ["gate", 1],
    ["tune", 0],
    ["checks", 0],
    ["convert", 0],
    ["calibrate --out divisors.yaml --force", 0],
    ["explain --task t", 0],
  ])("%s takes a formula", async (command, code) => {
    write("run.jsonl", RUN);
    expect((await cli(`${command} run.jsonl --formula 'success - tokens / 1000'`)).code).toBe(code);
    expect(await refusal(`${command} run.jsonl --formula 'success -'`)).toContain("column 10");
  });

  it("come from a config file, unless a flag gives another reward", async () => {
    write("run.jsonl", RUN);
    write("formula.yaml", { formula: "tokens" });
    write("spec.yaml", { spec: "binary" });
    const mean = async (flags) => (await json(`score run.jsonl ${flags}`)).metrics.mean_reward;
    expect(await mean("--config formula.yaml")).toBe(2000);
    expect(await mean("--config formula.yaml --spec binary")).toBe(0.5);
    expect(await mean("--config spec.yaml --formula tokens")).toBe(2000);
  });

  it("come from the library", async () => {
    const note = "x".repeat(1000);
    write(
      "run.jsonl",
      RUN.map((record) => ({ ...record, note })),
    );
    const inputs = ["run.jsonl"];
    expect((await score({ inputs, formula: "tokens" })).metrics.mean_reward).toBe(2000);
    const { reports } = await compare({ inputs, specs: ["binary"], formulas: ["tokens", "-tokens"] });
    expect(reports.map(({ spec, metrics }) => [spec.name, metrics.mean_reward])).toEqual([
      ["binary", 0.5],
      ["formula_1", 2000],
      ["formula_2", -2000],
    ]);
    const written = [];
    await convert({ inputs, formula: "len(note)" }, (batch) => void written.push(...batch));
    expect(written[0].note).toBe(note);
  });
});

it.each([
  ["success"],
  ["2 * success - 1"],
  ["passed / ran", "--success", "all-checks"],
  ["passed - ran", "--success", "all-checks"],
  ["2 * passed / ran - 1", "--success", "all-checks"],
  ["success if passed is None else passed / ran", "--success", "all-checks"],
])("the gate does not pass %s, which proves nothing", async (...line) => {
  write(
    "run.jsonl",
    times(40, (index) => ({ task: index >> 2, success: index % 4 === 0, checks: checks(4 - (index % 4), index % 4) })),
  );
  const { findings } = await json(on("gate", ...line), 3);
  expect(findings.map(({ code }) => code)).toContain("circular_success");
});

describe("the manual's lines for a trainer", () => {
  const lineOf = (name) => new RegExp(`^${name} = (.*)$`, "m").exec(textOf("docs/reward-systems.md"))[1];

  it.each(["fdr", "spr"])("%s is the built-in spec", async (name) => {
    const reports = [undefined, checks(0, 0), checks(0, 3), checks(5, 0), checks(43, 2)];
    const run = [true, false].flatMap((success) =>
      reports.flatMap((own) => ["a", "b"].map((family) => ({ success, family, checks: own }))),
    );
    write("divisors.yaml", { a: 7 });
    const byFormula = await paid(run, lineOf(name), "--divisors", "divisors.yaml");
    expect(byFormula).toEqual(
      (await rows(`run.jsonl --spec ${name} --divisors divisors.yaml`)).map(({ reward }) => reward),
    );
  });

  it("overlong falls from 0 to -1 over the last 4,096 tokens", async () => {
    const run = [10, 16384, 17408, 20480, 30000].map((tokens) => ({ tokens }));
    expect(await paid(run, lineOf("overlong"))).toEqual(near([0, 0, -0.25, -1, -1]));
  });
});
