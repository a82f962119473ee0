import type { PlanLine } from "../read/notes.js";
import { integer } from "../rollout/wording.js";
import { type Grid, gridOf } from "./grids.js";

export function planGrid(plan: readonly PlanLine[]): Grid {
  const stepsOf = ({ steps }: PlanLine): string => [...new Set(steps ?? [])].join("–");
  return gridOf(plan, [
    { head: "file", cell: ({ file, files }) => (files > 1 ? `${file} and ${integer(files - 1)} more` : file) },
    { head: "container", cell: ({ container }) => container ?? "" },
    { head: "format", cell: ({ format }) => format ?? "" },
    { head: "run", cell: ({ run }) => run ?? "" },
    { head: "steps", cell: stepsOf },
    { head: "", isWords: true, cell: ({ skipped }) => (skipped === null ? "" : `skipped: ${skipped}`) },
  ]);
}
