import { readFileSync } from "node:fs";
import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { openArrow } from "../../src/read/containers/arrow.js";
import { streamBytes } from "../../src/read/containers/bytes.js";
import { fields } from "../../src/rollout/selection.js";
import { arrow } from "./builders.js";
import { RECORDS } from "./samples.js";

// pyarrow wrote it as a file, with zstd, in batches of two rows.
const NESTED = readFileSync(new URL("nested.arrow", import.meta.url));

async function read(bytes, selection) {
  const container = openArrow(streamBytes(Readable.from([bytes])));
  const found = [];
  await container.sample();
  await container.each(selection, {
    record: (record) => found.push(record),
    malformed: ({ line, message }) => found.push(`${line}: ${message}`),
  });
  return found;
}

test("values are what JSON would hold", async () => {
  expect(await read(NESTED, fields({ key: false }, true))).toEqual([
    {
      task: "é",
      id: "1152921504606846977",
      at: "1970-01-01T00:00:01.500001000Z",
      cost: 1.25,
      rewards: { exact: 1 },
      checks: [{ name: "a", start: 7 }, null],
      scores: [0.5, 1],
    },
    { task: "b", id: 7, at: "1970-01-01T00:00:00.000Z", cost: null, rewards: {}, checks: [], scores: null },
    { task: null, id: null, at: null, cost: -0.5, rewards: null, checks: null, scores: [] },
  ]);
});

test("a Feather file as pyarrow writes it by default, with LZ4 blocks that refer to each other", async () => {
  expect(await read(readFileSync(new URL("lz4.feather", import.meta.url)), true)).toEqual(
    Array.from({ length: 40 }, (_, row) => ({ id: `r${row}`, response: `try ${row}. `.repeat(400) })),
  );
});

test("a binary id that is not UTF-8 is named with its row", async () => {
  expect(await read(NESTED, fields({ key: true }))).toEqual([
    { key: "ok" },
    expect.stringMatching(/^2: .* not UTF-8/),
    { key: null },
  ]);
});

test.each(["stream", "file"])("a %s that ends within a batch is refused", async (format) => {
  const bytes = arrow(RECORDS, format);
  await expect(read(bytes.subarray(0, (bytes.length >> 1) + 1), true)).rejects.toThrow(/cut short or damaged/);
});

test("a second stream after the first is refused, not lost", async () => {
  const stream = arrow(RECORDS, "stream");
  await expect(read(Buffer.concat([stream, stream]), true)).rejects.toThrow(/more data follows/);
});
