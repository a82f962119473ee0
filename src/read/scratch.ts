import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";

const temporaryPaths = new Set<string>();
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

function remove(path: string): void {
  rmSync(path, { recursive: true, force: true });
  temporaryPaths.delete(path);
  if (temporaryPaths.size > 0) return;
  process.off("exit", removeAll);
  for (const signal of SIGNALS) process.off(signal, removeAndStop);
}

function removeAll(): void {
  for (const path of temporaryPaths) remove(path);
}

function removeAndStop(signal: NodeJS.Signals): void {
  removeAll();
  if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
}

/** Signals are caught only while there is something to remove, so Ctrl-C stays instant. */
function removeAtExit(path: string): void {
  if (temporaryPaths.size === 0) {
    process.on("exit", removeAll);
    for (const signal of SIGNALS) process.on(signal, removeAndStop);
  }
  temporaryPaths.add(path);
}

/** Removes `path` when `use` ends, however it ends. */
export async function withTemporary<Result>(path: string, use: () => Promise<Result>): Promise<Result> {
  removeAtExit(path);
  try {
    return await use();
  } finally {
    remove(path);
  }
}

/** While this holds, Ctrl-C waits for the event loop, so long work must give that a turn. */
export function catchesSignals(): boolean {
  return temporaryPaths.size > 0;
}

/** Makes an empty folder. */
export type Scratch = () => string;

/** The folders that `use` makes are removed when it ends, however it ends. */
export async function withScratch<Result>(use: (scratch: Scratch) => Promise<Result>): Promise<Result> {
  const folders: string[] = [];
  try {
    return await use(() => {
      const folder = mkdtempSync(join(tmpdir(), "reward-audit-"));
      folders.push(folder);
      removeAtExit(folder);
      return folder;
    });
  } finally {
    folders.forEach(remove);
  }
}

/** Where an output is written until it is whole. */
export function temporaryOutputFor(file: string): string {
  return join(dirname(file), `.${basename(file).slice(0, 80)}.${randomUUID().slice(0, 8)}.tmp`);
}

/** A command that was killed leaves one behind, with a part of its output. */
export function isTemporaryOutput(file: string): boolean {
  return file.endsWith(".tmp") && /^\..+\.[0-9a-f]{8}\.tmp$/s.test(basename(file));
}
