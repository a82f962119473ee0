import type { Diff } from "../../operations/diff.js";
import { behavioursTitle, diffFacts, diffFigures, diffGrids, diffHeadline } from "../diff.js";
import { inert } from "../inert.js";
import { behaviourLines } from "./behaviours.js";
import { dotted, fitsScreen, gridLines, paintFor, screen, type TerminalOptions, wrapped } from "./layout.js";

const MOST_ROWS = 8;
const FEWEST_ROWS = 2;
const MOST_BEHAVIOURS = 2;

export function diffTable(diff: Diff, options: TerminalOptions): string {
  const paint = paintFor(options);
  const behaviours = diff.behaviours?.slice(0, options.verbose ? undefined : MOST_BEHAVIOURS) ?? [];
  const blocksWith = (rows: number): string[][] => [
    [
      ...wrapped(inert(diffHeadline(diff))).map((line) => paint.bold(line)),
      ...dotted(inert(diffFacts(diff))).map((line) => paint.dim(line)),
    ],
    gridLines(diffFigures(diff), paint).slice(1),
    ...diffGrids(diff, rows, "--verbose").map(({ grid }) => gridLines(inert(grid), paint)),
    behaviours.length > 0 ? [`${behavioursTitle(diff)}:`, ...behaviourLines(behaviours, paint, options.verbose)] : [],
  ];
  if (options.verbose) return screen(...blocksWith(Infinity));
  let rows = MOST_ROWS;
  while (rows > FEWEST_ROWS && !fitsScreen(blocksWith(rows))) rows--;
  return screen(...blocksWith(rows));
}
