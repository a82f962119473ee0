import type { PlanLine } from "../read/notes.js";
import { integer } from "../rollout/wording.js";
import { type Grid, gridOf } from "./grids.js";

function decisionOn({ container, format, run, steps, skipped }: PlanLine): string {
  if (skipped !== null) return `skipped: ${skipped}`;
  const [first, last] = steps ?? [];
  const span = steps && (first === last ? `step ${first}` : `steps ${first}–${last}`);
  return [container, format, run && `run ${run}`, span].filter(Boolean).join(", ") || "a stream";
}

export function planGrid(plan: readonly PlanLine[]): Grid {
  return gridOf(plan, [
    { head: "file", cell: ({ file, files }) => (files > 1 ? `${file} and ${integer(files - 1)} more` : file) },
    { head: "read as", isWords: true, cell: decisionOn },
  ]);
}
