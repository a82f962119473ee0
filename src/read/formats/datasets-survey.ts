import { basename, dirname } from "node:path";
import { type Source, skipped } from "../sources/source.js";

const DATA = /[\\/]data-\d+-of-\d+\.arrow$/;
/** The cache files are what `.map()` and `.filter()` made of the data. */
const SIDE_FILE = /^(state\.json|dataset_info\.json|dataset_dict\.json|cache-.*\.arrow)$/;

/** In a folder that Hugging Face `datasets` saved, or one with a folder for each split, only the data files are logs. */
export function gatherSavedDatasets(sources: Source[]): Source[] {
  const folders = sources
    .filter(({ kind, home }) => kind === "file" && DATA.test(home))
    .map(({ home }) => dirname(home));
  if (folders.length === 0) return sources;
  const [saved, ofSplits] = [new Set(folders), new Set(folders.map(dirname))];
  const isSideFile = ({ home }: Source): boolean =>
    SIDE_FILE.test(basename(home)) && (home.endsWith("dataset_dict.json") ? ofSplits : saved).has(dirname(home));
  return sources.map((source) =>
    isSideFile(source) ? skipped(source, "side file", "part of a saved dataset") : source,
  );
}
