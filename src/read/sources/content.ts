import { createHash } from "node:crypto";
import { AuditError, located } from "../../rollout/errors.js";
import type { Selection } from "../../rollout/selection.js";
import { isObject, type JsonObject } from "../../rollout/values.js";
import { fileBytes } from "../containers/bytes.js";
import type { Container } from "../containers/container.js";
import { withContents } from "../containers/open.js";
import { kindOf } from "../containers/signatures.js";
import { JsonProblem } from "../json/problem.js";
import { withTableRows } from "../records/split-table.js";
import { innerName, type Source } from "./source.js";

interface Content {
  readonly size: number;
  readonly hash: string;
}

/** Measures a file as it is when unpacked, or its first `limit` bytes. */
export async function contentOf(file: Source, limit = Infinity): Promise<Content> {
  const bytes = fileBytes(file.path);
  try {
    const kind = kindOf(await bytes.peek(8), innerName(file));
    let chunks: AsyncIterable<Uint8Array> = bytes.chunks();
    if (kind === "gzip" || kind === "zstd") {
      const { gunzip, unzstd } = await import("../containers/compression.js");
      chunks = (kind === "gzip" ? gunzip : unzstd)(chunks);
    }
    const hash = createHash("sha256");
    let size = 0;
    for await (const chunk of chunks) {
      const part = chunk.subarray(0, limit - size);
      hash.update(part);
      size += part.length;
      if (size === limit) break;
    }
    return { size, hash: hash.digest("hex").slice(0, 12) };
  } finally {
    bytes.close();
  }
}

/** A file with a fault is no evidence, and is reported when its turn comes. */
export function unlessFaulty<Result>(attempt: Promise<Result>, source: Source): Promise<Result | undefined> {
  return attempt.catch((error: unknown) => {
    if (error instanceof JsonProblem || located(error, { file: source.name }) instanceof AuditError) return undefined;
    throw error;
  });
}

export async function startsWith(file: Source, { size, hash }: Content): Promise<boolean> {
  return size > 0 && (await unlessFaulty(contentOf(file, size), file))?.hash === hash;
}

/** Up to `length` bytes as text: the first of the file, or the last before `end`. */
export async function textAt({ path }: Source, length: number, end?: number): Promise<string> {
  const bytes = fileBytes(path, end === undefined ? undefined : [Math.max(0, end - length), end]);
  return String(await bytes.peek(length).finally(bytes.close));
}

/** Visits a file's records ahead of its turn, as far as its first fault. */
export async function visitRecords(
  container: Container,
  file: Source,
  selection: Selection,
  visit: (record: JsonObject) => void,
): Promise<void> {
  const record = (value: unknown): void => (isObject(value) ? visit(value) : undefined);
  await unlessFaulty(container.each(selection, { record, malformed: () => {} }), file);
}

export async function forEachRecord(
  file: Source,
  selection: Selection,
  visit: (record: JsonObject) => void,
): Promise<void> {
  const reading = withContents(file, { hints: { wanted: [], text: [] } }, async (contents) => {
    if (contents.kind !== "records") return;
    await visitRecords((await withTableRows(contents.container)).container, file, selection, visit);
  });
  await unlessFaulty(reading, file);
}
