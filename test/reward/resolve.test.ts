import { describe, expect, it } from "vitest";
import { cli, json, refusal, rows, useScratchFolder, write } from "../cli.js";
import { checks, given, near, rewardsOf } from "../records.js";

useScratchFolder();

const RUN = [{ success: true, checks: checks(18), tool_calls: 40 }];
const BUILT_IN = "binary eval8 experiment fdr logged paper pass_fraction pprs rubric spr verification_progress".split(
  " ",
);

const hashOf = async (line) => JSON.parse((await cli(`spec check ${line} --format json`)).stdout).spec.hash;

describe("naming a spec", () => {
  it.each(["score", "gate", "tune"])("has no default in %s", async (command) => {
    write("run.jsonl", RUN);
    expect(await refusal(`${command} run.jsonl`)).toContain("--spec is required");
  });

  it("suggests the nearest built-in name", async () => {
    expect(await refusal(`score ${given(RUN, "pass_fracton")}`)).toContain("pass_fraction");
  });

  it.each(['{"components": [{"type": "success", "weight": 4}]}', "components: [{type: success, weight: 4}]"])(
    "takes the inline document %s",
    async (text) => {
      expect(await rewardsOf(RUN, `'${text}'`)).toEqual([4]);
    },
  );

  it("lists the built-in specs", async () => {
    expect((await json("spec list")).specs.map(({ name }) => name).sort()).toEqual(BUILT_IN);
  });

  it.each(BUILT_IN)("shows %s as a file that resolves to the same spec", async (name) => {
    write("copy.yaml", (await cli(`spec show ${name}`)).stdout);
    expect(await hashOf("copy.yaml")).toBe(await hashOf(name));
  });

  it("shows a spec with its parents, files and flags worked in", async () => {
    write("d.yaml", { sql: 3 });
    write("c.yaml", { nodes: { b: { weight: 0.5, requires: ["a"] }, a: { weight: 0.5, checks: ["x*"] } } });
    write("mine.yaml", { extends: "spr", divisors: "d.yaml", contract: "c.yaml", components: [{ type: "potential" }] });
    const line = "mine.yaml --weight success=3 --hygiene 'lint*'";
    write("elsewhere/copy.yaml", (await cli(`spec show ${line}`)).stdout);
    expect(await hashOf("elsewhere/copy.yaml")).toBe(await hashOf(line));
  });

  it("hashes whatever decides a reward, and not the name", async () => {
    write("d.yaml", { sql: 3 });
    write("c.yaml", { nodes: { a: { weight: 1 } } });
    const changes = [
      "",
      "--weight success=2",
      "--divisors d.yaml",
      "--hygiene x",
      "--hygiene-tag x",
      "--contract c.yaml",
    ];
    const hashes = await Promise.all(changes.map((flags) => hashOf(`spr ${flags}`)));
    expect(new Set(hashes).size).toBe(changes.length);
    expect(await hashOf("'{name: other, extends: spr}'")).toBe(hashes[0]);
  });
});

describe("extends", () => {
  it("merges a component of the same name and adds the others, through several files", async () => {
    const cost = { type: "tool_cost", name: "cost", params: { per_call: 0.01, cap: 0.3 } };
    write("base/parent.yaml", { extends: "spr", components: [cost, { name: "success", weight: 2 }] });
    const child = { extends: "base/parent.yaml", components: [{ name: "cost", params: { cap: 0.1 } }] };
    const [row] = await rows(given(RUN, child));
    expect(row.components).toEqual(near({ success: 2, check_progress: 0.18, cost: -0.1 }));
  });

  it("refuses a cycle", async () => {
    write("other.yaml", { extends: "spec.yaml" });
    expect(await refusal(`score ${given(RUN, { extends: "other.yaml" })}`)).toContain("cycle");
  });
});

describe("a mistake in a spec is refused with its file and line", () => {
  it.each([
    ["an unknown key", "{type: honesty, wieght: 2}", /"?wieght.*weight/],
    ["an unknown type", "{type: tool_costs}", /tool_costs.*tool_cost/],
    ["an unknown gate", "{type: honesty, gate: sucess}", /sucess.*success/],
    ["an unknown param", "{type: random, params: {sead: 1}}", /sead.*seed/],
    ["a name with no type", "{name: sucess, weight: 2}", /sucess.*success/],
    ["a duplicate name", "{type: honesty, name: success}", /two components/],
    ["a gate on itself", "{type: random, gate: random}", /cycle/],
    ["a gate cycle", "{type: random, name: a, gate: b}\n  - {type: random, name: b, gate: a}", /cycle: a → b → a/],
    ["a gate on weight 0", "{type: random, gate: honesty}\n  - {type: honesty}", /weight is 0/],
    ["a gate on a group component", "{type: random, gate: majority_vote}\n  - {type: majority_vote}", /group/],
    ["a clip that runs backwards", "{type: random, clip: [1, 0]}", /\[low, high\]/],
    ["a missing param", "{type: tool_cost}", /per_call/],
    ["a threshold of 1", "{type: abstention, params: {threshold: 1}}", /threshold/],
    ["an unknown method", "{type: similarity, params: {method: diflib}}", /difflib/],
    ["a pattern with no group", "{type: similarity, params: {pattern: abc}}", /no group/],
    ["a pattern that does not compile", "{type: similarity, params: {pattern: '(a'}}", /pattern/],
  ])("%s", async (_name, component, cause) => {
    write("bad.yaml", `components:\n  - type: success\n  - ${component}\n`);
    const message = await refusal("spec check bad.yaml");
    expect(message).toContain("bad.yaml:3");
    expect(message).toMatch(cause);
  });

  it.each([
    ["another aggregation", "extends: spr\naggregation: product\n", /bad\.yaml:2.*weighted_sum/],
    ["a key that would load code", "extends: spr\nplugin: mine.mjs\n", /bad\.yaml:2.*plugin/],
    ["no component", "name: hollow\n", /bad\.yaml.*no components/],
  ])("%s", async (_name, text, expected) => {
    write("bad.yaml", text);
    expect(await refusal("spec check bad.yaml")).toMatch(expected);
  });

  it("refuses --weight for a name that the spec lacks", async () => {
    expect(await refusal("spec check spr --weight check_progres=2")).toContain("check_progress");
  });
});
