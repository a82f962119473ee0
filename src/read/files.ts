import { closeSync, constants, fstatSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { AuditError, located } from "../rollout/errors.js";
import type { Selection } from "../rollout/selection.js";
import { documentTooLong } from "./json/faults.js";
import { MAX_DOCUMENT_BYTES } from "./json/limits.js";
import { parseJson } from "./json/parse.js";
import { JsonProblem } from "./json/problem.js";

/** What a path leads to, through any links; undefined if nothing. */
export function identityOf(path: string): string | undefined {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return stats?.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
}

/** The file that the shell put behind a stream, as in `< log.jsonl`. */
export function identityOfStream(stream: object): string | undefined {
  const stats = "fd" in stream && typeof stream.fd === "number" ? fstatSync(stream.fd, { bigint: true }) : undefined;
  return stats?.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
}

/** Of the paths that lead to a file. */
export function identitiesOf(paths: readonly string[] = []): string[] {
  return paths.flatMap((path) => identityOf(path) ?? []);
}

/** Refuses to read the file that the command is about to write. */
export function refuseOutputAsInput(path: string, outputs: readonly string[]): void {
  if (outputs.length === 0 || !outputs.includes(identityOf(path) ?? "")) return;
  throw new AuditError("this file is an input, and the output would replace it or grow it. Choose another name.", {
    file: path,
  });
}

export function isMissingFile(error: unknown): boolean {
  const { code } = error as NodeJS.ErrnoException;
  return ["ENOENT", "ENOTDIR", "EISDIR", "ESPIPE", "ENAMETOOLONG"].includes(code ?? "");
}

const reused = new Uint8Array(256 * 1024);

/** The bytes are good until the next call. A job has thousands of small files, and this spares each a stat and a buffer. */
function readBriefly(path: string): Uint8Array {
  // A named pipe would otherwise wait for a writer.
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const length = readSync(descriptor, reused, 0, reused.length, 0);
    if (length < reused.length) return reused.subarray(0, length);
    if (fstatSync(descriptor).size > MAX_DOCUMENT_BYTES) throw documentTooLong(1);
    return readFileSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** A small JSON file that belongs to a log: undefined if it is not there, the problem if it does not parse. */
export function readSideFile(path: string, selection: Selection, outputs: readonly string[] = []): unknown {
  try {
    const bytes = readBriefly(path);
    refuseOutputAsInput(path, outputs);
    return parseJson(bytes, selection);
  } catch (error) {
    if (error instanceof JsonProblem) return error;
    if (isMissingFile(error)) return undefined;
    throw located(error, { file: path });
  }
}

/** For a side file that is often absent: a failed open costs several times as much as this. */
export function isSurelyAbsent(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false }) === undefined;
  } catch {
    return false;
  }
}

export const NOT_UTF8 = 'the text is not UTF-8. Save it as UTF-8 (in a spreadsheet: "CSV UTF-8").';

const LONGEST_TEXT = 256 * 2 ** 20;

export function readText(file: string): string {
  try {
    if (statSync(file).size > LONGEST_TEXT) throw new AuditError("this is over 256 MiB. Is it the right file?");
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file));
  } catch (error) {
    throw error instanceof TypeError ? new AuditError(NOT_UTF8, { file }) : located(error, { file });
  }
}
