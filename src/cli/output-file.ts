import { randomUUID } from "node:crypto";
import { accessSync, constants, existsSync, realpathSync, statSync } from "node:fs";
import { type FileHandle, open, rename } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { withTemporary } from "../read/scratch.js";
import { AuditError, located } from "../rollout/errors.js";

export type Write = (text: string) => Promise<void>;

/** Finds a bad output path before the long read, not after it. */
export function checkWritable(file: string, { mayReplace }: { mayReplace: boolean }): void {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (stats?.isDirectory()) throw new AuditError("this is a folder. Name a file to write.");
    if (stats?.isFile() && !mayReplace)
      throw new AuditError("this file exists. Replace it with --force, or choose another name.");
    accessSync(stats ? file : dirname(file), constants.W_OK);
  } catch (error) {
    throw located(error, { file });
  }
}

/** The file appears whole or not at all: it is written beside its place, and renamed when `fill` has finished. */
export async function writeWhole(file: string, fill: (write: Write) => Promise<void>): Promise<void> {
  const stats = statSync(file, { throwIfNoEntry: false });
  const fillAt = async (path: string): Promise<void> => {
    // Opened at the first write, so that a command which searches this folder does not find it.
    let handle: FileHandle | undefined;
    const write: Write = async (text) => {
      handle ??= await open(path, "w", stats?.mode);
      await handle.writeFile(text);
    };
    try {
      await fill(write);
      await write("");
    } finally {
      await handle?.close();
    }
  };
  try {
    // A device or a pipe must not be replaced.
    if (stats && !stats.isFile()) return await fillAt(file);
    const target = existsSync(file) ? realpathSync(file) : file;
    const temporary = join(dirname(target), `.${basename(target).slice(0, 80)}.${randomUUID().slice(0, 8)}.tmp`);
    await withTemporary(temporary, () => fillAt(temporary).then(() => rename(temporary, target)));
  } catch (error) {
    throw error instanceof AuditError ? error : located(error, { file });
  }
}
