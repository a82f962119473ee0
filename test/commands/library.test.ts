import { expect, it } from "vitest";
import { AuditError, calibrate, checkSpec, gate, METRICS, score, scoreRollouts } from "../../src/index.js";
import { json, useScratchFolder, write } from "../cli.js";
import { checks, field, given, group } from "../records.js";

useScratchFolder();

const inputs = ["run.jsonl"];

it("returns what the command prints as JSON", async () => {
  const printed = await json(`score ${given(group("t", [0.2], [0.4]), "logged")}`);
  expect(JSON.parse(JSON.stringify(await score({ inputs, spec: "logged" })))).toEqual(printed);
  expect(Object.keys(METRICS)).toEqual(expect.arrayContaining(Object.keys(printed.metrics)));
});

it("takes specs, lookups, families and baselines as data", async () => {
  write(
    "run.jsonl",
    [true, false].map((success) => ({ task: "t", success, checks: checks(success ? 4 : 1, success ? 0 : 3) })),
  );
  const families = { t: "sql" };
  const options = { inputs, families, spec: { extends: "spr" }, divisors: await calibrate({ inputs, families }) };
  const { report, rows } = await scoreRollouts(options);
  expect([...rows].map(({ reward }) => reward)).toEqual([1.5, 0.2]);
  expect([...rows]).toHaveLength(2);
  const judged = await gate({
    ...options,
    weights: { check_progress: 2 },
    baseline: report,
    maxIncrease: { mean_reward: 0.3 },
  });
  expect(judged.gate).toMatchObject({ verdict: "fail", baseline: { same_spec: false } });
});

it("hands warnings to the caller", async () => {
  write("run.jsonl", '{"reward": 1}\n{"rew');
  const warnings = [];
  await score({ inputs, spec: "logged", onWarning: (message) => warnings.push(message) });
  expect(warnings).toEqual([expect.stringContaining("run.jsonl:2")]);
});

it.each([
  ["a bad record", () => score({ inputs, spec: "logged" }), { file: "run.jsonl", line: 2 }],
  ["a missing file", () => score({ inputs: ["gone.jsonl"], spec: "logged" }), { file: "gone.jsonl" }],
  ["an unknown estimator", () => score({ inputs, spec: "logged", advantage: "ppo" }), undefined],
  ["an unknown metric", () => gate({ inputs, spec: "logged", max: { luck: 0 } }), undefined],
  ["a bad spec", () => checkSpec({ spec: { components: [field("x", { gate: "y" })] } }), { file: "inline spec" }],
])("throws a typed error for %s", async (_name, call, place) => {
  write("run.jsonl", [{ reward: 1 }, { reward: 1, success: 0.7 }]);
  const error = await call().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(AuditError);
  expect(error.place).toEqual(place);
});
