import { type Dirent, existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { AuditError, located } from "../../rollout/errors.js";
import { compareText } from "../../rollout/values.js";
import type { Format } from "../formats/format.js";
import { FORMATS, gathered } from "../formats/index.js";
import { isTemporaryOutput } from "../scratch.js";
import { childSource, LOG_NAME, SAMPLED_FOLDERS, type Source, singly } from "./source.js";

const COULD_BE_SHARD = /\.(gz|zstd?|zip)$|^part-|^(\d+|((global_)?step|iteration|checkpoint)[_=-]?\d+.*)$/i;
/** Where Git, Spark and Jupyter keep copies and drafts. They are read only if named. */
export const WORKING_FOLDERS: readonly string[] = [".git", "_temporary", ".ipynb_checkpoints"];
const MEMBERS_PER_ENTRY = 100;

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

function entriesOf(folder: Source): Dirent[] {
  try {
    return readdirSync(folder.path, { withFileTypes: true }).sort((a, b) => compareText(a.name, b.name));
  } catch (error) {
    throw located(error, { file: folder.name });
  }
}

export function childrenOf(folder: Source, entries: readonly Dirent[] = entriesOf(folder)): Source[] {
  try {
    return entries.flatMap((entry) => childOf(folder, entry));
  } catch (error) {
    throw located(error, { file: folder.name });
  }
}

/** If the format claims the first few subfolders that have a name of its kind, the others are listed by name alone. */
function withMembers(
  folder: Source,
  entries: readonly Dirent[],
  { name: format, folders }: Format,
): Source[] | undefined {
  if (!folders?.isTypicalName) return undefined;
  const first: Dirent[] = [];
  const names: string[] = [];
  let typical = 0;
  for (const entry of entries) {
    if (entry.isDirectory() && folders.isTypicalName(entry.name) && ++typical > SAMPLED_FOLDERS) names.push(entry.name);
    else first.push(entry);
  }
  const children = gathered(childrenOf(folder, first), folder);
  if (!children.some((child) => child.format === format)) return names.length === 0 ? children : undefined;
  const isInside = ({ home }: Source): boolean => dirname(home) === folder.home;
  const all = children.filter((child) => child.format !== format || child.isSampled || !isInside(child));
  // By their homes, so that a link and the folder that it leads to are one.
  const namesOf = (sources: Source[]): string[] => sources.filter(isInside).map(({ home }) => basename(home));
  const others = new Set(names.concat(namesOf(children)));
  for (const name of namesOf(all)) others.delete(name);
  for (const members = [...others].sort(compareText); members.length > 0; )
    all.push({ ...folder, format, members: members.splice(0, MEMBERS_PER_ENTRY) });
  return all;
}

function gatheredIn(folder: Source): Source[] {
  const entries = entriesOf(folder);
  for (const format of FORMATS) {
    const children = withMembers(folder, entries, format);
    if (children) return children;
  }
  return gathered(childrenOf(folder, entries), folder);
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
      const children = gatheredIn(source);
      // The names of folders that are rollouts hold no order.
      const hasOrder = children.every(({ format }) => format === undefined);
      (hasOrder ? inNaturalOrder(children, ({ name }) => name) : children).forEach(add);
    } else if (!source.isFound || !isTemporaryOutput(source.name)) all.push(source);
  };
  gathered(sources).forEach(add);
  // One input can lie inside a rollout's folder that another led to.
  return sources.length === 1 ? all : gathered(all).filter(({ kind, format }) => kind !== "folder" || format);
}
