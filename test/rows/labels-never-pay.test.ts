import fc from "fast-check";
import { expect, test } from "vitest";
import { json, refusal, rows, useScratchFolder, write } from "../cli.js";
import { converted } from "../input/support.js";
import { times } from "../records.js";

useScratchFolder();

const rewardsOf = async (line) => (await rows(line)).map((row) => row.reward);

/** Ways to log a reward, and the flags that make `logged` pay it. */
const LOGGINGS = [
  [(value) => ({ reward: value }), ""],
  [(value) => ({ score: value }), ""],
  [(value) => ({ score: value }), "--field reward=score"],
  [(value) => ({ info: { judge: value } }), "--field reward=info.judge"],
  [(value) => ({ rewards: { judge: value } }), ""],
  [(value) => ({ judge: value }), "--field rewards.judge=judge"],
  [(value) => ({ metrics: { judge: value } }), "--weight judge=1"],
  [(value) => ({ judge: value }), "--field metrics.judge=judge --weight judge=1"],
];
const COLUMNS = [
  ...["reward", "score", "judge", "Reward"].map((name) => ({ [name]: 77 })),
  ...["rewards", "metrics", "info"].map((name) => ({ [name]: { judge: 77, other: 77 } })),
  { metrics: '{"judge": 77}' },
];

test.each(LOGGINGS)("no column of the labels changes what logged pays for %s %s", async (logging, flags) => {
  const payments = fc.array(fc.option(fc.integer({ min: -5, max: 5 })), { minLength: 1, maxLength: 5 });
  const property = fc.asyncProperty(payments, fc.subarray(COLUMNS, { minLength: 1 }), async (others, columns) => {
    const paid = [1, ...others];
    write(
      "run.jsonl",
      paid.map((value, id) => ({ id, task: "t", ...(value === null ? {} : logging(value)) })),
    );
    write(
      "labels.jsonl",
      paid.map((_, id) => Object.assign({ id, success: id % 2 === 0 }, ...columns)),
    );
    expect(await rewardsOf(`run.jsonl --spec logged --labels labels.jsonl ${flags}`)).toEqual(paid);
  });
  await fc.assert(property, { seed: 20, numRuns: 8 });
});

test("a column is paid where it is named as one of the labels", async () => {
  write("run.jsonl", [{ id: "a", reward: 1 }]);
  write("labels.csv", "id,success,grade\na,true,7\n");
  const line = "run.jsonl --spec logged --labels labels.csv --field";
  expect(await rewardsOf(`${line} reward=labels.grade`)).toEqual([7]);
  expect(await refusal(`score ${line} reward=grade`)).toContain("labels.grade");
});

test.each(["rewards", "metrics", "record"])("a word of both the labels and the logged %s is refused", async (field) => {
  // The labelled rollouts are not those that log it.
  write(
    "run.jsonl",
    times(4, (id) => ({
      id,
      task: "t",
      reward: id,
      ...(id >= 2 && (field === "record" ? { judge: 0.25 } : { [field]: { judge: 0.25 } })),
    })),
  );
  write("labels.csv", "id,success,judge\n0,true,1\n1,false,0\n");
  const line = "run.jsonl --labels labels.csv";
  for (const use of [
    "--formula judge",
    ...["--success judge", "--where judge", "--define j=judge"].map((flag) => `--spec logged ${flag}`),
  ])
    expect(await refusal(`score ${line} ${use}`)).toContain(`labels.judge or ${field}.judge`);
  expect(await rewardsOf(`${line} --formula labels.judge`)).toEqual([1, 0, null, null]);
  expect((await rewardsOf(`${line} --formula ${field}.judge`)).slice(2)).toEqual([0.25, 0.25]);
  expect((await json(`score ${line} --spec logged --success labels.judge`)).metrics.inversions).toBe(1);
});

test.each(["", "--field reward=score"])(
  "a word of the labels that is also the logged reward is refused %s",
  async (flags) => {
    write("run.jsonl", [{ id: "a", score: 1 }]);
    write("labels.csv", "id,score\na,7\n");
    expect(await refusal(`score run.jsonl --labels labels.csv --formula score ${flags}`)).toContain(
      "labels.score or record.score",
    );
  },
);

test("a judged sample, which repeats the log's columns, serves under the flags that drew it", async () => {
  write(
    "run.jsonl",
    times(2, (score) => ({ id: score, task: "t", score })),
  );
  const sample = await converted("run.jsonl --success score>=1 --sample 1");
  write(
    "labels.jsonl",
    sample.map((record) => ({ ...record, success: !record.success })),
  );
  const { metrics } = await json("score run.jsonl --spec logged --success score>=1 --labels labels.jsonl");
  expect(metrics.inversions).toBe(1);
});

test("a conversion under labels keeps what was logged", async () => {
  write("run.jsonl", [{ id: "a", score: 1, grade: 2 }, { id: "b" }]);
  write("labels.csv", "id,success,score,grade\na,true,7,8\nb,true,7,8\n");
  const records = await converted("run.jsonl --field reward=score --labels labels.csv");
  expect(records.map(({ score, grade }) => [score, grade])).toEqual([
    [1, 2],
    [undefined, 8],
  ]);
});
