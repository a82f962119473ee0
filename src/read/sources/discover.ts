import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, extname, join, normalize, resolve } from "node:path";
import { AuditError, located } from "../../rollout/errors.js";
import { checkMatcher } from "../../rollout/hygiene.js";
import { brokenLink, inNaturalOrder, listed, WORKING_FOLDERS } from "./folders.js";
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

/** A glob passes over a link that leads nowhere, and that would be a shard missing in silence. */
function refuseBrokenLinks(pattern: string, matches: readonly string[]): void {
  const literals = basename(pattern).split(/\*+|\?|\[.*?\]|\{.*?\}/);
  const fits = checkMatcher(literals.join("*"));
  const endings = new Set(matches.map((path) => extname(path)));
  for (const folder of new Set(matches.map((path) => dirname(path)))) {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const { name } = entry;
      const file = join(folder, name);
      if (entry.isSymbolicLink() && endings.has(extname(name)) && fits({ name }) && !existsSync(file))
        throw brokenLink(file);
    }
  }
}

async function matchesOf(input: string): Promise<Source[]> {
  if (input === "-") return [STDIN];
  if (existsSync(input) || !/[*?[{]/.test(input)) return [sourceAt(input, false)];
  const { glob } = await import("tinyglobby");
  const paths = await glob(input, {
    dot: true,
    ignore: WORKING_FOLDERS.filter((name) => !input.includes(name)).map((name) => `**/${name}/**`),
    onlyFiles: false,
    expandDirectories: false,
    absolute: input.startsWith("/"),
  });
  refuseBrokenLinks(input, paths);
  if (paths.length === 0) throw new AuditError("no file matches this pattern. Check the path.", { file: input });
  return inNaturalOrder(paths, String).map((path) => sourceAt(path, true));
}

/** The sources behind the inputs, each of which is a file, a folder, a glob or `-`. */
export async function discover(inputs: readonly string[] = []): Promise<Source[]> {
  if (inputs.length === 0)
    throw new AuditError("no input. Name a log file, a folder, a glob, or - for standard input.");
  const matches: Source[] = [];
  for (const [input, name] of inputs.entries())
    for (const match of await matchesOf(name)) matches.push({ ...match, input });
  return listed(matches);
}
