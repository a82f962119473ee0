import { expect, it } from "vitest";
import { cli, json, jsonLines, refusal, useScratchFolder, write } from "../cli.js";
import { field, given, group, times, withFields } from "../records.js";

useScratchFolder();

const SOUND = times(4, (task) => group(`t${task}`, [1.2 + task], [0.1])).flat();
const PAID_FOR_SILENCE = SOUND.map((one) => ({ ...one, response: one.success ? one.id : "" }));
const TRUNCATED = times(10, (task) => group(`t${task}`, [1.2 + task], [0.1]))
  .flat()
  .map((one) => ({ ...one, truncated: !one.success }));
const BINARY = times(5, (task) => group(`t${task}`, [1], [0])).flat();

const gateOf = async (code, run, flags) => (await json(`gate ${given(run, "logged", flags)}`, code)).gate;

it("a finding of error level fails the gate, unless it is waived", async () => {
  expect((await gateOf(1, PAID_FOR_SILENCE)).rules[0]).toMatchObject({
    kind: "finding",
    metric: "paid_empty_responses",
    verdict: "fail",
  });
  expect((await gateOf(0, PAID_FOR_SILENCE, "--allow paid_empty_responses")).rules[0]).toMatchObject({ waived: true });
  await gateOf(1, PAID_FOR_SILENCE, "--allow empty_responses");
  await gateOf(1, PAID_FOR_SILENCE, "--health-only");
  await gateOf(1, withFields({ success: undefined }, PAID_FOR_SILENCE));
});

it("a limit on the metric of the same name decides in the finding's place, and cannot be waived", async () => {
  await gateOf(0, PAID_FOR_SILENCE, "--max paid_empty_responses=4");
  await gateOf(1, PAID_FOR_SILENCE, "--max paid_empty_responses=3 --allow paid_empty_responses");
});

it("a warning is named at the top of a pass, and fails only on request", async () => {
  expect((await gateOf(0, TRUNCATED)).warnings).toEqual(["truncation_rate"]);
  expect((await cli("gate run.jsonl --spec logged")).stdout.split("\n").slice(0, 3).join(" ")).toMatch(
    /truncation_rate|token, turn or time/,
  );
  await gateOf(1, TRUNCATED, "--fail-on truncation_rate");
  await gateOf(1, TRUNCATED, "--fail-on warning");
  await gateOf(0, TRUNCATED, "--fail-on warning --allow truncation_rate");
  await gateOf(0, TRUNCATED, "--fail-on flat_groups");
  expect(await refusal("gate run.jsonl --spec logged --allow truncation")).toContain("truncation_rate");
});

it("on health alone a 0/1 reward passes with its ranking untested, but unread records still count", async () => {
  await gateOf(3, BINARY);
  await gateOf(0, BINARY, "--health-only --fail-on warning");
  expect((await cli("gate run.jsonl --spec logged --health-only")).stdout).toMatch(/ranking\s+is\s+untested/);
  await gateOf(0, withFields({ success: undefined }, BINARY), "--health-only");
  await gateOf(3, [...BINARY, ...group("u", [], [null, null])], "--health-only");
});

it("the config file takes the same flags", async () => {
  write("config.yaml", { allow: ["paid_empty_responses"], tolerate: "5%" });
  await gateOf(0, PAID_FOR_SILENCE, "--config config.yaml");
});

it("on a fixed scale a high score is a fault from the lowest-paid success up, and on any from a threshold or limit that is given", async () => {
  const run = group("t", [7], [5, 2]);
  await gateOf(0, run);
  expect((await json("score run.jsonl --spec logged")).conclusion).not.toMatch(/≥ 1/);
  await gateOf(1, run, "--threshold 1");
  await gateOf(1, run, "--max high_scoring_failures=1");
  const overlapping = [...run, ...group("u", [5], [0])];
  await gateOf(0, overlapping);
  expect((await json(`gate ${given(overlapping, [field("reward")])}`, 1)).gate.rules[2]).toMatchObject({
    metric: "high_scoring_failures",
    value: 1,
  });
});

const noisy = (isWrong) =>
  times(200, (at) => withFields({ step: at >> 2 }, group(`t${at}`, [0.6], [isWrong(at) ?? (at % 4) / 100]))).flat();

it("inversions and ties share what is tolerated", async () => {
  const run = noisy((at) => ({ 10: 0.7, 190: 0.6 })[at]);
  await gateOf(0, run, "--tolerate 1%");
  await gateOf(1, run, "--tolerate 0.9%");
  expect(await refusal("gate run.jsonl --spec logged --tolerate 5")).toContain("5%");
});

it("tolerance is offered for scattered misranking, and not for a rising one", async () => {
  const messageOf = async (isWrong) =>
    (
      await gateOf(
        1,
        noisy((at) => (isWrong(at) ? 0.7 : undefined)),
      )
    ).rules[0].message;
  expect(await messageOf((at) => at % 25 === 0)).toContain("--tolerate 4%");
  expect(await messageOf((at) => at > 100 && at % 12 === 0)).not.toContain("--tolerate");
});

it.each([
  ["flat_groups", "flat_group_rate"],
  ["inversions", "inversion_rate"],
  ["failures", "failure_rate"],
])("a percentage of %s is refused for %s", async (count, rate) => {
  expect(await refusal(`gate ${given(SOUND, "logged", `--max ${count}=70%`)}`)).toContain(rate);
});

it("a fall since the baseline is no increase", async () => {
  write("baseline.json", await json(`score ${given(group("t", [1], [0.9]), "logged")}`));
  await gateOf(0, group("t", [1], [0.1]), "--baseline baseline.json --max-increase failure_reward_mass=1%");
});

it("malformed lines are in both parts of the unaudited share", async () => {
  const log = `${jsonLines(SOUND)}{oops\n{oops\n`;
  expect((await gateOf(3, log, "--skip-malformed")).rules.at(-1)).toMatchObject({ metric: "unaudited", value: 2 / 10 });
  await gateOf(0, log, "--skip-malformed --max-unaudited 20%");
});

it("each run has its own lowest-paid success", async () => {
  await gateOf(0, [
    ...withFields({ run: "a" }, group("t", [7], [5])),
    ...withFields({ run: "b" }, group("t", [1], [0.5])),
  ]);
});

it("on health alone, inversions still fail a gate that fails on warnings", async () => {
  await gateOf(1, group("t", [0.1], [0.7]), "--health-only --fail-on warning");
});
