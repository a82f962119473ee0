import type { UnscoredReason } from "../../reward/component.js";
import { countsOf } from "../../rollout/collections.js";
import { counted, integer, listed } from "../../rollout/wording.js";
import { Worst } from "../measure/worst.js";
import { exampleAt, type FindingKind } from "./evidence.js";
import { FEWEST_CASES } from "./widespread.js";

const REASONS: Record<UnscoredReason, string> = {
  "no input": "no value for what the spec reads",
  "unknown outcome": "an unknown outcome",
  "not finite": "a value that is no finite number (NaN, infinite, divided by 0)",
};

export const unscoredRollouts: FindingKind = {
  needs: [],
  find({ run, figures }) {
    const { unscored, rollouts } = figures.input;
    if (unscored === 0) return undefined;
    const rows = run.rollouts.filter((row) => !run.isScored(row));
    const reasonOf = (row: number): string => REASONS[run.columns.unscored.at(row)!];
    const counts = countsOf(Array.from(rows, reasonOf));
    const first = new Worst();
    for (const row of rows) first.offer(row, Number(run.columns.success.at(row) === false));
    return {
      severity:
        (unscored >= FEWEST_CASES && unscored > 0.1 * rollouts && !run.isLabelled) || counts.has(REASONS["not finite"])
          ? "warning"
          : "info",
      title: `${counted(unscored, "rollout is", "rollouts are")} unscored: ${listed([...counts].map(([reason, count]) => `${integer(count)} with ${reason}`).sort())}.`,
      advice: "They enter no figure here, but a trainer must pay them something. Check what yours does.",
      examples: first.items.map((row) => exampleAt(run, row, reasonOf(row))),
    };
  },
};
