import { expect, test } from "vitest";
import { json, useScratchFolder } from "../cli.js";
import { given, group, times } from "../records.js";

useScratchFolder();

const SOUND = times(4, (task) => group(`t${task}`, [1.2 + task], [0.1])).flat();

const rulesOf = async (code, run, flags, spec = "logged") =>
  (await json(`gate ${given(run, spec, flags)}`, code)).gate.rules;
const verdictsOn = (name, rules) => rules.filter(({ metric }) => metric === name).map(({ verdict }) => verdict);

test("--tolerate allows a share of the pairs to be misranked, and a share of the failures to score high", async () => {
  // 5 × 4 pairs and 4 + 1 failures. The lone failure is in no pair, and is paid like a success.
  const run = [...group("a", [1, 1.1, 1.2, 1.3, 1.4], [0, 0.1, 0.2, 0.3]), ...group("b", [], [1.5])];
  const limits = (await rulesOf(1, run, "--threshold 1 --tolerate 10%")).map(({ metric, limit }) => [metric, limit]);
  expect(Object.fromEntries(limits)).toMatchObject({ inversions: 2, high_scoring_failures: 0 });
  await rulesOf(0, run, "--threshold 1 --tolerate 20%");
});

test("--allow waives a default limit, but not a limit that the user gave on the same metric", async () => {
  const run = [...SOUND, ...group("u", [0.5], [0.6])];
  expect(verdictsOn("inversions", await rulesOf(0, run, "--allow inversions"))).toEqual(["pass"]);
  expect(verdictsOn("inversions", await rulesOf(1, run, "--allow inversions --max inversions=0"))).toEqual(["fail"]);
});

test("a lower limit on a metric does not decide in the place of its finding", async () => {
  const paidForSilence = SOUND.map((one) => ({ ...one, response: one.success ? one.id : "" }));
  const rules = await rulesOf(1, paidForSilence, "--min paid_empty_responses=0");
  expect(verdictsOn("paid_empty_responses", rules)).toEqual(["fail", "pass"]);
});

test("a spec that keeps a metric at 0 guarantees its upper limit, and not its lower one", async () => {
  const rules = await rulesOf(1, SOUND, "--min inversions=1", "binary");
  expect(rules.filter(({ metric }) => metric === "inversions")).toMatchObject([
    { kind: "max", verdict: "pass", by_construction: true },
    { kind: "min", verdict: "fail", by_construction: false },
  ]);
});
