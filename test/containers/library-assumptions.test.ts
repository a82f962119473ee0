// What the readers and writers rely on, but their libraries do not document. An upgrade that breaks one fails here.
import { parquetMetadata, parquetReadObjects, parquetSchema } from "hyparquet";
import { ByteWriter, ParquetWriter, parquetWriteBuffer } from "hyparquet-writer";
import { describe, expect, test } from "vitest";
import { ZSTDDecoder } from "zstddec/stream";
import { narrowed, pruned } from "../../src/read/containers/parquet-schema.js";
import { decodeColumn } from "../../src/read/containers/parquet-values.js";
import { fields } from "../../src/rollout/selection.js";
import { zstd } from "./builders.js";

describe("zstddec's decodeStreaming", () => {
  async function decoding(bytes) {
    const decoder = new ZSTDDecoder();
    await decoder.init();
    const taken = { pieces: 0 };
    function* pieces() {
      for (let at = 0; at < bytes.length; at += 1000, taken.pieces++) yield bytes.subarray(at, at + 1000);
    }
    return { blocks: decoder.decodeStreaming(pieces()), taken };
  }
  const text = "0123456789".repeat(30_000);

  test("takes at most one piece of input for each block that it yields, and goes on into the next frame", async () => {
    const { blocks, taken } = await decoding(Buffer.concat([zstd(text), zstd("end")]));
    let [found, steps] = ["", 0];
    for (const block of blocks) {
      expect(taken.pieces).toBeLessThanOrEqual(steps++);
      found += Buffer.from(block);
    }
    expect(found).toBe(`${text}end`);
  });

  test("throws if the input ends within a frame", async () => {
    const { blocks } = await decoding(zstd(text).subarray(0, 5000));
    expect(() => [...blocks]).toThrow();
  });

  test("yields empty blocks for ever on bytes that are not zstd", async () => {
    const { blocks } = await decoding(Buffer.from("these bytes are no frame"));
    for (let step = 0; step < 100; step++) expect(blocks.next().value).toHaveLength(0);
  });
});

const field = (name, rest) => ({ name, repetition_type: "OPTIONAL", ...rest });
const schema = [
  { name: "root", num_children: 2 },
  field("id", { type: "INT64", converted_type: "DECIMAL", precision: 18, scale: 0 }),
  field("info", { num_children: 2 }),
  field("left", { type: "DOUBLE" }),
  field("right", { type: "DOUBLE" }),
];
const columnsOf = (...ids) => [
  { name: "id", data: ids },
  { name: "info", data: ids.map((id) => ({ left: 0, right: Number(id % 10n) })) },
];

test.each([
  ["one member of a struct", 1, [{ right: 3 }, { right: 4 }]],
  ["a decimal as the integer that is stored", 0, ["100000000000000003", 4]],
])("hyparquet decodes a later row group from rewritten metadata: %s", async (_, index, values) => {
  const file = parquetWriteBuffer({ schema, columnData: columnsOf(1n, 2n, 10n ** 17n + 3n, 4n), rowGroupSize: 2 });
  const metadata = parquetMetadata(file);
  const column = pruned(parquetSchema(metadata).children[index], fields({ right: true }));
  const { valueAt } = await decodeColumn(file, narrowed(metadata, metadata.row_groups[1], column), 2);
  expect([valueAt(0), valueAt(1)]).toEqual(values);
});

test("hyparquet-writer's ParquetWriter writes a row group for each call, before it is finished", async () => {
  const writer = new ByteWriter();
  const parquet = new ParquetWriter({ writer, schema, statistics: false });
  for (const ids of [[1n, 2n], [3n]]) {
    const before = writer.offset;
    await parquet.write({ columnData: columnsOf(...ids), rowGroupSize: 10 });
    expect(writer.offset).toBeGreaterThan(before);
  }
  await parquet.finish();
  const file = writer.getBuffer();
  expect(parquetMetadata(file).row_groups.map(({ num_rows }) => num_rows)).toEqual([2n, 1n]);
  expect((await parquetReadObjects({ file })).map(({ id }) => id)).toEqual([1, 2, 3]);
});
