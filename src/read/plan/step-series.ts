import { ensured } from "../../rollout/collections.js";
import { innerName, LOG_NAME, type Source } from "../sources/source.js";

/** The files of one step, by their names. */
export interface StepFiles {
  readonly step: number;
  readonly files: Source[];
}

/** Each splits a path into what comes before its step, the step, and the rest. The first that matches holds. */
const NUMBERED_FILE_IN_STEP_FOLDER = /^(.*(?:(?:step|checkpoint)[_=-]|rollout[\\/]))(\d+)([\\/]\d+\.[^\\/]*)$/s;
const BARE_NUMBER = /^(.*[\\/])(\d+)(\.jsonl(?:\.gz|\.zst)?)$/s;
const STEP_IN_PATH = /^(.*(?:step|checkpoint|iteration|completions)[_=-]?)(\d+)(.*)$/s;
const PART_NUMBER = /[0-9a-f]{8,}(-[0-9a-f]{4,})*|\d+/g;

/** The step that a file's path names, and the series of the files whose paths differ only by that step. */
function stepInPath(file: Source): { series: string; step: number; isBare: boolean } | undefined {
  if (file.kind !== "file" || !LOG_NAME.test(innerName(file))) return undefined;
  const pattern = [NUMBERED_FILE_IN_STEP_FOLDER, BARE_NUMBER, STEP_IN_PATH].find((own) => own.test(file.home));
  if (!pattern) return undefined;
  const [, before, digits, after = ""] = pattern.exec(file.home)!;
  return {
    series: `${before}\0${after.replace(PART_NUMBER, "")}`,
    step: Number(digits),
    isBare: pattern === BARE_NUMBER,
  };
}

/** A log's first step, if its path names that step too. */
export function agreedStep(log: Source, firstStep: number | undefined): number | undefined {
  const named = stepInPath(log);
  // Some trainers name a step's file by its number alone, but so does anyone who cuts their own log into shards.
  const isShard = named?.isBare && log.format === "native";
  return named?.step === firstStep && !isShard ? firstStep : undefined;
}

/** Each series of two or more steps, the newest first. */
export function seriesAmong(sources: readonly Source[]): StepFiles[][] {
  const byName = new Map<string, Map<number, StepFiles>>();
  for (const source of sources) {
    const named = stepInPath(source);
    if (!named) continue;
    const steps = ensured(byName, named.series, () => new Map<number, StepFiles>());
    ensured(steps, named.step, () => ({ step: named.step, files: [] })).files.push(source);
  }
  const series = [...byName.values()].map((steps) => [...steps.values()].sort((a, b) => b.step - a.step));
  return series.filter(({ length }) => length > 1);
}
