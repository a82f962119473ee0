import { existsSync } from "node:fs";
import { basename } from "node:path";
import { childSource, parentSource, type Source } from "../sources/source.js";

/** The `results.json` of a tau2 voice run only lists its simulations, so naming it names them. */
export function gatherSimulations(sources: Source[]): Source[] {
  const folders = sources
    .filter(({ isFound, home }) => !isFound && basename(home) === "results.json")
    .map((index) => childSource(parentSource(index), "simulations", "folder"))
    .filter((folder) => existsSync(folder.path) && !sources.some(({ home }) => home.startsWith(folder.home)));
  return folders.length > 0 ? [...sources, ...folders] : sources;
}
