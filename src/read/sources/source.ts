import { basename, dirname, sep } from "node:path";
import type { JsonObject } from "../../rollout/values.js";

/** Something to read: a file, a folder that is one rollout, or standard input. */
interface Place {
  readonly kind: "file" | "folder" | "stdin";
  /** Where its bytes are. */
  readonly path: string;
  /** What messages and ids call it. */
  readonly name: string;
  /** Its absolute path, which tells runs apart. For an unpacked file, the path inside its archive. */
  readonly home: string;
  readonly size: number;
  /** For a copy of a stream: the folder that paths in its records start from. */
  readonly base?: string;
  /** Found in a folder or by a glob, so it may well be no log. */
  readonly isFound: boolean;
  /** Which of the command's inputs led to it. */
  readonly input?: number | undefined;
}

/**
 * An entry of the read plan. It is plain data, so that every thread reads alike. An entry with no `format` that is not
 * `skipped` is decided when its turn comes: a stream can be opened only once, and a fault is reported in its order.
 */
export interface Source extends Place {
  readonly container?: string | undefined;
  readonly format?: string | undefined;
  /** Of its first rollout. */
  readonly run?: string | undefined;
  /** The step in its path, if its first rollout agrees. */
  readonly step?: number | undefined;
  readonly skipped?: Skip | undefined;
  /** The log is the list under this key of one JSON object. */
  readonly listKey?: string | undefined;
  /** A report that does not parse, and so stands for a rollout of unknown outcome. */
  readonly isCutReport?: boolean;
  /** The entry stands for these subfolders, each a rollout. A job has thousands, and an entry for each would be slow. */
  readonly members?: readonly string[];
  /** One of the few folders that are also read whole, to learn which paths their records have. */
  readonly isSampled?: boolean;
  /** For a converted log: the fingerprints of those of its sources that are read too. */
  readonly originals?: ReadonlySet<string> | undefined;
  readonly survey?: Survey | undefined;
  readonly traits?: Traits | undefined;
  /** The first records of a large Parquet file, which cost a whole row group to decode again. */
  readonly sample?: readonly JsonObject[] | undefined;
  /** A part of a large file, in bytes. */
  readonly range?: readonly [start: number, end: number] | undefined;
  /** If it is compressed, it is worth unpacking in a thread of its own. */
  readonly hasSpareThread?: boolean;
}

/** How many of the folders that were listed together are `isSampled`. */
export const SAMPLED_FOLDERS = 3;

interface Skip {
  readonly kind: "side file" | "passed over" | "broken" | "copy" | "unfinished" | "other steps" | "unpacked";
  readonly reason: string;
  /** It may be the output of an earlier command, so this command may replace it. */
  readonly isReplaceable?: boolean;
}

/** What a format's `look` and `survey` found out about one of its logs. */
interface Survey {
  /** Its run, where that is not the one that its place suggests. */
  readonly run?: string | undefined;
  /** For the report's header. */
  readonly remarks?: readonly string[];
  /** Whatever else its mapper needs. */
  readonly detail?: unknown;
  readonly isLeftOut?: boolean;
}

/** What the first records of a log showed, for the rules that compare files. */
interface Traits {
  /** Only a `score` beside a task, or a list inside an object, shows it to be a log. A summary can look the same. */
  readonly isDoubtful: boolean;
  readonly repeatsTask: boolean;
  /** Its records point to CTRF files. */
  readonly linksReports: boolean;
  readonly conversion: "whole" | "sample" | undefined;
  /** A hash of its first records, if it has several rollouts. */
  readonly opening: string | undefined;
  readonly firstStep: number | undefined;
  readonly canSplit: boolean;
}

export function skipped(source: Source, kind: Skip["kind"], reason: string, isReplaceable = false): Source {
  return { ...source, skipped: { kind, reason, isReplaceable } };
}

export function asCopyOf(source: Source, original: Source): Source {
  return skipped(source, "copy", `a copy of ${original.name}`);
}

/** The sources in their order, with the changed ones in place of those of the same path. */
export function withChanges(sources: readonly Source[], changed: readonly Source[]): Source[] {
  const byPath = new Map(changed.map((source) => [source.path, source]));
  return byPath.size === 0 ? [...sources] : sources.map((source) => byPath.get(source.path) ?? source);
}

/** A pipe has no size, and can be read only once. */
export function isRereadable({ kind, size }: Source): boolean {
  return kind === "file" && size > 0;
}

function below(parent: string, name: string): string {
  return parent.endsWith(sep) ? parent + name : parent + sep + name;
}

export function childSource(
  { path, name, home, input }: Source,
  child: string,
  kind: Source["kind"],
  format?: string,
): Source {
  const shown = name === "." ? child : below(name, child);
  return {
    kind,
    path: below(path, child),
    name: shown,
    home: below(home, child),
    size: 0,
    isFound: true,
    input,
    format,
  };
}

export function entriesIn({ members }: Source): number {
  return members?.length ?? 1;
}

/** The entry itself, or one for each of its members. */
export function singly(entry: Source): Source[] {
  return entry.members
    ? Array.from(entry.members, (name) => childSource(entry, name, "folder", entry.format))
    : [entry];
}

export function parentSource({ path, name, home, isFound, input }: Source): Source {
  return { kind: "folder", path: dirname(path), name: dirname(name), home: dirname(home), size: 0, isFound, input };
}

/** The file's name without a compression suffix. */
export function innerName(source: Source): string {
  return basename(source.name).replace(/\.(gz|zst|zstd)$/i, "");
}

export function isNamedAsLines(source: Source): boolean {
  return /\.(jsonl|ndjson)$/i.test(innerName(source));
}

export function isPacked(source: Source): boolean {
  return innerName(source) !== basename(source.name);
}

export const LOG_NAME = /\.(jsonl?|ndjson|[ct]sv|parquet|arrows?|feather|ipc|eval)$/i;
