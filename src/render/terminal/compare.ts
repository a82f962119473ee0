import type { Comparison } from "../../audit/investigate/compare.js";
import { counted } from "../../rollout/wording.js";
import { provenanceOf } from "../figures.js";
import { comparisonGrid, comparisonHeadline } from "../grids.js";
import { inert } from "../inert.js";
import { dotted, gridLines, paintFor, screen, type TerminalOptions, wrapped } from "./layout.js";

export function comparisonTable(raw: Comparison, options: TerminalOptions): string {
  const comparison = inert(raw);
  const paint = paintFor(options);
  const first = comparison.reports[0]!;
  return screen(
    wrapped(comparisonHeadline(comparison)).map((line) => paint.bold(line)),
    dotted([counted(first.input.rollouts, "rollout"), ...provenanceOf(first, false)]).map((line) => paint.dim(line)),
    gridLines(comparisonGrid(comparison), paint),
    comparison.reports.flatMap(({ spec, conclusion }) => wrapped(`${spec.name}: ${conclusion}`, "", "  ")),
  );
}
