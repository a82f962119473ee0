import { AuditError } from "../../rollout/errors.js";
import { fields } from "../../rollout/selection.js";
import { DamagedFile } from "../containers/container.js";
import { withContents } from "../containers/open.js";
import { JsonProblem } from "../json/problem.js";
import type { ReadSettings } from "../settings.js";
import { textAt } from "../sources/content.js";
import { isNamedAsLines, isPacked, type Source, skipped } from "../sources/source.js";
import { openOptions } from "./log.js";
import { seriesAmong } from "./step-series.js";

const SHORTEST_SIGNATURE = 4;

async function isCutShort(file: Source, settings: ReadSettings): Promise<boolean> {
  if (file.size < SHORTEST_SIGNATURE) return true;
  try {
    return await withContents(file, openOptions(settings), async (contents) => {
      if (contents.kind !== "records") return contents.kind === "empty";
      await contents.container.sample();
      if (!isNamedAsLines(file) || (!isPacked(file) && (await textAt(file, 1, file.size)) === "\n")) return false;
      let isCut = false;
      const malformed = (_: JsonProblem, isTorn: boolean): void => {
        isCut ||= isTorn;
      };
      await contents.container.each(fields({}), { record: () => {}, malformed });
      return isCut;
    });
  } catch (error) {
    if (error instanceof DamagedFile || error instanceof JsonProblem) return true;
    if (error instanceof AuditError) return false;
    throw error;
  }
}

/** The newest files of a series that the trainer has not finished. A cut shard or an older step is an error. */
export async function unfinishedAmong(plan: readonly Source[], settings: ReadSettings): Promise<Source[]> {
  const unfinished: Source[] = [];
  for (const [newest, previous] of seriesAmong(plan.filter((source) => source.skipped?.kind !== "copy"))) {
    if (previous!.files.every(({ step }) => step === undefined)) continue;
    for (const file of newest!.files)
      if (await isCutShort(file, settings)) unfinished.push(skipped(file, "unfinished", "still being written"));
  }
  return unfinished;
}
