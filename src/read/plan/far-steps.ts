import { fields } from "../../rollout/selection.js";
import { asNumber } from "../../rollout/values.js";
import { withContents } from "../containers/open.js";
import type { StepWindow } from "../records/step-window.js";
import type { ReadSettings } from "../settings.js";
import { unlessFaulty, visitRecords } from "../sources/content.js";
import type { Source } from "../sources/source.js";
import { openOptions } from "./log.js";
import { seriesAmong } from "./step-series.js";

/** A format's survey compares the steps around the window, and may leave out some of those inside it. */
const NEIGHBOURS = 16;
const STEP = fields({ step: true });
const SHORT_FILE_BYTES = 2 ** 18;
const SEEN_ENOUGH = Symbol("seen enough");

/** Reads just `step`: of every record where that is cheap, and otherwise of the first. */
async function statesOnly(step: number, file: Source, settings: ReadSettings): Promise<boolean> {
  const steps = new Set<number | undefined>();
  const reading = withContents(file, openOptions(settings), async (contents) => {
    if (contents.kind !== "records") return;
    await visitRecords(contents.container, file, STEP, (record) => {
      steps.add(asNumber(record.step));
      if (contents.name !== "parquet" && file.size > SHORT_FILE_BYTES) throw SEEN_ENOUGH;
    });
  });
  await unlessFaulty(reading, file).catch((error) => error === SEEN_ENOUGH || Promise.reject(error));
  return steps.size === 1 && steps.has(step);
}

/** The files far from the window whose records agree with their names. With that `step` they need no fuller look. */
export async function farFiles(
  found: readonly Source[],
  settings: ReadSettings,
  window: StepWindow,
): Promise<Source[]> {
  const { from, to, last = Infinity } = window;
  const far: Source[] = [];
  if (settings.fields.some(([name]) => name === "step")) return far;
  for (const series of seriesAmong(found)) {
    const newer = series.filter(({ step }) => step > to).length;
    const inside = series.filter(({ step }) => step >= from && step <= to).length;
    const [start, end] = [Math.max(0, newer - NEIGHBOURS), newer + Math.min(inside, 2 * last) + NEIGHBOURS];
    for (const { step, files } of [...series.slice(0, start), ...series.slice(end)])
      for (const file of files) if (await statesOnly(step, file, settings)) far.push({ ...file, step });
  }
  return far;
}
