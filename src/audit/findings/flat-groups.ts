import { compareText, TOLERANCE } from "../../rollout/values.js";
import { counted, decimal, integer } from "../../rollout/wording.js";
import { blocksOf } from "../../run/block.js";
import type { Run } from "../../run/run.js";
import { Worst } from "../measure/worst.js";
import type { Distribution } from "../report.js";
import { exampleAt, type FindingKind } from "./evidence.js";
import { GROUPS } from "./needs.js";
import { FEWEST_CASES, IS_WIDESPREAD } from "./widespread.js";

/** The flat groups by kind, how many of them are all-worst, and a rollout of each of the worst paid. */
function surveyFlatGroups(
  run: Run,
  { low, high }: Distribution,
): { kinds: Map<string, number>; allWorst: number; rows: number[] } {
  const { truncated, hasError } = run.columns;
  const isConstant = high - low <= TOLERANCE;
  const kinds = new Map<string, number>();
  const shown = new Worst();
  let allWorst = 0;
  for (const { groupCount, size, scale, mean, failures, scored } of blocksOf(run)) {
    for (let group = 0; group < groupCount; group++) {
      if (size[group]! < 2 || scale[group] !== 0) continue;
      const isAll = (column: typeof truncated): boolean =>
        column.exists &&
        scored.rows.subarray(scored.starts[group], scored.starts[group + 1]).every((row) => column.at(row));
      const isWorst = isConstant ? low <= 0 || failures[group] === size[group] : mean[group]! - low <= TOLERANCE;
      const isBest = high - mean[group]! <= TOLERANCE;
      const level = isConstant ? `at ${decimal(low)}` : isBest ? "all-best" : isWorst ? "all-worst" : "in between";
      const kind = isAll(hasError) ? "errored" : isAll(truncated) ? "truncated" : level;
      kinds.set(kind, (kinds.get(kind) ?? 0) + 1);
      allWorst += Number(isWorst);
      shown.offer(scored.rows[scored.starts[group]!]!, -mean[group]!);
    }
  }
  return { kinds, allWorst, rows: shown.items };
}

export const flatGroups: FindingKind = {
  topic: "grading",
  brief: (m) => `${integer(m.flat_groups!)} of ${counted(m.groups!, "group")} flat`,
  needs: [GROUPS],
  find({ run, figures }) {
    const [flat, groups] = [figures.metrics.flat_groups!, figures.metrics.groups!];
    if (!IS_WIDESPREAD.flat_groups(figures.metrics)) return undefined;
    const { kinds, allWorst, rows } = surveyFlatGroups(run, figures.distribution);
    const counts = [...kinds]
      .sort(([a, some], [b, more]) => more - some || compareText(a, b))
      .map(([kind, count]) => `${integer(count)} ${kind}`);
    return {
      severity: groups >= FEWEST_CASES && allWorst >= groups / 2 ? "warning" : "info",
      title: `${integer(flat)} of ${counted(groups, "group")} ${flat === 1 ? "is flat and teaches" : "are flat and teach"} nothing: ${counts.join(", ")}.`,
      advice:
        "Every advantage in them is 0. Drop all-best tasks; for all-worst ones check the grader, then add easier tasks or partial credit. `tasks` lists them.",
      examples: rows.map((row) => exampleAt(run, row, "like all its group")),
    };
  },
};
