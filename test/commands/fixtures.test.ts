import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { cli, json, ROOT, useScratchFolder } from "../cli.js";
import { codesOf, near } from "../records.js";

useScratchFolder();

const FIXTURES = join(ROOT, "fixtures");
const enter = (folder) => process.chdir(join(FIXTURES, folder));

/** The folder and command of each row of the README's table. A row without a folder continues the one above. */
function documented() {
  const rows = readFileSync(join(FIXTURES, "README.md"), "utf8").matchAll(/^\| (?:`(.+?)`)? +\|.*\| `(.+)` +\|$/gm);
  let folder = "";
  return [...rows].map(([, own, command]) => {
    folder = own ?? folder;
    return [folder, command];
  });
}

it.each(documented())("in %s, `%s` runs", async (folder, command) => {
  enter(folder);
  expect(await cli(command)).toMatchObject({ code: folder.startsWith("mistakes") ? 1 : 0, stderr: "" });
});

describe("example", () => {
  it("is what its generator writes", () => {
    execFileSync(process.execPath, [join(FIXTURES, "example/generate.js"), "."]);
    expect(readdirSync(".")).toEqual(["divisors.yaml", "run.jsonl"]);
    for (const name of readdirSync("."))
      expect(readFileSync(name, "utf8")).toBe(readFileSync(join(FIXTURES, "example", name), "utf8"));
  });

  it("has the lookup that calibrate gives", async () => {
    const { divisors } = await json(["calibrate", join(FIXTURES, "example/run.jsonl"), "--out", "d.yaml"]);
    enter("example");
    expect((await json("spec show spr --divisors divisors.yaml")).divisors.divisors).toEqual(divisors);
  });

  it("shows the three problems under FDR, and SPR puts every failure below every success", async () => {
    enter("example");
    const [fdr, spr] = (await json("compare run.jsonl --spec fdr --spec spr --divisors divisors.yaml")).reports;
    for (const name of ["failure_reward_mass", "high_scoring_failures", "all_checks_passed_gate_failed"])
      expect(fdr.metrics[name]).toBeGreaterThan(0);
    expect(spr.metrics).toMatchObject({ high_scoring_failures: 0, inversions: 0, ties: 0 });
    const { input, tasks, steps } = await json("score run.jsonl --spec binary --by task");
    expect([input.rollouts, tasks.length, steps.length]).toEqual([325, 25, 3]);
  });

  it("has an untagged check that every failure passes", async () => {
    enter("example");
    expect((await json("checks run.jsonl")).checks[0]).toMatchObject({
      name: "test_task.py::test_inputs_unchanged",
      is_candidate: true,
    });
  });
});

it("warehouse has an all-fail group with a signal, a regression, and withheld credit", async () => {
  enter("warehouse");
  const { metrics, findings, nodes } = await json("score run.jsonl --spec pprs --contract contract.yaml");
  expect(metrics).toMatchObject({ all_fail_groups_with_signal: 1, potential_regressions: 1 });
  expect(findings).toMatchObject([{ code: "potential_regressions", examples: [{ id: "retail/regressed" }] }]);
  expect(nodes.find(({ name }) => name === "relations").withheld).toBeCloseTo(0.15 / 6, 9);
});

it.each(["paper", "experiment", "eval8", "verification_progress"])("operations is scored by %s", async (spec) => {
  enter("operations");
  const report = await json(`score run.jsonl --spec ${spec}`);
  expect([report.input.unscored, codesOf(report)]).toEqual([0, ["no_outcome"]]);
});

describe("components", () => {
  const NAMES = ["tool_cost", "similarity", "abstention", "honesty", "majority_vote", "self_certainty", "random"];

  it.each(NAMES)("has a spec for %s, which reads every rollout", async (name) => {
    enter("components");
    const { components } = await json(`score run.jsonl --spec ${name}.yaml`);
    expect(components.at(-1)).toMatchObject({ name, missing: 0 });
  });

  it("reweights a logged term from TOML, and recovers the weights of a log", async () => {
    enter("components");
    const { metrics } = await json("score rubric.jsonl --spec rubric --weights weights.toml");
    expect(metrics.min_margin).toBeCloseTo(1.25 - 0.9 * 0.25, 9);
    expect((await json("spec fit fit.jsonl")).weights).toEqual(near({ correct: 1, format: 0.2 }));
  });
});

it("plugin pays only successes for brevity, and conforms", async () => {
  enter("plugin");
  const { metrics } = await json("score run.jsonl --spec spec.yaml --plugin brevity.mjs");
  expect(metrics.mean_reward).toBeCloseTo((2 + 0.1 * (1 - 1 / 20) + 0.1 * (1 - 18 / 20)) / 3, 9);
  expect((await json("spec check spec.yaml --plugin brevity.mjs")).passed).toBe(true);
});

describe("mistakes", () => {
  it.each([
    ["format-weight", ["ties", "high_scoring_failures"]],
    ["uncapped-penalty", ["inversions"]],
    ["wrong-majority", ["inversions", "high_scoring_failures"]],
  ])("%s is caught by the gate and by spec check", async (name, broken) => {
    enter(`mistakes/${name}`);
    const { gate } = await json("gate run.jsonl --spec spec.yaml", 1);
    expect(gate.rules.filter(({ verdict }) => verdict !== "pass").map(({ metric }) => metric)).toEqual(broken);
    expect((await json("spec check spec.yaml", 1)).success_dominates).toBe(false);
  });

  it.each(["format-weight", "uncapped-penalty"])("%s has a repair that passes both", async (name) => {
    enter(`mistakes/${name}`);
    expect((await json("gate run.jsonl --spec repaired.yaml")).gate.verdict).toBe("pass");
    expect((await json("spec check repaired.yaml")).success_dominates).toBe(true);
  });
});
