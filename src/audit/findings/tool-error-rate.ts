import { TOLERANCE } from "../../rollout/values.js";
import { counted, integer, percent } from "../../rollout/wording.js";
import { type FindingKind, search } from "./evidence.js";
import { measured } from "./needs.js";

/** A policy that explores meets many errors, so only nearly all of them point to a broken tool. */
const NEARLY_ALL = 0.8;

export const toolErrorRate: FindingKind = {
  topic: "grading",
  brief: (m) => `${percent(m.tool_error_rate!)} of tool results are errors`,
  needs: [measured("tool_error_rate", "tool results")],
  find({ run, figures }) {
    const rate = figures.metrics.tool_error_rate ?? 0;
    if (rate < NEARLY_ALL - TOLERANCE) return undefined;
    const { toolErrors, toolResults } = run.columns;
    const errorsOf = (row: number): number => toolErrors.at(row);
    const note = (row: number): string =>
      `${integer(errorsOf(row))} of ${counted(toolResults.at(row), "tool result")} failed`;
    return {
      severity: "warning",
      title: `${percent(rate)} of the tool results are errors.`,
      advice:
        "The policy then learns to do without its tools. Read a few results: the tool may be down, or the calls may not have the form that it expects.",
      examples: search(run, (row) => errorsOf(row) > 0, errorsOf, note).examples,
    };
  },
};
