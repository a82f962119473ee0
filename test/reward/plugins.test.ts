import { describe, expect, it } from "vitest";
import { cli, json, refusal, useScratchFolder, write } from "../cli.js";
import { given, near, rewardsOf, rowsOf } from "../records.js";

useScratchFolder();

const MINE = [{ type: "mine" }];
const PLUGIN = "--plugin mine.mjs";

/** `keys` is source text, and overrides those of a plain terminal component. */
function writePlugin(keys) {
  const plain = 'name: "mine", cadence: "terminal", clip: [0, 1], defaultWeight: 0.5, reads: ["x"]';
  write("mine.mjs", `let calls = 0;\nexport default [{ ...{ ${plain} }, ${keys} }];\n`);
}

describe("a plugin", () => {
  it("of the terminal cadence gets the record and params, and its own clip and weight", async () => {
    writePlugin("compute: ({ record, params }) => record.x / params.full");
    const spec = [{ type: "mine", params: { full: 10 } }];
    expect(await rewardsOf([{ x: 4 }, { x: 40 }, {}], spec, PLUGIN)).toEqual([0.2, 0.5, null]);
  });

  it.each(["x", "turns.x"])("of the turn cadence that reads %s gets each turn and its index", async (path) => {
    writePlugin(`cadence: "turn", reads: ["${path}"], compute: ({ turn, index }) => turn.x / (index + 1)`);
    const [row] = await rowsOf([{ turns: [{ x: 3 }, {}, { x: 0.6 }] }], MINE, PLUGIN);
    expect(row.turns.map(({ reward }) => reward)).toEqual(near([0.5, 0, 0.1]));
  });

  it("that reads a check by its position gets the report's order and names", async () => {
    writePlugin('reads: ["checks.1.name"], compute: ({ record }) => Number(record.checks[1].name === "b")');
    const tests = ["passed", "failed", "passed"].map((status, index) => ({ name: "abc"[index], status }));
    expect(await rewardsOf([{ ctrf: { results: { tests } } }], MINE, PLUGIN)).toEqual([0.5]);
  });

  it("of the group cadence gets the records of its group", async () => {
    writePlugin('cadence: "group", compute: ({ record, group }) => record.x / Math.max(...group.map(({ x }) => x))');
    const run = [..."abab"].map((task, index) => ({ task, x: 2 ** index }));
    expect(await rewardsOf(run, MINE, PLUGIN)).toEqual([0.125, 0.125, 0.5, 0.5]);
  });

  it("of the group cadence that gives no value leaves a rollout unscored, unless another component pays", async () => {
    writePlugin('cadence: "group", compute: ({ group }) => (group.length > 1 ? 1 : undefined)');
    const run = [..."aab"].map((task) => ({ task, x: 1, success: false }));
    expect(await rewardsOf(run, MINE, PLUGIN)).toEqual([0.5, 0.5, null]);
    expect(await rewardsOf(run, [...MINE, { type: "success" }], PLUGIN)).toEqual([0.5, 0.5, 0]);
    expect(await rewardsOf(run, { extends: "fdr", components: MINE }, PLUGIN)).toEqual([0.5, 0.5, 0]);
  });

  it("that looks at a reply which it did not declare is not stopped", async () => {
    writePlugin("defaultWeight: 1, compute: ({ record }) => Number(/boxed/.test(record.response))");
    const records = ["it is boxed", "it is not"].map((response) => ({ x: 1, response }));
    expect(await rewardsOf(records, MINE, PLUGIN)).toEqual([1, 0]);
  });

  it("is loaded only by the flag", async () => {
    writePlugin("compute: () => 1");
    write("ci.yaml", "plugin: mine.mjs\n");
    const line = `score ${given([{ x: 1 }], MINE)}`;
    expect(await refusal(line)).toMatch(/"mine".*--plugin/);
    expect(await refusal(`${line} --config ci.yaml`)).toMatch(/ci\.yaml:1.*never loads code/);
  });

  it.each([
    ["throws", 'compute() { throw new Error("no luck"); }', /run\.jsonl:1.*no luck/],
    ["returns text", 'compute: () => "1"', /run\.jsonl:1.*must return a number/],
    ["is asynchronous", "compute: async () => 1", /must return a number/],
    ["has no compute", "", /mine\.mjs.*compute/],
    ["has an unknown cadence", 'cadence: "daily", compute: () => 1', /mine\.mjs.*cadence/],
    ["takes a built-in's name", 'name: "success", compute: () => 1', /mine\.mjs.*exists already/],
    ["does not parse", "compute: (", /mine\.mjs.*does not load/],
    ["throws in `reads`", "reads: ({ paths }) => paths.slice(), compute: () => 1", /"mine" threw.*mine\.mjs/],
    ["throws in `range`", "range: ({ ends }) => ends.slice(), compute: () => 1", /"mine" threw.*mine\.mjs/],
  ])("that %s is refused", async (_name, keys, expected) => {
    writePlugin(keys);
    expect(await refusal(`score ${given([{ x: 1 }], MINE, PLUGIN)}`)).toMatch(expected);
  });
});

describe("conformance", () => {
  async function problemsOf(keys, code) {
    writePlugin(keys);
    write("spec.yaml", { components: [{ type: "success" }, { type: "mine", weight: 0 }] });
    const result = await json(`spec check spec.yaml ${PLUGIN}`, code);
    expect(result.success_dominates).toBe(true);
    return result.conformance[1].problems;
  }

  it.each([
    "compute: ({ record }) => record.x",
    "compute: ({ record }) => record.x?.split(' ').length",
    'cadence: "turn", compute: ({ turn }) => turn.x',
    'cadence: "group", compute: ({ group }) => group.filter(({ x }) => x).length',
    "examples: [{ x: { deep: [2] } }], compute: ({ record }) => record.x?.deep[0]",
  ])("passes { %s }", async (keys) => {
    expect(await problemsOf(keys, 0)).toEqual([]);
  });

  it.each([
    ["draws random numbers", "compute: () => Math.random()", "deterministic"],
    ["keeps state", "compute: () => calls++", "deterministic"],
    ["is never finite", "compute: () => 1 / 0", "finite"],
    ["is not finite on an example", "examples: [{ x: 1 }, { x: 0 }], compute: ({ record }) => 1 / record.x", "finite"],
    ["changes the record", "compute({ record }) { delete record.x; return 1; }", "changes"],
    ["changes its params", "compute({ params }) { params.seen = true; return 1; }", "changes"],
    ["changes a turn", 'cadence: "turn", compute({ turn }) { turn.x = null; return 1; }', "changes"],
    ["changes its group", 'cadence: "group", compute({ group }) { group.pop(); return 1; }', "changes"],
    ["reads an undeclared field", "compute: ({ record }) => record.y ?? 1", '"y"'],
    ["reads an undeclared field of a turn", 'cadence: "turn", compute: ({ turn }) => turn.y ?? 1', '"turns.y"'],
    ["throws on an empty record", "compute: ({ record }) => record.x.length", "empty record"],
    ["leaves its range", "range: () => ({ low: 0, high: 0.5 }), compute: () => 1", "range"],
  ])("catches a component that %s", async (_name, keys, problem) => {
    expect(await problemsOf(keys, 1)).toEqual([expect.stringContaining(problem)]);
  });

  it("holds for every built-in component", async () => {
    const required = {
      field: { path: "a.b" },
      tool_cost: { per_call: 0.1 },
      abstention: { threshold: 0.5 },
      formula: { expr: "a + 1" },
    };
    const names = (await json("spec list")).components.map(({ name }) => name);
    write("all.yaml", { components: names.map((type) => ({ type, params: required[type] })) });
    const { conformance } = JSON.parse((await cli("spec check all.yaml --format json")).stdout);
    expect(conformance).toEqual(names.map((name) => ({ name, conforms: true, problems: [] })));
  });
});
