import { crc32, deflateRawSync } from "node:zlib";
import { tableFromArrays, tableToIPC } from "@uwdata/flechette";
import { parquetWriteBuffer } from "hyparquet-writer";

const BLOCK_BYTES = 128 * 1024;

/** Little-endian integers, each given as [value, bytes]. */
function packed(...fields) {
  return Buffer.concat(
    fields.map(([value, size]) => {
      const bytes = Buffer.alloc(size);
      bytes.writeUIntLE(value, 0, size);
      return bytes;
    }),
  );
}

/** One zstd frame. A part is text or bytes, stored as it is, or `{ character, times }`, run-length coded. */
export function zstd(...parts) {
  const blocks = parts.flatMap((part) => {
    const bytes = Buffer.from(part.character ?? part);
    const length = part.times ?? bytes.length;
    return Array.from({ length: Math.ceil(length / BLOCK_BYTES) }, (_, index) => {
      const [start, size] = [index * BLOCK_BYTES, Math.min(BLOCK_BYTES, length - index * BLOCK_BYTES)];
      return part.times ? { type: 1, size, body: bytes } : { type: 0, size, body: bytes.subarray(start, start + size) };
    });
  });
  return Buffer.concat([
    Buffer.from("28b52ffd0038", "hex"),
    ...blocks.flatMap(({ type, size, body }, index) => [
      packed([size * 8 + type * 2 + Number(index === blocks.length - 1), 3]),
      body,
    ]),
  ]);
}

const METHODS = { stored: [0, (bytes) => bytes], deflate: [8, deflateRawSync], zstd: [93, zstd] };

/** Entries are [name, content]: text, bytes, or a value for JSON. `claimedSize` makes the headers lie. */
export function zip(entries, { method = "deflate", claimedSize = undefined } = {}) {
  const [code, compress] = METHODS[method];
  const [bodies, directory] = [[], []];
  let offset = 0;
  for (const [text, content] of entries) {
    const name = Buffer.from(text);
    const bytes = Buffer.from(
      typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content),
    );
    const data = compress(bytes);
    const sizes = [
      [crc32(bytes), 4],
      [data.length, 4],
      [claimedSize ?? bytes.length, 4],
      [name.length, 2],
      [0, 2],
    ];
    const common = packed([20, 2], [0x800, 2], [code, 2], [0, 4], ...sizes);
    const body = Buffer.concat([packed([0x04034b50, 4]), common, name, data]);
    directory.push(packed([0x02014b50, 4], [20, 2]), common, Buffer.alloc(10), packed([offset, 4]), name);
    bodies.push(body);
    offset += body.length;
  }
  const listing = Buffer.concat(directory);
  const count = [entries.length, 2];
  return Buffer.concat([
    ...bodies,
    listing,
    packed([0x06054b50, 4], [0, 4], count, count, [listing.length, 4], [offset, 4], [0, 2]),
  ]);
}

/** In batches of five rows, with a dictionary for each column of text. */
export function arrow(records, format) {
  const columns = Object.keys(records[0]).map((name) => [name, records.map((record) => record[name])]);
  return Buffer.from(tableToIPC(tableFromArrays(Object.fromEntries(columns), { maxBatchRows: 5 }), { format }));
}

const PARQUET_TYPES = { string: "STRING", number: "DOUBLE", bigint: "INT64", boolean: "BOOLEAN", object: "JSON" };

export function parquet(records, options = {}) {
  const columnData = Object.keys(records[0]).map((name) => ({
    name,
    data: records.map((record) => record[name] ?? null),
    type: PARQUET_TYPES[typeof records[0][name]],
  }));
  return Buffer.from(parquetWriteBuffer({ columnData, ...options }));
}
