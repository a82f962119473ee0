import { basename, dirname, sep } from "node:path";

/** Something to read: a file, a part of one, a folder or standard input. */
export interface Source {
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
  /** Found beside a rollout log, whose own file a bare CTRF report then is. */
  readonly isBesideLogs?: boolean;
  /** A folder directly inside a Harbor job. The first few are surveyed for the paths that their records have. */
  readonly inJob?: "surveyed" | "plain" | undefined;
  /** Beside a log that has our own names for its fields. */
  readonly isBesideNamedLogs?: boolean;
  /** Why it is counted and not read. */
  readonly skipped?: "copy" | "unfinished" | undefined;
  /** For a converted log: the fingerprints of those of its sources that are read too. */
  readonly originals?: ReadonlySet<string> | undefined;
  /** If it is compressed, it is worth unpacking in a thread of its own. */
  readonly hasSpareThread?: boolean;
  readonly survey?: Survey;
  /** A part of a large file, in bytes. */
  readonly range?: readonly [start: number, end: number] | undefined;
}

/** What a look over all the inputs told of one file. It travels with the source, so every thread decides alike. */
interface Survey {
  /** The file's rollouts stand in another, or are not the run's: it is a side file. */
  readonly isLeftOut?: boolean;
  /** Its run, where that is not the one that its place suggests. */
  readonly run?: string | undefined;
  /** For the report's header. */
  readonly remarks?: readonly string[];
  /** Whatever else its format's `look` or `survey` has found, as plain data. */
  readonly detail?: unknown;
  /** TRL: numeric columns that are no rewards. */
  readonly extraColumns?: readonly string[];
  /** TRL: the reward functions that the trainer's state names. */
  readonly rewardNames?: readonly string[] | undefined;
  /** ms-swift: steps that have several lines, and the fingerprints of the lines that hold evaluation rows. */
  readonly repeatedSteps?: string[];
  readonly evaluationBatches?: string[];
}

/** A pipe has no size, and can be read only once. */
export function isRereadable({ kind, size }: Source): boolean {
  return kind === "file" && size > 0;
}

export function childSource(folder: Source, name: string, kind: Source["kind"]): Source {
  const below = (parent: string): string => (parent.endsWith(sep) ? parent + name : parent + sep + name);
  return {
    kind,
    path: below(folder.path),
    name: folder.name === "." ? name : below(folder.name),
    home: below(folder.home),
    size: 0,
    isFound: true,
    // A job has thousands of these, and copies that add no key are several times faster.
    isBesideLogs: false,
    inJob: undefined,
  };
}

export function parentSource(file: Source): Source {
  const [path, name, home] = [dirname(file.path), dirname(file.name), dirname(file.home)];
  return { kind: "folder", path, name, home, size: 0, isFound: file.isFound };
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

export const LOG_NAME = /\.(jsonl?|ndjson|[ct]sv|parquet|eval)$/i;
