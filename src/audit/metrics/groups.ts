import type { Sum } from "../../run/block.js";
import type { Group } from "../../run/group.js";
import { shareOf, total } from "./measure.js";
import type { Metric } from "./metric.js";
import { groups, groupsWithSignal, mixedGroups, times } from "./sums.js";

const flatGroups: Sum = ({ size, scale }, into) => {
  for (let group = 0; group < into.length; group++) into[group] = Number(scale[group] === 0 && size[group]! >= 2);
};

const allFailGroups: Sum = ({ size, failures }, into) => {
  for (let group = 0; group < into.length; group++)
    into[group] = Number(failures[group] === size[group] && size[group]! >= 2);
};

export const allFailGroupsWithSignal: Sum = times(allFailGroups, groupsWithSignal);

export const isAllFail = ({ block, position }: Group): boolean => block.of(allFailGroups)[position] === 1;

function groupCount(label: string, meaning: string, count: Sum): Metric {
  return { label, unit: "count", meaning, needsGroups: true, ...total(count) };
}

/** What kinds of group there are. */
export const GROUP_METRICS = {
  groups: { label: "Groups", unit: "count", meaning: "groups of two or more scored rollouts", ...total(groups) },
  flat_groups: {
    ...groupCount("Flat groups", "groups whose rewards are all equal", flatGroups),
    asShare: "flat_group_rate",
  },
  flat_group_rate: {
    label: "Flat group rate",
    unit: "share",
    meaning: "flat groups among groups",
    needsGroups: true,
    ...shareOf(flatGroups, groups),
    finding: "flat_groups",
  },
  mixed_groups: groupCount("Mixed groups", "groups with a success and a failure", mixedGroups),
  all_fail_groups: groupCount("All-fail groups", "groups with only failures", allFailGroups),
  all_fail_groups_with_signal: groupCount(
    "All-fail groups with signal",
    "all-fail groups that are not flat",
    allFailGroupsWithSignal,
  ),
} satisfies Record<string, Metric>;
