import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { json, jsonLines, useScratchFolder, write } from "../cli.js";
import { arrow, parquet, zip, zstd } from "../containers/builders.js";

useScratchFolder();

const csv = (rows) => `${[Object.keys(rows[0]), ...rows.map(Object.values)].map((row) => row.join(",")).join("\n")}\n`;

/** Each gives a file's ending and its content. */
const CONTAINERS = {
  jsonl: (rows) => [".jsonl", jsonLines(rows)],
  array: (rows) => [".json", JSON.stringify(rows, null, 1)],
  csv: (rows) => [".csv", csv(rows)],
  parquet: (rows) => [".parquet", parquet(rows)],
  arrow: (rows) => [".arrow", arrow(rows, "stream")],
  gzip: (rows) => [".jsonl.gz", gzipSync(jsonLines(rows))],
  zstd: (rows) => [".csv.zst", zstd(csv(rows))],
  zip: (rows) => [".zip", zip([["inner/log.jsonl", jsonLines(rows)]])],
};

// Eighths add up exactly, in any order.
const rollout = fc.record({
  task: fc.constantFrom("a", "b", "c", "d"),
  step: fc.integer({ min: 1, max: 3 }),
  success: fc.boolean(),
  reward: fc.integer({ min: -8, max: 8 }).map((eighths) => eighths / 8),
  place: fc.nat(),
  file: fc.nat(3),
});

let trial = 0;

async function figuresOf(input) {
  const { input: counts, metrics, steps } = await json(`score ${input} --spec logged --no-behaviours`);
  const rounded = JSON.stringify({ metrics, steps }, (_, value) =>
    typeof value === "number" ? +value.toFixed(9) : value,
  );
  return { rollouts: counts.rollouts, ...JSON.parse(rounded) };
}

function inversionsIn(rows) {
  const beats = (failure, success) =>
    failure.task === success.task && failure.step === success.step && failure.reward > success.reward;
  const successes = rows.filter(({ success }) => success);
  return rows.filter(({ success }) => !success).flatMap((failure) => successes.filter((other) => beats(failure, other)))
    .length;
}

test("shuffling rows, splitting them over files and changing their containers changes no figure", async () => {
  const containers = fc.array(fc.constantFrom(...Object.keys(CONTAINERS)), { minLength: 4, maxLength: 4 });
  const property = fc.asyncProperty(
    fc.array(rollout, { minLength: 8, maxLength: 120, size: "max" }),
    containers,
    async (drawn, kinds) => {
      const folder = `trial${trial++}`;
      const rows = drawn.map(({ place, file, ...row }, index) => ({ place, file, row: { ...row, tokens: index } }));
      const inOrder = rows.map(({ row }) => row);
      write(`${folder}/whole.jsonl`, inOrder);
      const shuffled = rows.toSorted((a, b) => a.place - b.place);
      for (const [index, kind] of kinds.entries()) {
        const own = shuffled.filter(({ file }) => file === index).map(({ row }) => row);
        if (own.length === 0) continue;
        const [ending, content] = CONTAINERS[kind](own);
        write(`${folder}/parts/part-${index}${ending}`, content);
      }
      const whole = await figuresOf(`${folder}/whole.jsonl`);
      expect(whole).toMatchObject({ rollouts: rows.length, metrics: { inversions: inversionsIn(inOrder) } });
      expect(await figuresOf(`${folder}/parts`)).toEqual(whole);
    },
  );
  await fc.assert(property, { seed: 21, numRuns: 20 });
}, 60_000);
