import { TOLERANCE } from "../../rollout/values.js";
import type { Sum } from "../../run/block.js";
import { FirstSeen } from "../../run/first-seen.js";
import type { Group } from "../../run/group.js";
import { oncePerRun, type Run } from "../../run/run.js";
import { type RolloutCount, total } from "./measure.js";
import type { Metric } from "./metric.js";
import { lowestByRun } from "./pay.js";
import { byGroup, groupsWithSignal, having, times, withNumber } from "./sums.js";

/** Shorter replies, and structured ones such as a tool call or a list of classes, repeat by chance. */
const SHORTEST_DUPLICATE = 80;

const hasText = ({ columns }: Run): boolean => columns.chars.exists;
const withText = withNumber(({ chars }) => chars);
const empties = having(({ isBlank }) => isBlank, true);

export function paidEmpties({ run: { columns }, scored, mean }: Group): number[] {
  const { isBlank, success, reward } = columns;
  return scored.rows.filter(
    (row) => isBlank.at(row) && (success.at(row) || reward.at(row) > Math.min(0, mean) + TOLERANCE),
  );
}

const lowestRewards = oncePerRun((run) => lowestByRun(run, "all"));

function isUnpaidAnswer(run: Run, row: number): boolean {
  const { matchesAnswer, success, reward, run: name } = run.columns;
  if (!matchesAnswer.at(row)) return false;
  return (
    success.at(row) === false || reward.at(row) <= Math.min(0, lowestRewards(run)[name.numberAt(row)]!) + TOLERANCE
  );
}

const unpaidAnswers: Sum = ({ run, scored: { rows, groupOf } }, into) => {
  for (let at = 0; at < rows.length; at++) if (isUnpaidAnswer(run, rows[at]!)) into[groupOf[at]!]!++;
};

const withReference: Sum = ({ run: { columns }, scored: { rows, groupOf } }, into) => {
  for (let at = 0; at < rows.length; at++)
    into[groupOf[at]!]! += Number(columns.matchesAnswer.at(rows[at]!) !== undefined);
};

/** Rollouts with the text of an earlier one of their group. Most groups have none, and need no closer look. */
const repeats: Sum = ({ run, all: { rows, starts } }, into) => {
  const { textHash } = run.columns;
  const seen = new FirstSeen();
  for (let group = 0; group < into.length; group++) {
    seen.clear(starts[group + 1]! - starts[group]!);
    for (let at = starts[group]!; at < starts[group + 1]!; at++)
      if (textHash.has(rows[at]!) && seen.firstWith(textHash.at(rows[at]!), at) !== at) into[group]!++;
  }
};

/** The sets of two or more rollouts of the group that have the same text, not blank. Scored ones come first. */
function sameTexts({ run, scored, unscored }: Group): number[][] {
  const { textHash, isBlank } = run.columns;
  const firsts = new Map<number, number>();
  const sets = new Map<number, number[]>();
  for (const row of [...scored.rows, ...unscored.rows]) {
    if (!textHash.has(row) || isBlank.at(row)) continue;
    const first = firsts.get(textHash.at(row));
    if (first === undefined) firsts.set(textHash.at(row), row);
    else if (!sets.get(first)?.push(row)) sets.set(first, [first, row]);
  }
  return [...sets.values()];
}

export function duplicatesIn(group: Group): number[] {
  const { isProse, chars } = group.run.columns;
  return sameTexts(group).flatMap(([first, ...others]) =>
    isProse.at(first!) && chars.at(first!) >= SHORTEST_DUPLICATE ? others : [],
  );
}

/** For each set of equal texts with different rewards: its best and its worst paid rollout. */
export function inconsistenciesIn(group: Group): { best: number; worst: number; gap: number }[] {
  const { run } = group;
  const { reward } = run.columns;
  return (group.isFlat ? [] : sameTexts(group)).flatMap((rows) => {
    const byPay = rows.filter((row) => run.isScored(row)).sort((a, b) => reward.at(b) - reward.at(a));
    const [best = 0, worst = 0] = [byPay[0], byPay.at(-1)];
    const gap = reward.at(best) - reward.at(worst);
    return gap > TOLERANCE ? { best, worst, gap } : [];
  });
}

const paidEmpty = byGroup((group) => paidEmpties(group).length, empties);
const duplicates = byGroup((group) => duplicatesIn(group).length, repeats);
const inconsistencies = byGroup((group) => inconsistenciesIn(group).length, times(repeats, groupsWithSignal));

/** What the generated text shows of the grading. None of it needs an outcome. */
export const REPLY_METRICS = {
  empty_responses: {
    label: "Empty replies",
    unit: "count",
    meaning: "rollouts whose generated text is logged and blank",
    ...total(empties, withText),
    needs: hasText,
  },
  paid_empty_responses: {
    label: "Empty replies paid",
    unit: "count",
    meaning: "empty replies that are a success, above 0 or above their group's mean",
    ...total(paidEmpty, withText),
    needs: hasText,
    worstBy: byGroup(
      (group) => paidEmpties(group).reduce((most, row) => Math.max(most, group.run.columns.reward.at(row)), -Infinity),
      paidEmpty,
    ),
  },
  unpaid_answers: {
    label: "Right answers unpaid",
    unit: "count",
    meaning: "replies whose final answer is the reference, yet which fail or get the lowest reward, 0 or less",
    ...total(unpaidAnswers, withReference),
    holds: isUnpaidAnswer,
    needs: ({ columns }) => columns.matchesAnswer.exists,
  },
  inconsistent_rewards: {
    label: "Same text, other reward",
    unit: "count",
    meaning: "sets of rollouts in one group with the same text and different rewards",
    needsGroups: true,
    ...total(inconsistencies, withText),
    needs: hasText,
    worstBy: byGroup(
      (group) => inconsistenciesIn(group).reduce((most, { gap }) => Math.max(most, gap), 0),
      inconsistencies,
    ),
  },
  duplicate_responses: {
    label: "Repeated replies",
    unit: "count",
    meaning: "rollouts that repeat prose of 80 characters or more from their group",
    needsGroups: true,
    ...total(duplicates, withText),
    needs: hasText,
    worstBy: duplicates,
  },
} satisfies Record<string, Metric & Partial<RolloutCount>>;
