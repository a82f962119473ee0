import { existsSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { parquetWriteBuffer } from "hyparquet-writer";
import { expect, test } from "vitest";
import { jsonLines, refusal, useScratchFolder, write } from "../cli.js";
import { checks, column, figures, harborTrial, report, rewards } from "../formats/support.js";
import { parquet, zip, zstd } from "./builders.js";
import { EXPECTED, RECORDS, SAMPLES } from "./samples.js";

useScratchFolder();

test.each(SAMPLES)("%s reads the same by name, in a folder, unnamed and on standard input", async (name, bytes) => {
  write(`out/${name}`, bytes);
  write("unnamed", bytes);
  for (const input of [`out/${name}`, "out", "out/*", "unnamed", "-"])
    expect(await figures(`${input} --spec logged`, { stdin: bytes }), input).toMatchObject(EXPECTED);
});

test.each(SAMPLES.filter(([name]) => /(gz|zst|zip|parquet)$/.test(name)))(
  "a cut %s is refused",
  async (name, bytes) => {
    for (const length of [5, bytes.length >> 2, bytes.length - 1]) {
      write(`out/${name}`, bytes.subarray(0, length));
      for (const input of [`out/${name}`, "out"])
        expect(await refusal(`score ${input} --spec logged --skip-malformed`)).toMatch(/cut short or damaged/);
    }
  },
);

test("Parquet's large integers keep their digits, and its cells may hold reports", async () => {
  const row = (task, passed) => ({ task, success: false, ctrf: JSON.stringify(report(checks(passed, 4 - passed))) });
  write("log.parquet", parquet([row(2n ** 60n, 1), row(2n ** 60n + 1n, 2), row(7n, 3)]));
  expect(await column("log.parquet --spec spr", "task")).toEqual(["1152921504606846976", "1152921504606846977", "7"]);
  expect(await rewards("log.parquet --spec pass_fraction")).toEqual([0.25, 0.5, 0.75]);
});

test("a damaged Parquet file on which the decoder spins is refused", async () => {
  write("log.parquet", readFileSync(new URL("endless.parquet", import.meta.url)));
  expect(await refusal("score log.parquet --spec logged")).toContain("decoding it does not end");
});

test("Parquet's lists and structs are arrays and objects", async () => {
  const field = (name, rest) => ({ name, repetition_type: "OPTIONAL", ...rest });
  const schema = [
    { name: "root", num_children: 2 },
    field("rewards", { num_children: 1 }),
    field("exact", { type: "INT64" }),
    field("checks", { converted_type: "LIST", num_children: 1 }),
    field("list", { repetition_type: "REPEATED", num_children: 1 }),
    field("element", { num_children: 1 }),
    field("status", { type: "BYTE_ARRAY", converted_type: "UTF8" }),
  ];
  const columnData = [
    { name: "rewards", data: [{ exact: 2n }, null, { exact: 5n }] },
    { name: "checks", data: [checks(1, 3), checks(2), checks(1, 1)] },
  ];
  write("log.parquet", Buffer.from(parquetWriteBuffer({ schema, columnData, rowGroupSize: 2 })));
  expect(await rewards("log.parquet --spec rubric")).toEqual([2, null, 5]);
  expect(await rewards("log.parquet --spec pass_fraction --success all-checks")).toEqual([0.25, 1, 0.5]);
});

test("a zip is a folder: trials keep their reports, and two archives are two runs", async () => {
  const archive = zip([
    ["job/t__a/result.json", harborTrial("t", "a", 1)],
    ["job/t__b/result.json", harborTrial("t", "b", 0)],
    ["job/t__b/verifier/ctrf.json", report(checks(1, 1))],
  ]);
  for (const name of ["a.zip", "b.zip"]) write(name, archive);
  expect(await figures("a.zip b.zip --spec pass_fraction")).toMatchObject({ groups: 2, pairs: 2, mean_reward: 0.75 });
});

const lines = jsonLines(RECORDS);

test.each([
  ["an entry that leaves the archive", zip([["../escaped.jsonl", lines]]), /invalid relative path/],
  ["an entry over the limit", zip([["log.jsonl", lines]], { claimedSize: 2 ** 31 }), /limit of 1 GiB/],
  ["an entry larger than it says", zip([["log.jsonl", lines]], { claimedSize: 10 }), /damaged/],
  [
    "a changed entry",
    Buffer.from(
      zip([["log.jsonl", lines]], { method: "stored" })
        .toString("latin1")
        .replace("0.25", "0.95"),
      "latin1",
    ),
    /checksum/,
  ],
  ["a workbook", zip([["[Content_Types].xml", "<Types/>"]]), /Save the sheet as "CSV UTF-8"/],
  ["an LFS pointer", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n", /git lfs pull/],
  ["a pickle", Buffer.from([0x80, 4, 0x95, 0]), /pickle/],
  ["UTF-16", Buffer.from(`\ufeff${lines}`, "utf16le"), /UTF-16/],
  ["Latin-1", Buffer.from(lines, "latin1"), /not UTF-8/],
  ["a tar archive", gzipSync(Buffer.from(`${"log.jsonl".padEnd(257, "\0")}ustar\0`)), /tar archive/],
  ["xz", Buffer.from("fd377a585a000004", "hex"), /xz/],
  ["gzip in gzip", gzipSync(gzipSync(lines)), /compressed twice/],
  ["a zstd window of 1 GiB", Buffer.from(zstd(lines)).fill(20 << 3, 5, 6), /window over 128 MiB/],
  ["prose", "Dear reader,\nthis is no log.\n", /unknown format/],
  ["a cut report", '{"results": {"tests": [', /CTRF report input is cut short/],
  ["an empty file", "", /it is empty/],
])("%s is named as such", async (_, content, cause) => {
  write("input", content);
  expect(await refusal("score input --spec spr")).toMatch(cause);
  expect(existsSync("../escaped.jsonl")).toBe(false);
});

test("a log in a folder that is only an LFS pointer is not passed over", async () => {
  write("out/a.jsonl", RECORDS);
  write("out/b.jsonl", "version https://git-lfs.github.com/spec/v1\n");
  expect(await refusal("score out --spec logged")).toContain("out/b.jsonl: this is a Git LFS pointer");
});
