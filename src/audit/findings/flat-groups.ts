import { commonestFirst } from "../../rollout/collections.js";
import { TOLERANCE } from "../../rollout/values.js";
import { counted, decimal, integer } from "../../rollout/wording.js";
import type { Group } from "../../run/group.js";
import { EXAMPLES, exampleAt, type FindingKind } from "./evidence.js";
import { GROUPS } from "./needs.js";
import { IS_WIDESPREAD } from "./widespread.js";

export const flatGroups: FindingKind = {
  topic: "grading",
  brief: (m) => `${integer(m.flat_groups!)} of ${counted(m.groups!, "group")} flat`,
  needs: [GROUPS],
  find({ run, figures }) {
    const { low, high } = figures.distribution;
    const [flat, groups] = [figures.metrics.flat_groups!, figures.metrics.groups!];
    if (!IS_WIDESPREAD.flat_groups(figures.metrics)) return undefined;
    const { truncated, hasError } = run.columns;
    const kindOf = ({ scored, mean }: Group): string => {
      if (scored.sum((_, row) => Number(hasError.at(row) === true)) === scored.length) return "errored";
      if (scored.sum((_, row) => Number(truncated.at(row) === true)) === scored.length) return "truncated";
      if (high - low <= TOLERANCE) return `at ${decimal(mean)}`;
      return high - mean <= TOLERANCE ? "all-best" : mean - low <= TOLERANCE ? "all-worst" : "in between";
    };
    const kinds: string[] = [];
    const firsts: number[] = [];
    for (const group of run.groups()) {
      if (!group.hasRivals || !group.isFlat) continue;
      kinds.push(kindOf(group));
      if (firsts.length < EXAMPLES) firsts.push(group.scored.rows[0]!);
    }
    const counts = commonestFirst(kinds).map(([kind, count]) => `${integer(count)} ${kind}`);
    return {
      severity: "warning",
      title: `${integer(flat)} of ${counted(groups, "group")} ${flat === 1 ? "is flat and teaches" : "are flat and teach"} nothing: ${counts.join(", ")}.`,
      advice:
        "Every advantage in them is 0. Drop all-best tasks; for all-worst ones check the grader, then add easier tasks or partial credit. `tasks` lists them.",
      examples: firsts.map((row) => exampleAt(run, row, "like all its group")),
    };
  },
};
