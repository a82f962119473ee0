import { ensured, highestBy } from "../../rollout/collections.js";
import type { Rollout } from "../../rollout/rollout.js";
import { LogReader } from "../log-reader.js";
import type { StepWindow } from "../records/step-window.js";
import { forKeysOnly, type ReadSettings } from "../settings.js";
import { unlessFaulty } from "../sources/content.js";
import { type Source, skipped } from "../sources/source.js";
import { type StepFiles, seriesAmong } from "./step-series.js";

/** A file that holds one step, and one run if that is known. */
interface StepFile {
  readonly step: number;
  readonly run: string | undefined;
}

async function readKeys(
  files: readonly Source[],
  settings: ReadSettings,
  take: (keys: Rollout) => void,
): Promise<true> {
  const reader = new LogReader(forKeysOnly(settings), { take });
  for (const file of files) await reader.read(file, 0);
  return true;
}

/** Files can be named for the first of several steps, so the largest of a series is read to see that it holds one. */
async function stepFilesOf(series: StepFiles[], settings: ReadSettings): Promise<[Source, StepFile][]> {
  const agreeing = series.flatMap(({ files }) => files.filter(({ step, format }) => step !== undefined && format));
  if (agreeing.length === 0) return [];
  const largest = highestBy(agreeing, ({ size }) => size);
  const runs = new Set(agreeing.map(({ run }) => run));
  let holdsOneStep = true;
  const reading = readKeys([largest], { ...settings, skipMalformed: true }, ({ run, step, record, file }) => {
    holdsOneStep &&= step === largest.step;
    // Records that name their own run could name another in any file.
    const isStated = run !== "" && run === record.run && settings.runs !== "one" && !file.includes("run=");
    runs.add(isStated ? undefined : run);
  });
  if (!(await unlessFaulty(reading, largest)) || !holdsOneStep) return [];
  const run = runs.size === 1 ? largest.run : undefined;
  // A damaged file has no first record to ask, and goes by its name like the others.
  const goesByName = ({ step, format }: Source): boolean => step !== undefined || format === undefined;
  return series.flatMap(({ step, files }) =>
    files.filter(goesByName).map((file): [Source, StepFile] => [file, { step, run }]),
  );
}

/** The files that hold only steps outside the window. Under `--last`, it also sets each run's first step there. */
export async function outsideWindow(
  plan: readonly Source[],
  settings: ReadSettings,
  window: StepWindow,
): Promise<Source[]> {
  const { from, to, last, firstSteps } = window;
  firstSteps.clear();
  const logs = plan.filter(({ skipped }) => !skipped);
  const known = new Map<Source, StepFile>();
  for (const series of seriesAmong(logs))
    for (const [file, holding] of await stepFilesOf(series, settings)) known.set(file, holding);
  const isInside = (step: number | undefined): step is number => step !== undefined && step >= from && step <= to;
  if (last !== undefined) {
    const stepsOfRun = new Map<string, Set<number>>();
    const note = ({ run, step }: Partial<StepFile>): void => {
      if (run !== undefined && isInside(step)) ensured(stepsOfRun, run, () => new Set()).add(step);
    };
    known.forEach(note);
    const isUnknown = (holding: StepFile | undefined): boolean =>
      !holding || (holding.run === undefined && isInside(holding.step));
    await readKeys(
      logs.filter((log) => isUnknown(known.get(log))),
      settings,
      note,
    );
    for (const [run, steps] of stepsOfRun)
      firstSteps.set(
        run,
        [...steps]
          .sort((a, b) => b - a)
          .slice(0, last)
          .at(-1)!,
      );
  }
  return [...known]
    .filter(([, { step, run }]) => !isInside(step) || (run !== undefined && step < (firstSteps.get(run) ?? from)))
    .map(([file]) => skipped(file, "other steps", "its step is not asked for"));
}
