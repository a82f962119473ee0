import { gzipSync } from "node:zlib";
import { jsonLines } from "../cli.js";
import { arrow, parquet, zip, zstd } from "./builders.js";

/** Three tasks of four rollouts, paid 0, 0.25, 0.5 and 0.75. Only the second succeeds. */
export const RECORDS = Array.from({ length: 12 }, (_, index) => ({
  id: `r${index}`,
  task: ["tâche", "任务", "plain"][index % 3],
  success: Math.floor(index / 3) === 1,
  reward: Math.floor(index / 3) / 4,
}));

export const EXPECTED = { rollouts: 12, groups: 3, pairs: 3 * 3, inversions: 3 * 2, mean_reward: 0.375 };

const lines = jsonLines(RECORDS);
const table = (delimiter) =>
  [Object.keys(RECORDS[0]), ...RECORDS.map(Object.values)].map((row) => `${row.join(delimiter)}\n`).join("");
const halves = [jsonLines(RECORDS.slice(0, 5)), jsonLines(RECORDS.slice(5))];

/** The same records in every container. */
export const SAMPLES = Object.entries({
  "log.jsonl": lines,
  "log.json": JSON.stringify(RECORDS, null, 1),
  "log.csv": table(","),
  "log.tsv": table("\t"),
  "log.jsonl.gz": gzipSync(lines),
  "members.jsonl.gz": Buffer.concat(halves.map((half) => gzipSync(half))),
  "log.csv.gz": gzipSync(table(",")),
  "log.jsonl.zst": zstd(lines),
  "frames.jsonl.zst": Buffer.concat([zstd(halves[0]), Buffer.from("502a4d180200000000ff", "hex"), zstd(halves[1])]),
  "log.parquet": parquet(RECORDS, { rowGroupSize: 5 }),
  "plain.parquet": parquet(RECORDS, { codec: "UNCOMPRESSED" }),
  "log.parquet.gz": gzipSync(parquet(RECORDS)),
  "log.arrow": arrow(RECORDS, "stream"),
  "log.zip": zip([
    ["run/a.jsonl", halves[0]],
    ["run/b.jsonl.gz", gzipSync(halves[1])],
    ["__MACOSX/a.jsonl", lines],
  ]),
  "zstd.zip": zip([["log.csv", table(";")]], { method: "zstd" }),
}).map(([name, content]) => [name, Buffer.from(content)]);
