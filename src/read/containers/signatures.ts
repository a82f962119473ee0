import { NOT_UTF8 } from "../files.js";

export type Kind =
  "gzip" | "zstd" | "zip" | "parquet" | "arrow" | "json" | "table" | "empty" | { readonly refusal: string };

const SIGNATURES: readonly [start: RegExp, kind: Kind][] = [
  [/^1f8b/, "gzip"],
  [/^(28b52ffd|5.2a4d18)/, "zstd"],
  [/^504b0(304|506)/, "zip"],
  [/^50415231/, "parquet"],
  [/^(4152524f5731|ffffffff)/, "arrow"],
  [/^800[2-5]/, { refusal: "this is a Python pickle, which can run code and is never loaded. Export it as JSONL." }],
  [/^(fffe|feff)/, { refusal: `this is UTF-16: ${NOT_UTF8}` }],
  [/^(425a68..3141|fd377a585a)/, { refusal: "bzip2 and xz are not read. Unpack it, or use gzip or zstd." }],
];

export const UNKNOWN_FORMAT =
  "unknown format. Give JSONL, JSON, CSV, TSV, Parquet, Arrow or zip, plain or as .gz or .zst.";

/** Tells a container by its first bytes. The name only settles what those leave open. */
export function kindOf(head: Buffer, name: string): Kind {
  if (head.length === 0) return "empty";
  const hex = head.toString("hex", 0, 8);
  const known = SIGNATURES.find(([start]) => start.test(hex));
  if (known) return known[1];
  if (head.toString("latin1", 257, 262) === "ustar")
    return { refusal: "this is a tar archive. Unpack it, or use zip." };
  const text = head.toString().trimStart();
  if (text.startsWith("version https://git-lfs")) {
    return { refusal: "this is a Git LFS pointer, not the log itself. Fetch the log with `git lfs pull`." };
  }
  if (text.startsWith("{") || (text.startsWith("[") && !/\.[ct]sv$/i.test(name))) return "json";
  if (text.includes("\0")) return { refusal: `it holds NUL bytes, so it is not plain text: ${UNKNOWN_FORMAT}` };
  return /\.(jsonl?|ndjson)$/i.test(name) || (text === "" && !/\.[ct]sv$/i.test(name)) ? "json" : "table";
}
