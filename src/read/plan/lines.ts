import { groupedBy, sumOf } from "../../rollout/collections.js";
import type { PlanLine } from "../notes.js";
import { entriesIn, type Source, singly } from "../sources/source.js";

const MOST_LINES = 60;

/** What the files of one line share, from the finest grouping to the coarsest. */
const LIKENESSES: ((source: Source) => string)[] = [
  ({ name }) => name,
  ({ container, format, run, skipped }) =>
    container || skipped ? `${container} ${format} ${run} ${skipped?.reason}` : String(format),
  ({ container, format, skipped }) => `${container} ${format} ${skipped?.kind}`,
];

function lineOf(sources: Source[]): PlanLine {
  const { kind, name, container, format, run, skipped } = singly(sources[0]!)[0]!;
  const steps = sources.flatMap(({ step }) => step ?? []).sort((a, b) => a - b);
  const isOneReason = sources.every((other) => other.skipped?.reason === skipped?.reason);
  return {
    file: name,
    files: sumOf(sources, entriesIn),
    container: kind === "folder" ? "folder" : (container ?? null),
    format: format ?? null,
    run: run && sources.every((other) => other.run === run) ? run : null,
    steps: steps.length > 0 ? [steps[0]!, steps.at(-1)!] : null,
    skipped: (isOneReason ? skipped?.reason : skipped?.kind) ?? null,
  };
}

/** The plan as reports show it: a line for each file, or in a long plan for the files that are read alike. */
export function linesOf(plan: readonly Source[]): PlanLine[] {
  let groups = new Map<string, Source[]>();
  const isLong = sumOf(plan, entriesIn) > MOST_LINES;
  for (const likeness of LIKENESSES.slice(Number(isLong))) {
    groups = groupedBy(isLong ? plan : plan.flatMap(singly), likeness);
    if (groups.size <= MOST_LINES) break;
  }
  return [...groups.values()].map(lineOf);
}
