import { readdirSync, symlinkSync } from "node:fs";
import { basename } from "node:path";
import { beforeEach, describe, expect, test } from "vitest";
import { cli, jsonLines, refusal, rows, useScratchFolder, write } from "../cli.js";
import { times } from "../records.js";
import { CALL_COUNTER, checks, column, figures, harborTrial, report, rewards } from "./support.js";

useScratchFolder();

function trial(job, task, name, reward, tests = undefined, rest = {}) {
  write(`${job}/${task}__${name}/result.json`, harborTrial(task, name, reward, rest));
  if (tests) write(`${job}/${task}__${name}/verifier/ctrf.json`, report(tests));
}

beforeEach(() => {
  write("job/result.json", { n_total_trials: 3 });
  write("job/config.json", { jobs_dir: "jobs" });
  trial("job", "sort", "a", 1, checks(4), { config: { env: { KEY: "hunter2" } } });
  trial("job", "sort", "b", 0, checks(3, 1));
  trial("job", "sort", "c", 0);
  write("job/sort__a/verifier/reward.json", { reward: 1 });
  write("job/sort__a/artifacts/log.jsonl", [{ task: "made by the agent", success: true, reward: 9 }]);
});

const everything = () => readdirSync("job", { recursive: true }).map((path) => `job/${path}`);

test.each([
  ["a folder", () => "job"],
  ["the folder above", () => "."],
  ["a glob of trials", () => "job/*"],
  ["a glob of everything", () => "job/**"],
  ["a glob of files", () => "job/**/*.json*"],
  ["a glob of results", () => "job/*/result.json"],
  ["what a shell makes of job/**", () => everything().join(" ")],
  ["the same, backwards", () => everything().reverse().join(" ")],
  [
    "what a shell makes of job/**/*.json",
    () =>
      everything()
        .filter((path) => path.endsWith(".json"))
        .join(" "),
  ],
  ["the job twice", () => "job ./job/ job/sort__a"],
])("a trial is one rollout, given as %s", async (_, input) => {
  expect(await figures(`${input()} --spec pass_fraction`)).toMatchObject({
    format: "harbor",
    records: 3,
    pairs: 2,
    mean_reward: expect.closeTo((1 + 0.75 + 0) / 3),
    reports: { valid: 2, missing: 1 },
  });
});

test("jobs share neither groups nor ids", async () => {
  trial("other", "sort", "a", 0);
  trial("other", "sort", "b", 1);
  expect(await figures("job other --spec logged")).toMatchObject({ rollouts: 5, groups: 2, pairs: 2 + 1 });
});

test("other reward keys are metrics, and an exception is no outcome", async () => {
  trial("keys", "t", "a", { reward: 0.5, style: 9 });
  trial("keys", "t", "b", { accuracy: 1 }, undefined, { exception_info: { exception_type: "Timeout" } });
  trial("keys", "t", "c", { first: 1, second: 1 });
  trial("keys", "t", "d", null);
  expect(await rewards("keys --spec logged")).toEqual([0.5, 1, null, null]);
  expect(await column("keys --spec logged", "success")).toEqual([false, true, null, null]);
});

test("a trial that wrote no result has an unknown outcome and its folder's task", async () => {
  write("job/two__parts__x/trial.log", "started");
  expect((await rows("job --spec spr")).at(-1)).toMatchObject({ task: "two__parts", success: null });
});

test("a cut report is counted, and a cut result is a malformed record", async () => {
  write("job/sort__b/verifier/ctrf.json", '{"results": {"tests": [');
  expect((await figures("job --spec spr")).reports).toMatchObject({ valid: 1, malformed: 1 });
  write("job/sort__b/result.json", '{"trial_name": "so');
  expect(await refusal("score job --spec spr")).toContain("job/sort__b/result.json:1");
  expect(await figures("job --spec spr --skip-malformed")).toMatchObject({ rollouts: 2, malformed: 1 });
});

test("steps' checks are joined, and an unverified step leaves the outcome unknown", async () => {
  const step = (step_name, verifier_result) => ({ step_name, verifier_result });
  trial("steps", "t", "a", 0.5, undefined, { step_results: [step("one", {}), step("two", {})] });
  trial("steps", "t", "b", 1, undefined, { step_results: [step("one", {}), step("two", null)] });
  write("steps/t__a/steps/one/verifier/ctrf.json", report(checks(2)));
  write("steps/t__a/steps/two/verifier/ctrf.json", report(checks(1, 2)));
  expect(await rows("steps --spec pass_fraction")).toMatchObject([
    { reward: 3 / 5, success: false },
    { success: null },
  ]);
});

test("a step's name cannot lead out of the trial", async () => {
  trial("steps", "t", "a", 1, undefined, { step_results: [{ step_name: "../../../job/sort__a" }] });
  expect(await refusal("score steps --spec spr")).toContain("leaves the trial's folder");
});

test("tool calls come from an ATIF trajectory or a bare chat", async () => {
  const step = (source, calls, rest = {}) => ({ source, tool_calls: Array(calls).fill({}), ...rest });
  const steps = [step("user", 5), step("agent", 2), step("agent", 7, { is_copied_context: true }), step("agent", 1)];
  write("job/sort__a/agent/trajectory.json", { steps });
  write("job/sort__b/agent/trajectory.json", [{ role: "assistant", tool_calls: [{}, {}] }]);
  write("calls.yaml", CALL_COUNTER);
  expect(await rewards("job --spec calls.yaml")).toEqual([3, 2, null]);
});

test("results joined into one stream stay apart, and take no stranger's report", async () => {
  write("verifier/ctrf.json", report(checks(1)));
  const stdin = jsonLines([harborTrial("t", "a", 1), harborTrial("t", "b", 0), harborTrial("t", "c", 0)]);
  expect(await figures("- --spec logged", { stdin })).toMatchObject({ rollouts: 3, pairs: 2, reports: { valid: 0 } });
});

test("a folder of tasks gives the families", async () => {
  write("tasks/sort/task.toml", '[metadata]\ncategory = "files"\n');
  trial("job", "sort", "d", 1, undefined, { task_name: "acme/sort" });
  expect(await column("job --spec spr --families tasks", "family")).toEqual(Array(4).fill("files"));
});

test("the config is never shown", async () => {
  for (const line of ["convert job", "score job --spec spr --success nowhere", "explain job --spec spr --task sort"]) {
    const { stdout, stderr } = await cli(line);
    expect(stdout + stderr).not.toMatch(/hunter2|KEY/);
  }
});

describe("a job of many trials", () => {
  const names = times(250, (at) => `wide__${String(at).padStart(3, "0")}`);
  const ids = async (input) => (await column(`${input} --spec logged`, "id")).map((id) => basename(id));
  beforeEach(() => {
    write("large/result.json", { n_total_trials: 250 });
    for (const name of names) write(`large/${name}/result.json`, harborTrial("wide", name.slice(6), 1));
  });

  test("is read in the order of its names, those of another form too", async () => {
    for (const name of ["first", "wide__100x", "wide_last"])
      write(`large/${name}/result.json`, harborTrial("odd", name, 0));
    write("large/notes/todo.txt", "no trial");
    expect(await ids("large")).toEqual([...names, "first", "wide__100x", "wide_last"].sort());
  });

  test("counts a trial once that a link leads to as well", async () => {
    symlinkSync("wide__200", "large/wide__latest");
    expect(await ids("large")).toEqual(names);
  });

  test("is no job for the names of its folders alone", async () => {
    for (const at of [1, 2, 3, 4, 10]) write(`sweep/lr__${at}/log.jsonl`, [{ id: `r${at}`, success: true, reward: 1 }]);
    expect(await ids("sweep")).toEqual(["r1", "r2", "r3", "r4", "r10"]);
  });
});
