import { fileURLToPath } from "node:url";
import { parquetWriteBuffer } from "hyparquet-writer";
import { expect, test } from "vitest";
import { openParquet } from "../../src/read/containers/parquet.js";
import { fields } from "../../src/rollout/selection.js";
import { useScratchFolder, write } from "../cli.js";
import { parquet } from "./builders.js";

useScratchFolder();

async function recordsOf(path, selection) {
  const container = openParquet(path);
  const records = [];
  await container.each(selection, { record: (record) => records.push(record), malformed: () => {} });
  container.close();
  return records;
}

// pyarrow wrote it without dictionaries, in version 1 pages of 700 rows. `id` is a required column.
test("text keeps its place among nulls, across pages and batches", async () => {
  const records = await recordsOf(fileURLToPath(new URL("plain-text.parquet", import.meta.url)), true);
  expect(records).toEqual(
    Array.from({ length: 1200 }, (_, row) => ({ id: `é${row}`, task: row % 3 === 0 ? null : `t${row}`, reward: row })),
  );
});

test("a column that the sample was spared is decoded when it is read", async () => {
  write("log.parquet", parquet([{ completion: "long", output: 4 }]));
  const container = openParquet("log.parquet", undefined, ["completion", "output"]);
  expect(await container.sample()).toEqual([{ completion: null, output: 4 }]);
  const records = [];
  await container.each(true, { record: (record) => records.push(record) });
  expect(records).toEqual([{ completion: "long", output: 4 }]);
});

const field = (name, rest) => ({ name, repetition_type: "OPTIONAL", ...rest });
const text = (name, rest) => field(name, { type: "BYTE_ARRAY", converted_type: "UTF8", ...rest });
const schema = [
  { name: "root", num_children: 2 },
  field("checks", { converted_type: "LIST", num_children: 1 }),
  field("list", { repetition_type: "REPEATED", num_children: 1 }),
  field("element", { num_children: 3 }),
  text("name"),
  text("status"),
  field("start", { type: "INT64" }),
  field("rewards", { converted_type: "MAP", num_children: 1 }),
  field("key_value", { repetition_type: "REPEATED", num_children: 2 }),
  text("key", { repetition_type: "REQUIRED" }),
  field("value", { type: "DOUBLE" }),
];
const columnData = [
  { name: "checks", data: [[{ name: "a", status: "passed", start: 7n }, null], [], null] },
  { name: "rewards", data: [{ exact: 1 }, { exact: 0 }, null] },
];

test.each([
  [
    "members of a list's structs",
    { checks: fields({ status: true, start: true }) },
    [[{ status: "passed", start: 7 }, null], [], null],
  ],
  ["no member of them", { checks: fields({}) }, [[expect.any(Object), null], [], null]],
  ["a key of a map", { rewards: fields({ exact: true }) }, [{ exact: 1 }, { exact: 0 }, null]],
])("selecting %s", async (_, selected, values) => {
  write("log.parquet", Buffer.from(parquetWriteBuffer({ schema, columnData })));
  expect((await recordsOf("log.parquet", fields(selected))).flatMap(Object.values)).toEqual(values);
});
