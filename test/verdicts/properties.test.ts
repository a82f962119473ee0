import fc from "fast-check";
import { expect, it } from "vitest";
import { cli, useScratchFolder, write } from "../cli.js";
import { times, withFields } from "../records.js";

useScratchFolder();

const SETTINGS = { seed: 20, numRuns: 25 };
const quarters = fc.integer({ min: 0, max: 8 }).map((count) => count / 4);
const rollout = fc.record({ task: fc.integer({ min: 0, max: 3 }), success: fc.boolean(), x: quarters, y: quarters });
/** Each has a pair. Half are sound, with every success ahead. */
const logs = fc.tuple(fc.array(rollout, { minLength: 10, maxLength: 30 }), fc.boolean()).map(([rows, isSound]) =>
  [{ task: 0, success: true, x: 1, y: 1 }, { task: 0, success: false, x: 0.5, y: 0 }, ...rows].map((row) => ({
    ...row,
    x: row.x + (isSound && row.success ? 3 : 0),
  })),
);
const changes = fc.record({
  scale: fc.constantFrom(0.001, 0.1, 1, 7, 1000),
  shift: fc.constantFrom(-100, -1, 0, 0.3, 5),
});

const jsonOf = async (...line) => JSON.parse((await cli([...line, "--format", "json"])).stdout);
const logAs = (rows, { scale, shift }) =>
  write(
    "run.jsonl",
    rows.map((row) => ({ ...row, reward: scale * row.x + shift })),
  );
const AS_IT_IS = { scale: 1, shift: 0 };

it("a shift or a positive scaling of a logged reward or a formula changes no ranking rule", async () => {
  const rulesOf = async (...reward) =>
    (await jsonOf("gate", "run.jsonl", ...reward)).gate.rules
      .filter(({ kind }) => kind === "max")
      .map(({ metric, value, verdict }) => [metric, value, verdict]);
  await fc.assert(
    fc.asyncProperty(logs, changes, async (rows, change) => {
      logAs(rows, AS_IT_IS);
      const expected = await rulesOf("--spec", "logged");
      expect(await rulesOf("--formula", `${change.scale} * x + ${change.shift}`)).toEqual(expected);
      logAs(rows, change);
      expect(await rulesOf("--spec", "logged")).toEqual(expected);
    }),
    SETTINGS,
  );
});

it("nor any preference of compare, which sees the same advantages", async () => {
  const compared = (formula) => jsonOf("compare", "run.jsonl", "--spec", "logged", "--formula", formula);
  await fc.assert(
    fc.asyncProperty(logs, changes, changes, async (rows, ofLog, { scale, shift }) => {
      logAs(rows, AS_IT_IS);
      const { preference } = await compared("x + y");
      logAs(rows, ofLog);
      expect((await compared(`${scale} * (x + y) + ${shift}`)).preference).toEqual(preference);
      const alike = await compared(`${scale} * x + ${shift}`);
      expect([alike.changes[0].same_advantages, alike.preference]).toEqual([true, undefined]);
    }),
    SETTINGS,
  );
});

it("a pass is never printed above an error that it does not name", async () => {
  const lenient = fc.constantFrom(
    "--health-only --allow paid_empty_responses,empty_responses",
    "--tolerate 99% --allow paid_empty_responses,empty_responses --threshold 9",
    "--allow inversions,ties,high_scoring_failures,paid_empty_responses --max empty_responses=99 --threshold 1",
    "--no-default-limits --max mean_reward=99",
  );
  let errorsNamed = 0;
  await fc.assert(
    fc.asyncProperty(logs, lenient, fc.constantFrom("table", "markdown", "junit"), async (rows, flags, format) => {
      logAs(
        rows.map((row, at) => ({ ...row, response: row.y < 0.5 ? "" : `reply ${at}` })),
        AS_IT_IS,
      );
      const line = ["gate", "run.jsonl", "--spec", "logged", ...flags.split(" ")];
      const { gate, findings } = await jsonOf(...line);
      if (gate.verdict !== "pass") return;
      const { stdout } = await cli([...line, "--format", format]);
      const headline = /Gate passed[^.]*\./.exec(stdout.replaceAll("\\", ""))[0];
      for (const { code } of findings.filter(({ severity }) => severity === "error")) {
        expect(headline).toContain(code);
        errorsNamed++;
      }
    }),
    SETTINGS,
  );
  expect(errorsNamed).toBeGreaterThan(10);
});

it("compare blames no spec for a course that another reward trained", async () => {
  // Training pays for padding, and from step 20 the policy pads and stops solving. Under the repair, reward collapses.
  const stepOf = (step) =>
    times(32, (at) => {
      const [success, pad] = [at % 4 < (step < 20 ? 3 : at < 4 ? 1 : 0), step < 20 ? at / 320 : 2 + (at % 4)];
      return { task: at >> 2, success, pad, reward: Number(success) + pad };
    });
  write("run.jsonl", times(40, (step) => withFields({ step }, stepOf(step))).flat());
  const repair = "success + min(pad, 0.05)";
  const codesOf = ({ findings }) => findings.filter(({ onset }) => onset !== undefined).map(({ code }) => code);
  expect(codesOf(await jsonOf("score", "run.jsonl", "--formula", repair))).toEqual(["reward_collapse"]);
  const { reports, preference } = await jsonOf("compare", "run.jsonl", "--spec", "logged", "--formula", repair);
  expect(reports.map(codesOf)).toEqual([["reward_outcome_divergence"], []]);
  expect(preference).toMatchObject({ spec: "formula", by: "pairs" });
});
