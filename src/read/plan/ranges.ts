import { located } from "../../rollout/errors.js";
import { fileBytes } from "../containers/bytes.js";
import type { Source } from "../sources/source.js";

// A byte of a table takes several times as long to read as one of JSON.
const JSON_RANGE_BYTES = 4 * 2 ** 20;
// To show one rollout, its range is read again.
const LONGEST_JSON_RANGE = 4 * JSON_RANGE_BYTES;
const TABLE_RANGE_BYTES = 2 ** 20;
export const SMALLEST_SPLIT_BYTES = 2 * TABLE_RANGE_BYTES;
// Each range opens the file anew, and in a table reads its header or footer again.
const ENOUGH_RANGES = 64;
const WINDOW_BYTES = 16 * 1024;

async function hasRowsOnLines({ path }: Source): Promise<boolean> {
  const { mustBeReadWhole } = await import("../containers/csv-summaries.js");
  const bytes = fileBytes(path);
  return !(await mustBeReadWhole(bytes).finally(bytes.close));
}

async function nextLineStart({ path, size }: Source, from: number): Promise<number> {
  const bytes = fileBytes(path, [from, size]);
  const window = Buffer.allocUnsafe(WINDOW_BYTES);
  try {
    for (let position = from; ; ) {
      const count = await bytes.read(window);
      const newline = window.subarray(0, count).indexOf(10);
      if (count === 0 || newline >= 0) return count === 0 ? size : position + newline + 1;
      position += count;
    }
  } finally {
    bytes.close();
  }
}

async function rangesOf(source: Source, threads: number): Promise<Source[]> {
  const { size, container } = source;
  if (container === "csv" && !(await hasRowsOnLines(source))) return [source];
  // The reader of a Parquet range waits while its first row group is decoded, so each thread gets one range.
  const share = Math.ceil(size / (container === "parquet" ? threads : ENOUGH_RANGES));
  const step = container!.startsWith("json")
    ? Math.min(Math.max(JSON_RANGE_BYTES, share), LONGEST_JSON_RANGE)
    : Math.max(TABLE_RANGE_BYTES, share);
  const ranges: Source[] = [];
  for (let start = 0; start < size; ) {
    const cut = Math.min(start + step, size);
    const end = container === "parquet" ? cut : await nextLineStart(source, cut);
    ranges.push({ ...source, range: [start, end] });
    start = end;
  }
  return ranges.length > 1 ? ranges : [source];
}

/** Cuts large files into ranges for threads to share: whole lines, or a share of a Parquet file's row groups. */
export async function inRanges(plan: readonly Source[], threads: number): Promise<Source[]> {
  const parts: Source[] = [];
  for (const source of plan) {
    if (source.size < SMALLEST_SPLIT_BYTES || source.skipped || !source.traits?.canSplit) parts.push(source);
    else
      parts.push(
        ...(await rangesOf(source, threads).catch((error) => Promise.reject(located(error, { file: source.name })))),
      );
  }
  return parts;
}
