import { commonestFirst } from "../../rollout/collections.js";
import { TOLERANCE } from "../../rollout/values.js";
import { counted, decimal, integer } from "../../rollout/wording.js";
import type { Group } from "../../run/group.js";
import { Worst } from "../measure/worst.js";
import { exampleAt, type FindingKind } from "./evidence.js";
import { GROUPS } from "./needs.js";
import { FEWEST_CASES, IS_WIDESPREAD } from "./widespread.js";

export const flatGroups: FindingKind = {
  topic: "grading",
  brief: (m) => `${integer(m.flat_groups!)} of ${counted(m.groups!, "group")} flat`,
  needs: [GROUPS],
  find({ run, figures }) {
    const { low, high } = figures.distribution;
    const [flat, groups] = [figures.metrics.flat_groups!, figures.metrics.groups!];
    if (!IS_WIDESPREAD.flat_groups(figures.metrics)) return undefined;
    const { truncated, hasError } = run.columns;
    const isWorst = ({ mean, failures, scored }: Group): boolean =>
      mean - low <= TOLERANCE && (high - low > TOLERANCE || low <= 0 || failures.length === scored.length);
    const kindOf = (group: Group): string => {
      const { scored, mean } = group;
      if (scored.sum((_, row) => Number(hasError.at(row) === true)) === scored.length) return "errored";
      if (scored.sum((_, row) => Number(truncated.at(row) === true)) === scored.length) return "truncated";
      if (high - low <= TOLERANCE) return `at ${decimal(mean)}`;
      return high - mean <= TOLERANCE ? "all-best" : isWorst(group) ? "all-worst" : "in between";
    };
    const kinds: string[] = [];
    const shown = new Worst();
    let worst = 0;
    for (const group of run.groups()) {
      if (!group.hasRivals || !group.isFlat) continue;
      kinds.push(kindOf(group));
      worst += Number(isWorst(group));
      shown.offer(group.scored.rows[0]!, -group.mean);
    }
    const counts = commonestFirst(kinds).map(([kind, count]) => `${integer(count)} ${kind}`);
    return {
      severity: groups >= FEWEST_CASES && worst >= groups / 2 ? "warning" : "info",
      title: `${integer(flat)} of ${counted(groups, "group")} ${flat === 1 ? "is flat and teaches" : "are flat and teach"} nothing: ${counts.join(", ")}.`,
      advice:
        "Every advantage in them is 0. Drop all-best tasks; for all-worst ones check the grader, then add easier tasks or partial credit. `tasks` lists them.",
      examples: shown.items.map((row) => exampleAt(run, row, "like all its group")),
    };
  },
};
