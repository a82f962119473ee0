import { basename } from "node:path";
import { type Source, skipped } from "../sources/source.js";

const MARK = /[\\/](data-\d+-of-\d+\.arrow|dataset_dict\.json)$/;
/** The cache files are what `.map()` and `.filter()` made of the data. */
const SIDE_FILE = /^(state\.json|dataset_info\.json|dataset_dict\.json|cache-.*\.arrow)$/;

/** Of what Hugging Face `datasets` saved, only the data files are logs. */
export function gatherSavedDatasets(sources: Source[]): Source[] {
  if (!sources.some(({ kind, home }) => kind === "file" && MARK.test(home))) return sources;
  return sources.map((source) =>
    SIDE_FILE.test(basename(source.home)) ? skipped(source, "side file", "part of a saved dataset") : source,
  );
}
