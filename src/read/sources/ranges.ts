import { fileBytes } from "../containers/bytes.js";
import { kindOf } from "../containers/signatures.js";
import { JsonProblem } from "../json/problem.js";
import { JsonReader } from "../json/reader.js";
import { innerName, isNamedAsLines, type Source } from "./source.js";

const RANGE_BYTES = 4 * 2 ** 20;
const WINDOW_BYTES = 64 * 1024;

async function isPlainJsonl(source: Source): Promise<boolean> {
  const bytes = fileBytes(source.path);
  const reader = new JsonReader(bytes, { namedAsLines: isNamedAsLines(source) });
  try {
    return kindOf(await bytes.peek(512), innerName(source)) === "json" && (await reader.layout()) === "lines";
  } catch (error) {
    if (error instanceof JsonProblem) return false;
    throw error;
  } finally {
    reader.close();
    bytes.close();
  }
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

/** Cuts a large JSONL file into runs of whole lines, for threads to share. Anything else stays whole. */
export async function splitIntoRanges(source: Source): Promise<Source[]> {
  if (source.kind !== "file" || source.size < 2 * RANGE_BYTES || !(await isPlainJsonl(source))) return [source];
  const ranges: Source[] = [];
  for (let start = 0; start < source.size; ) {
    const end = await nextLineStart(source, Math.min(start + RANGE_BYTES, source.size));
    ranges.push({ ...source, range: [start, end] });
    start = end;
  }
  return ranges.length > 1 ? ranges : [source];
}
