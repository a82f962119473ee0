import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { json, ROOT, refusal, useScratchFolder, write } from "../cli.js";
import { figures, rewards } from "../formats/support.js";

// These files stand for what users keep from earlier releases. Never regenerate them: add new ones beside them.
const NAMES = ["spec.yaml", "divisors.yaml", "converted.jsonl", "baseline.json"];
const stored = (name, version = "v1") => readFileSync(join(ROOT, "test/input/stored", version, name), "utf8");

useScratchFolder();
beforeEach(() => {
  for (const name of NAMES) write(name, stored(name));
});

test("a converted log keeps its rollouts, groups and malformed lines", async () => {
  expect(await figures("converted.jsonl --spec logged")).toMatchObject({
    rollouts: 3,
    malformed: 1,
    pairs: 2,
    inversions: 1,
  });
});

test("a lookup keeps its divisor: the 0.9 quantile of 3, 4 and 5 checks", async () => {
  expect(await rewards("converted.jsonl --spec fdr --divisors divisors.yaml")).toEqual(
    [5, 3, 1].map((passed) => expect.closeTo(passed / 4.8)),
  );
});

test("a spec keeps its arithmetic", async () => {
  const expected = [1 + 4 / (4 + 4.8) - 0.5 * 0.02, 2 / (2 + 4.8), 0];
  expect(await rewards("converted.jsonl --spec spec.yaml")).toEqual(expected.map((value) => expect.closeTo(value, 9)));
});

const AGAINST_BASELINE =
  "--spec logged --baseline baseline.json --no-default-limits --max-unaudited 1 --max-increase inversions=0";

test("a baseline keeps its metrics", async () => {
  write("worse.jsonl", [
    { task: "t", success: true, reward: 0 },
    ...Array(2).fill({ task: "t", success: false, reward: 0.5 }),
  ]);
  expect((await json(`gate converted.jsonl ${AGAINST_BASELINE}`)).gate.verdict).toBe("pass");
  expect((await json(`gate worse.jsonl ${AGAINST_BASELINE}`, 1)).gate.verdict).toBe("fail");
});

test.each([
  ["converted.jsonl", "score converted.jsonl --spec logged"],
  ["divisors.yaml", "score converted.jsonl --spec fdr --divisors divisors.yaml"],
  ["baseline.json", `gate converted.jsonl ${AGAINST_BASELINE}`],
])("%s of a later version is refused", async (name, line) => {
  write(
    name,
    stored(name).replace(/(version"?: ?)1/, (_, key) => `${key}9`),
  );
  expect(await refusal(line)).toMatch(/newer|newest/);
});

test("a conversion of version 2 keeps its labels and the measures of its text, and its report is a baseline", async () => {
  for (const name of ["converted.jsonl", "baseline.json"]) write(name, stored(name, "v2"));
  // Two equal replies that pass, an empty one that labels reject, and a right one that they accept.
  expect(await figures("converted.jsonl --spec logged")).toMatchObject({
    pairs: 3,
    inversions: 1,
    wrong_pass_share: 1 / 3,
    duplicate_responses: 1,
    paid_empty_responses: 1,
  });
  const { rules } = (await json(`gate converted.jsonl ${AGAINST_BASELINE}`)).gate;
  expect(rules).toContainEqual(expect.objectContaining({ metric: "inversions", verdict: "pass" }));
});
