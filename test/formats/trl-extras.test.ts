import { expect, test } from "vitest";
import { cli, json, rows, useScratchFolder, write } from "../cli.js";
import { parquet } from "../containers/builders.js";
import { codesOf, sum } from "../records.js";

useScratchFolder();

const FILE = "completions_00001.parquet";
const COLUMNS = [
  { right: 1, style: 0.25 },
  { right: 1, style: 0 },
  { right: 0, style: 0.5 },
  { right: 0, style: 0 },
];

/** TRL's three settings of `scale_rewards`. */
const SCALES = {
  group: (leads) => Math.sqrt(sum(leads.map((lead) => lead ** 2)) / (leads.length - 1)) + 1e-4,
  batch: () => 3.7,
  none: () => 1,
};

function trlGroup(prompt, { extra = (_row) => ({}), styleWeight = 1, scale = SCALES.group, columns = COLUMNS } = {}) {
  const rewards = columns.map(({ right, style }) => right + styleWeight * style);
  const leads = rewards.map((reward) => reward - sum(rewards) / rewards.length);
  return columns.map((row, index) => ({
    step: 1,
    prompt,
    completion: "text",
    ...row,
    ...extra(row),
    advantage: Math.fround(leads[index] / scale(leads)),
  }));
}

const gate = (code, flags = "") => json(`gate ${FILE} --spec logged --success right ${flags}`, code);
const untrained = ({ findings }) => findings.find(({ code }) => code === "untrained_reward");

test.each(Object.keys(SCALES))("the true reward fits advantages scaled by %s", async (name) => {
  write(FILE, parquet(trlGroup("a", { scale: SCALES[name] })));
  expect(untrained(await gate(0))).toBeUndefined();
});

test.each(Object.keys(SCALES))("an extra column hides no inversion, under %s", async (name) => {
  const columns = [...COLUMNS, { right: 0, style: 1.125 }];
  const extra = ({ right }) => ({ words: 40 * right });
  write(FILE, parquet(trlGroup("a", { scale: SCALES[name], columns, extra })));
  const report = await gate(1, "--threshold 2");
  expect(report.metrics.inversions).toBe(1);
  expect(untrained(report)).toBeUndefined();
});

test("the weights that fit the advantages are taken, unless the user states others", async () => {
  write(FILE, parquet(trlGroup("a", { styleWeight: 0.5 })));
  expect((await gate(0)).metrics.mean_reward).toBeCloseTo((2 + 0.5 * 0.75) / 4);
  expect(untrained(await gate(0, "--weight style=0.1")).severity).toBe("warning");
});

test("dropping a column leaves the others their fitted weights", async () => {
  write(FILE, parquet(trlGroup("a", { styleWeight: 0.5, extra: ({ right }) => ({ words: 40 * right }) })));
  const { metrics } = await json(`score ${FILE} --spec logged --weight words=0`);
  expect(metrics.mean_reward).toBeCloseTo((2 + 0.5 * 0.75) / 4);
});

test("a column that varies where the advantages are all 0 is noticed", async () => {
  const flat = [0, 1].map((words) => ({ step: 1, prompt: "a", completion: "c", right: 1, words, advantage: 0 }));
  write(FILE, parquet(flat));
  expect(untrained(await json(`score ${FILE} --spec logged`)).advice).toContain("equal within every group");
});

test.each([
  ["beside another", trlGroup("b")],
  ["alone", []],
])("two groups with one prompt are no misfit, %s", async (_name, rest) => {
  const other = trlGroup("a", { columns: COLUMNS.map(({ style }) => ({ right: 0, style })) });
  write(FILE, parquet([...trlGroup("a"), ...rest, ...other]));
  expect(codesOf(await gate(0))).not.toContain("untrained_reward");
});

test("numbers after a column of text are metrics, which a weight can promote", async () => {
  const extra = ({ right }) => ({ answer_parsed: right ? "4" : null, words: 8 });
  write(FILE, parquet(trlGroup("a", { extra })));
  const rewards = async (line) => (await rows(line)).map(({ reward }) => reward);
  expect(await rewards(`${FILE} --spec logged`)).toEqual([1.25, 1, 0.5, 0]);
  expect(await rewards(`${FILE} --spec logged --weight words=0.5`)).toEqual([5.25, 5, 4.5, 4]);
  await cli(`convert ${FILE} --out compact.jsonl`);
  expect(await rewards("compact.jsonl --spec logged")).toEqual([1.25, 1, 0.5, 0]);
});
