import { createWriteStream } from "node:fs";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { AuditError } from "../../rollout/errors.js";
import { JsonProblem } from "../json/problem.js";
import { JsonReader } from "../json/reader.js";
import { withScratch } from "../scratch.js";
import { innerName, isNamedAsLines, isRereadable, type Source } from "../sources/source.js";
import { type Bytes, CHUNK_BYTES, fileBytes, streamBytes } from "./bytes.js";
import { type Container, REPLY_KEYS } from "./container.js";
import type { ColumnHints } from "./csv-columns.js";
import { kindOf, UNKNOWN_FORMAT } from "./signatures.js";
import type { Zip } from "./zip.js";

export interface Records {
  readonly kind: "records";
  readonly container: Container;
  readonly name: "json" | "csv" | "parquet" | "arrow" | "zip";
  /** Only for JSON: its first bytes, and its reader. */
  readonly json?: { readonly head: string; readonly reader: JsonReader };
  readonly compression?: string | undefined;
}

/** What a file turned out to hold. */
export type Contents =
  | Records
  | { readonly kind: "archive"; unpackInto(folder: string): Promise<void> }
  | { readonly kind: "empty" }
  /** The `refusal` is for a file that the user named, and the `reason` for one that is passed over in a folder. */
  | { readonly kind: "unreadable"; readonly refusal: string; readonly reason?: string };

export interface OpenOptions {
  readonly hints: ColumnHints;
  /** Malformed lines are expected, so a stream that starts with one is still JSON Lines. */
  readonly skipMalformed?: boolean;
  /** Columns whose text the sample can do without, where leaving it out saves work. */
  readonly unsampled?: readonly string[];
  /** For a zip that is one log, and not a folder of them. */
  readonly openArchive?: (zip: Zip) => Promise<Container | undefined>;
  readonly stdin?: AsyncIterable<Uint8Array> | undefined;
}

type Use<Result> = (contents: Contents) => Promise<Result>;

const HEAD_BYTES = 512;
const HEADLESS_TABLE = `${UNKNOWN_FORMAT} A table needs a header row with columns such as task, success and reward.`;
const TORCH_FILE =
  "this is a PyTorch file: a pickle in a zip, which can run code and is never loaded. Export it as JSONL. " +
  'For the rollout_data of slime, docs/containers.md has the Python, under "Pickles"';

/** Opens a file by what its bytes are, and closes it when `use` ends. Libraries load only when their turn comes. */
export async function withContents<Result>(source: Source, options: OpenOptions, given: Use<Result>): Promise<Result> {
  let bytes = source.kind === "stdin" ? streamBytes(options.stdin ?? process.stdin) : fileBytes(source.path);
  let compression: string | undefined;
  const use: Use<Result> = (contents) => given(contents.kind === "records" ? { ...contents, compression } : contents);
  try {
    let kind = kindOf(await bytes.peek(HEAD_BYTES), innerName(source));
    if (kind === "gzip" || kind === "zstd") {
      compression = kind;
      const chunks = source.hasSpareThread
        ? (await import("./unpack-thread.js")).unpackedInThread(source.path, kind)
        : (await import("./compression.js")).DECODERS[kind](bytes.chunks());
      bytes = streamBytes(chunks, bytes.close);
      kind = kindOf(await bytes.peek(HEAD_BYTES), innerName(source));
    }
    if (kind === "empty") return await use({ kind });
    if (source.range && kind !== "parquet")
      return await withLinesIn(source, kind === "table" ? bytes : undefined, options, use);
    const isRoughStream = Boolean(options.skipMalformed) && (source.kind === "stdin" || source.base !== undefined);
    const withJson = async (namedAsLines: boolean): Promise<Result> => {
      const head = String(await bytes.peek(HEAD_BYTES));
      const reader = new JsonReader(bytes, { namedAsLines, unsampled: REPLY_KEYS });
      return withRecords(reader, "json", use, { head, reader });
    };
    if (kind === "json") return await withJson(isNamedAsLines(source) || isRoughStream);
    if (kind === "table") {
      const isWorthTrying = !source.isFound || /\.[ct]sv$/i.test(innerName(source));
      const container = isWorthTrying && (await (await import("./csv.js")).openCsv(bytes, options.hints));
      if (container) return await withRecords(container, "csv", use);
      const isJsonLines = isRoughStream || (!source.isFound && (await bytes.peek(CHUNK_BYTES)).includes('\n{"'));
      return await (isJsonLines ? withJson(true) : use({ kind: "unreadable", refusal: HEADLESS_TABLE }));
    }
    if (kind === "arrow") return await withRecords(await (await import("./arrow.js")).openArrow(bytes), kind, use);
    if (kind === "parquet" || kind === "zip") {
      const open = (file: Source): Promise<Result> =>
        kind === "zip" ? withZip(file, options, use) : withParquet(file, options, use);
      const canSeek = source.kind === "file" && !compression && (source.isFound || source.size > 0);
      return await (canSeek
        ? open(source)
        : withScratch(async (scratch) => open(await copyOf(bytes, source, scratch()))));
    }
    return await use({
      kind: "unreadable",
      refusal: typeof kind === "object" ? kind.refusal : "it is compressed twice. Unpack it once.",
    });
  } catch (error) {
    // A checksum comes last, so damage shows first as a bad line. Reading on throws if so; a pipe may never end.
    if (compression && isRereadable(source) && blamesLine(error)) for await (const _ of bytes.chunks());
    throw error;
  } finally {
    bytes.close();
  }
}

function blamesLine(error: unknown): boolean {
  return error instanceof JsonProblem || (error instanceof AuditError && error.place?.line !== undefined);
}

/** A range of whole lines. A table also needs the `head` of its file, for the header. */
async function withLinesIn<Result>(
  source: Source,
  head: Bytes | undefined,
  { hints }: OpenOptions,
  use: Use<Result>,
): Promise<Result> {
  const bytes = fileBytes(source.path, source.range);
  try {
    const rest = { bytes, startsFile: source.range?.[0] === 0 };
    const container = head
      ? await (await import("./csv.js")).openCsv(head, hints, rest)
      : new JsonReader(bytes, { layout: "lines" });
    return await (container
      ? withRecords(container, head ? "csv" : "json", use)
      : use({ kind: "unreadable", refusal: HEADLESS_TABLE }));
  } finally {
    bytes.close();
  }
}

async function withRecords<Result>(
  container: Container,
  name: Records["name"],
  use: Use<Result>,
  json?: Records["json"],
): Promise<Result> {
  try {
    return await use({ kind: "records", container, name, json });
  } finally {
    container.close();
  }
}

/** Puts a stream on disk, for readers that jump about or read twice. */
export async function copyOf(bytes: Bytes, source: Source, folder: string): Promise<Source> {
  const path = join(folder, "input");
  await pipeline(bytes.chunks(), createWriteStream(path));
  return { ...source, kind: "file", path, base: dirname(source.path) };
}

async function withParquet<Result>(source: Source, { unsampled }: OpenOptions, use: Use<Result>): Promise<Result> {
  const { openParquet } = await import("./parquet.js");
  return withRecords(openParquet(source.path, source.range, unsampled), "parquet", use);
}

async function withZip<Result>(source: Source, { openArchive }: OpenOptions, use: Use<Result>): Promise<Result> {
  const zip = await (await import("./zip.js")).Zip.open(source.path);
  try {
    const log = await openArchive?.(zip);
    if (log) return await withRecords(log, "zip", use);
    if (
      zip.names.some((name) => /^[^/]+\/data\.pkl$/.test(name)) &&
      zip.names.some((name) => name.endsWith("/version"))
    )
      return await use({ kind: "unreadable", refusal: `${TORCH_FILE}.`, reason: TORCH_FILE });
    if (zip.names.includes("[Content_Types].xml") || zip.names.includes("mimetype")) {
      return await use({ kind: "unreadable", refusal: 'this is an office document. Save the sheet as "CSV UTF-8".' });
    }
    if (source.isFound && (!/\.zip$/i.test(source.name) || /\.zip[\\/]/i.test(source.name))) {
      return await use({
        kind: "unreadable",
        refusal: "an archive inside an archive is not opened. Unpack the outer one.",
      });
    }
    return await use({ kind: "archive", unpackInto: (folder) => zip.unpackInto(folder) });
  } finally {
    zip.close();
  }
}
