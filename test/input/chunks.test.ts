import { expect, test } from "vitest";
import { json, refusal, useScratchFolder, write } from "../cli.js";

useScratchFolder();

const checks = [{ name: "x", status: "passed" }];
const WINNER = { id: "w", task: "t", success: true, reward: 1 };
const SPLIT = [
  { id: "l", task: "t", success: false },
  { id: "l", task: "t", reward: 0.9 },
];

/** The same answer from the records and from their reverse. */
async function inBothOrders(records, answer) {
  const answers = [];
  for (const ordered of [records, records.toReversed()]) {
    write("run.jsonl", ordered);
    answers.push(await answer());
  }
  expect(answers[1]).toEqual(answers[0]);
  return answers[0];
}

test("an outcome and a reward on different chunks make one rollout, and no circular success", async () => {
  const margin = async () => (await json("gate run.jsonl --spec logged")).metrics.min_margin;
  expect(await inBothOrders([...SPLIT, WINNER], margin)).toBeCloseTo(1 - 0.9);
});

test("checks on one chunk and the outcome on another are refused, not dropped", async () => {
  write("run.jsonl", [SPLIT[0], { ...SPLIT[1], checks }, { ...WINNER, checks }]);
  expect(await refusal("gate run.jsonl --spec spr")).toMatch(/run\.jsonl:1: .*run\.jsonl:2/);
});

test("chunks with one logged reward give the spec its worst case", async () => {
  const chunks = (id, success) => [0.2, 0.6].map((x) => ({ id, task: "t", success, reward: 1, x }));
  const margin = async () =>
    (await json(`score run.jsonl --spec '{components: [{type: field, params: {path: x}}]}'`)).metrics.min_margin;
  expect(await inBothOrders([...chunks("w", true), ...chunks("l", false)], margin)).toBeCloseTo(0.2 - 0.6);
});

test("copies with different responses vote the same in any order", async () => {
  const copies = ["x", "y"].map((response) => ({ ...SPLIT[0], reward: 0.1, response }));
  const others = ["y", "z"].map((response) => ({ ...WINNER, id: response, response }));
  const mean = async () =>
    (await json("score run.jsonl --spec '{components: [{type: majority_vote}]}'")).metrics.mean_reward;
  expect(await inBothOrders([...copies, ...others], mean)).toBeCloseTo(1 / 3);
});

test("an Inspect grade named as a word is still the number being audited", async () => {
  const samples = ["C", "I", "P"].map((value, epoch) => ({ id: 1, epoch, scores: { match: { value } } }));
  write("log.json", { eval: {}, samples });
  const { gate } = await json("gate log.json --spec logged --success scores.match.value==C", 3);
  expect(gate.rules.at(-1).metric).toBe("circular_success");
});
