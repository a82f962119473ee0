import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, normalize, resolve } from "node:path";
import { AuditError, located } from "../rollout/errors.js";
import { withContents } from "./containers/open.js";
import { expandFolder, inNaturalOrder } from "./folders.js";
import { ctrf } from "./formats/ctrf.js";
import { columnHints, identify } from "./identify.js";
import { JsonProblem } from "./json/problem.js";
import type { ReadSettings } from "./settings.js";
import type { Source } from "./source.js";

const STDIN: Source = { kind: "stdin", path: "-", name: "stdin", home: "stdin", size: 0, isFound: false };

function sourceAt(input: string, isFound: boolean): Source {
  const path = normalize(input).replace(/(.)[\\/]$/, "$1");
  try {
    const stats = statSync(path);
    const kind = stats.isDirectory() ? "folder" : "file";
    const home =
      kind === "folder" ? realpathSync.native(path) : join(realpathSync.native(dirname(resolve(path))), basename(path));
    return { kind, path, name: path, home, size: stats.isFile() ? stats.size : 0, isFound };
  } catch (error) {
    throw located(error, { file: input });
  }
}

async function matchesOf(input: string): Promise<Source[]> {
  if (input === "-") return [STDIN];
  if (existsSync(input) || !/[*?[{]/.test(input)) return [sourceAt(input, false)];
  const { glob } = await import("tinyglobby");
  const paths = await glob(input, {
    dot: true,
    onlyFiles: false,
    expandDirectories: false,
    absolute: input.startsWith("/"),
  });
  if (paths.length === 0) throw new AuditError("no file matches this pattern. Check the path.", { file: input });
  return inNaturalOrder(paths, String).map((path) => sourceAt(path, true));
}

/** Marks the sources of one folder or glob if any of them is a rollout log. */
export async function markBesideLogs(sources: Source[], settings: ReadSettings): Promise<Source[]> {
  if (sources.length < 2) return sources;
  const isLog = (source: Source): Promise<boolean> =>
    withContents(source, { hints: columnHints(settings) }, async (contents) => {
      const identity = await identify(source, contents, settings);
      return identity.kind === "log" && identity.format !== ctrf;
    }).catch((error: unknown) => {
      // The fault is reported when the file's turn comes.
      if (error instanceof JsonProblem || located(error, { file: source.name }) instanceof AuditError) return true;
      throw error;
    });
  let holdsLogs = sources.some(({ inJob }) => inJob);
  for (const source of sources) holdsLogs ||= await isLog(source);
  return holdsLogs ? sources.map((source) => ({ ...source, isBesideLogs: true })) : sources;
}

/** The sources behind each input: a file, a folder, a glob or `-`. What two inputs both reach is read once. */
export async function discover(inputs: readonly string[]): Promise<Source[][]> {
  if (inputs.length === 0)
    throw new AuditError("no input. Name a log file, a folder, a glob, or - for standard input.");
  const visited = new Set<string>();
  const taken = new Set<string>();
  const isNew = ({ kind, path, home, size }: Source): boolean => {
    const identity = kind === "file" && size > 0 ? realpathSync.native(path) : home;
    return !taken.has(identity) && Boolean(taken.add(identity));
  };
  const found: Source[][] = [];
  for (const input of inputs) {
    const sources: Source[] = [];
    const trials = new Set<string>();
    for (const match of await matchesOf(input)) {
      if (trials.size > 0 && isBelow(match.home, trials)) continue;
      for (const source of match.kind === "folder" ? expandFolder(match, visited) : [match]) {
        if (match.isFound && source.inJob) trials.add(source.home);
        if (isNew(source)) sources.push(source);
      }
    }
    found.push(sources);
  }
  return found;
}

function isBelow(path: string, folders: Set<string>): boolean {
  const parent = dirname(path);
  return parent !== path && (folders.has(parent) || isBelow(parent, folders));
}
