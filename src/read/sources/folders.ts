import { type Dirent, existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { AuditError, located } from "../../rollout/errors.js";
import { compareText } from "../../rollout/values.js";
import { gathered } from "../formats/index.js";
import { isTemporaryOutput } from "../scratch.js";
import { childSource, LOG_NAME, type Source, singly } from "./source.js";

const COULD_BE_SHARD = /\.(gz|zstd?|zip)$|^part-|^(\d+|((global_)?step|iteration|checkpoint)[_=-]?\d+.*)$/i;
/** Where Git, Spark and Jupyter keep copies and drafts. They are read only if named. */
export const WORKING_FOLDERS: readonly string[] = [".git", "_temporary", ".ipynb_checkpoints"];

/** step_9 before step_10. */
export function inNaturalOrder<Item>(items: Item[], nameOf: (item: Item) => string): Item[] {
  const padded = (name: string): string => name.replace(/\d+/g, (digits) => digits.padStart(12, "0"));
  const keyed = items.map((item) => ({ item, name: nameOf(item), key: padded(nameOf(item)) }));
  return keyed.sort((a, b) => compareText(a.key, b.key) || compareText(a.name, b.name)).map(({ item }) => item);
}

export function brokenLink(file: string): AuditError {
  return new AuditError("this link leads nowhere. Restore its target, or remove it.", { file });
}

function childOf(folder: Source, entry: Dirent): Source | Source[] {
  if (WORKING_FOLDERS.includes(entry.name)) return [];
  if (entry.isDirectory()) return childSource(folder, entry.name, "folder");
  const child = childSource(folder, entry.name, "file");
  if (!existsSync(child.path)) {
    if (!entry.isSymbolicLink() || !(LOG_NAME.test(entry.name) || COULD_BE_SHARD.test(entry.name))) return [];
    throw brokenLink(child.name);
  }
  const stats = statSync(child.path);
  const home = entry.isSymbolicLink() ? realpathSync.native(child.path) : child.home;
  if (stats.isDirectory()) return [{ ...child, kind: "folder", home }];
  // A linked file keeps its own place: in a download cache every log links into one folder of blobs.
  return stats.isFile() ? [{ ...child, size: stats.size }] : [];
}

export function childrenOf(folder: Source): Source[] {
  try {
    const entries = readdirSync(folder.path, { withFileTypes: true }).sort((a, b) => compareText(a.name, b.name));
    return entries.flatMap((entry) => childOf(folder, entry));
  } catch (error) {
    throw located(error, { file: folder.name });
  }
}

/** The sources, with each folder's files in its place, unless a format claims it. What two of them reach is listed once. */
export function listed(sources: Source[]): Source[] {
  const [entered, taken] = [new Set<string>(), new Set<string>()];
  const all: Source[] = [];
  const add = (source: Source): void => {
    // Several inputs can overlap, which only single folders would show.
    if (source.members) return void (sources.length > 1 ? singly(source).forEach(add) : all.push(source));
    const isToEnter = source.kind === "folder" && source.format === undefined;
    const seen = isToEnter ? entered : taken;
    if (seen.has(source.home)) return;
    seen.add(source.home);
    if (isToEnter) {
      const children = gathered(childrenOf(source), source);
      // The names of folders that are rollouts hold no order.
      const hasOrder = children.every(({ format }) => format === undefined);
      (hasOrder ? inNaturalOrder(children, ({ name }) => name) : children).forEach(add);
    } else if (!source.isFound || !isTemporaryOutput(source.name)) all.push(source);
  };
  gathered(sources).forEach(add);
  // One input can lie inside a rollout's folder that another led to.
  return sources.length === 1 ? all : gathered(all).filter(({ kind, format }) => kind !== "folder" || format);
}
