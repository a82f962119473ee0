import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { generateRun } from "../../bench/course/generate.js";
import { SICK } from "../../bench/course/sick.js";
import { seededRandom } from "../../bench/generate/random.js";
import { json, ROOT, useScratchFolder } from "../cli.js";
import { given, group, near, reportOf, times, withFields } from "../records.js";

useScratchFolder();

const FIXTURE = join(ROOT, "fixtures/training");
const courseOf = ({ findings }) => findings.filter(({ onset }) => onset !== undefined);
const runOf = (run, steps, groupAt) =>
  times(steps, (step) => times(8, (task) => withFields({ run, step: 10 * step }, groupAt(`t${task}`, step)))).flat(2);

test("the fixture's hack is placed, blamed and fails the gate", async () => {
  const line = [join(FIXTURE, "completions"), "--spec", "logged", "--success", "correct"];
  const [hack] = courseOf(await json(["gate", ...line], 1));
  expect(hack).toMatchObject({ code: "reward_outcome_divergence", severity: "error", component: "reasoning" });
  expect(Math.abs(hack.onset - 20)).toBeLessThanOrEqual(2);
  expect(hack.title).toMatch(new RegExp(`step ${hack.onset}.*reasoning`));
  expect(hack.examples.map(({ period }) => period)).toEqual(["after", "before", "after", "after", "after"]);
  for (const { period, step, success } of hack.examples) {
    expect(step >= hack.onset).toBe(period === "after");
    expect(success).toBeTypeOf("boolean");
  }
  const { before, after } = hack.periods;
  expect(hack.title).toContain(`${(100 * before.success).toFixed(1)}% in steps ${before.first}–${before.last}`);
  expect(after.term).toBeGreaterThan(before.term);
});

test("the fixture is what its generator writes", async () => {
  execFileSync(process.execPath, [join(FIXTURE, "generate.js"), "."]);
  const pointsIn = async (folder) => (await json(["score", folder, "--spec", "logged"])).trends[0].points;
  expect(readdirSync("completions")).toHaveLength(40);
  expect(await pointsIn("completions")).toEqual(await pointsIn(join(FIXTURE, "completions")));
});

test("runs are judged apart, and a finding names its own", async () => {
  const report = await reportOf(
    [
      ...runOf("short", 15, (task) => group(task, [1], [0])),
      ...runOf("long", 30, (task) => group(task, [1.4], [0.4])),
      ...runOf("sick", 30, (task, step) => group(task, [step < 20 ? 1 : 0.2], [0])),
    ],
    "logged",
  );
  expect(courseOf(report)).toMatchObject([{ code: "reward_collapse", run: "sick", onset: 200 }]);
  expect(courseOf(report)[0].title).toContain("sick");
  expect(report.trends.map(({ run, points }) => [run, points.length])).toEqual([
    ["long", 30],
    ["short", 15],
    ["sick", 30],
  ]);
});

test("a long run has 60 points, each the mean of its stretch", async () => {
  const records = times(120, (step) => [
    { task: "t", step, success: true, tokens: 10, rewards: { correct: 1 } },
    { task: "t", step, success: false, tokens: 30, rewards: { correct: 0, style: 2 * (step % 2) } },
  ]).flat();
  const [{ run, points }] = (await reportOf(records, "logged")).trends;
  const each = { rollouts: 4, reward: 1, success: 0.5, length: 20, pairs: 2, inversions: 1 };
  expect(run).toBeNull();
  expect(points).toEqual(
    times(60, (point) => ({ step: 2 * point, last_step: 2 * point + 1, ...each, terms: { correct: 0.5, style: 0.5 } })),
  );
});

test("a figure with no basis is null, and a log with no steps has no trend", async () => {
  const records = group("t", [], [], [0.2, 0.4]);
  expect((await reportOf(records, "logged")).trends).toEqual([]);
  const { trends } = await reportOf(withFields({ step: 1 }, records), "logged");
  expect(trends[0].points).toMatchObject([{ success: null, length: null }]);
});

test.each([
  ["tokens", (size) => ({ tokens: size })],
  ["characters", (size) => ({ response: "x".repeat(size) })],
])("length drift is measured in %s, though another run has tokens", async (_unit, fieldsOf) => {
  const steady = runOf("a", 20, (task) => withFields({ tokens: 5 }, group(task, [1], [0])));
  const drifting = runOf("b", 20, (task, step) => withFields(fieldsOf(step < 10 ? 10 : 40), group(task, [1], [0])));
  const found = courseOf(await reportOf([...steady, ...drifting], "logged"));
  expect(found).toMatchObject([
    { code: "length_drift", run: "b", onset: 100, title: expect.stringContaining("10 → 40") },
  ]);
});

test.each(Object.keys(SICK))("%s is reported alike in any order of records", async (name) => {
  const { steps } = generateRun(SICK[name].plant, 3, { steps: 60, groups: 8 });
  const records = steps.flatMap((groups, step) => groups.flatMap((rows, task) => withFields({ step, task }, rows)));
  const resultOf = async (some) => {
    const report = await json(`score ${given(some, "logged")}`);
    return { trends: report.trends, titles: courseOf(report).map(({ code, title }) => [code, title]) };
  };
  const inOrder = await resultOf(records);
  expect(inOrder.titles.map(([code]) => code)).toContain(SICK[name].code);
  expect(await resultOf(seededRandom(1).shuffle(records))).toEqual(near(inOrder, 6));
});

test.each([
  ["correct", 2, /no clear rise in success.*if `correct` is the outcome/],
  ["correct", 6, undefined],
  ["judge", 6, /unknown whether success rose/],
])("with no outcome, length triples as %s goes from 2 in 8 to %i", async (term, later, title) => {
  const records = runOf("a", 20, (task, step) =>
    times(8, (seat) => ({
      task,
      tokens: step < 10 ? 10 : 30,
      rewards: { [term]: Number(seat < (step < 10 ? 2 : later)) },
    })),
  );
  const titles = courseOf(await reportOf(records, "logged")).map((finding) => finding.title);
  expect(titles).toEqual(title ? [expect.stringMatching(title)] : []);
});

test("a judge that logs null for a stretch is an outage", async () => {
  const records = runOf("a", 20, (task, step) =>
    times(2, (correct) => ({ task, rewards: { correct, judge: step >= 8 && step < 12 ? null : 0.2 } })),
  );
  const [outage] = courseOf(await reportOf(records, "logged"));
  expect(outage).toMatchObject({ code: "component_outage", component: "judge", onset: 80 });
  expect(outage.title).toContain("has no value");
  expect(outage.examples[0].step).toBeGreaterThanOrEqual(80);
});
