import { expect, it } from "vitest";
import { json, refusal, useScratchFolder, write } from "../cli.js";
import { checks, group } from "../records.js";

useScratchFolder();

const limitsOf = ({ gate }) => Object.fromEntries(gate.rules.map(({ metric, limit }) => [metric, limit]));

it("takes the long flags as keys, and lets flags win key by key", async () => {
  write("run.jsonl", group("t", [0.1], [0.7]));
  write("ci.yaml", "spec: logged\nthreshold: 0.5\nno-default-limits: true\nmax: {inversions: 0, failure_rate: 60%}\n");
  expect(limitsOf(await json("gate run.jsonl --config ci.yaml", 1))).toEqual({ inversions: 0, failure_rate: 0.6 });
  const report = await json("gate run.jsonl --config ci.yaml --max inversions=1 --threshold 2");
  expect(limitsOf(report)).toEqual({ inversions: 1, failure_rate: 0.6 });
  expect(report.settings.threshold).toBe(2);
});

it.each(["mine.yaml", { extends: "mine.yaml" }])("finds paths beside the file, with the spec %j", async (spec) => {
  write("ci/run.jsonl", [{ problem: "t", success: false, checks: checks(3, 1) }]);
  write("ci/mine.yaml", { extends: "fdr" });
  write("ci/d.yaml", { f: 12 });
  write("ci/families.csv", "task,family\nt,f\n");
  const paths = { inputs: "run.jsonl", divisors: "d.yaml", families: "families.csv" };
  write("ci/audit.yaml", { ...paths, spec, field: { task: "problem" } });
  expect((await json("score --config ci/audit.yaml")).metrics.mean_reward).toBe(0.25);
});

it("serves every command, each taking the keys that it has flags for", async () => {
  write(
    "run.jsonl",
    [true, false].map((success) => ({ task: "t", family: "f", success, checks: checks(2, 1) })),
  );
  write("ci.yaml", { inputs: ["run.jsonl"], spec: "spr", weight: { success: 3 }, max: { ties: 0 }, format: "junit" });
  expect((await json("tune --config ci.yaml")).components[0].weight).toBe(3);
  expect((await json("spec check --config ci.yaml")).ceiling).toBe(4);
  expect((await json("explain --config ci.yaml --task t")).groups[0].margin).toBeCloseTo(3, 9);
  expect((await json("checks --config ci.yaml")).checks).toHaveLength(3);
  expect((await json("calibrate --config ci.yaml --out d.yaml")).divisors).toEqual({ f: 3 });
});

it.each([
  ["treshold: 2", /threshold/],
  ["max: {inversion: 0}", /inversions/],
  ["advantage: gpro", /grpo/],
  ["threshold: high", /number/],
])("refuses `%s` with its line", async (text, hint) => {
  write("ci.yaml", `spec: logged\n${text}\n`);
  const message = await refusal("gate run.jsonl --config ci.yaml");
  expect(message).toContain("ci.yaml:2");
  expect(message).toMatch(hint);
});
