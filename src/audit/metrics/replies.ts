import { TOLERANCE } from "../../rollout/values.js";
import type { Block, Sum } from "../../run/block.js";
import type { Group } from "../../run/group.js";
import { oncePerRun, type Run } from "../../run/run.js";
import { type SameText, sameTexts } from "../../run/same-texts.js";
import { countOfPicked, type Picker, type RolloutCount, rolloutsPicked, total } from "./measure.js";
import type { Metric } from "./metric.js";
import { lowestByRun } from "./pay.js";
import { having, plus, withNumber } from "./sums.js";

/** Shorter replies, and structured ones such as a tool call or a list of classes, repeat by chance. */
const SHORTEST_DUPLICATE = 80;

const hasText = ({ columns }: Run): boolean => columns.chars.exists;
const withText = withNumber(({ chars }) => chars);
const empties = having(({ isBlank }) => isBlank, true);

function isPaid({ columns: { success, reward } }: Run, row: number, mean: number): boolean {
  return success.at(row) || reward.at(row) > Math.min(0, mean) + TOLERANCE;
}

const paidEmptiesIn: Picker = ({ run, mean, scratch, scored: { rows, groupOf } }) => {
  const isBlank = run.codesOf(run.columns.isBlank);
  const picked = scratch.integers(rows.length);
  let count = 0;
  for (let at = 0; at < rows.length; at++)
    if (isBlank[rows[at]!] === 1 && isPaid(run, rows[at]!, mean[groupOf[at]!]!)) picked[count++] = at;
  return picked.subarray(0, count);
};

export function paidEmpties({ block, position }: Group): number[] {
  const { rows, groupOf } = block.scored;
  return [...block.once(paidEmptiesIn)].flatMap((at) => (groupOf[at] === position ? rows[at]! : []));
}

const bestPaidEmpty: Sum = (block, into) => {
  const { groupOf, reward } = block.scored;
  into.fill(-Infinity);
  for (const at of block.once(paidEmptiesIn)) into[groupOf[at]!] = Math.max(into[groupOf[at]!]!, reward[at]!);
};

const lowestRewards = oncePerRun((run) => lowestByRun(run, "all"));

function isUnpaid(run: Run, row: number): boolean {
  const { truncated, success, reward, run: name } = run.columns;
  // A reply that was cut off is often paid nothing by design.
  if (truncated.at(row)) return false;
  if (success.at(row) === false) return true;
  return reward.at(row) <= TOLERANCE && reward.at(row) <= lowestRewards(run)[name.numberAt(row)]! + TOLERANCE;
}

const unpaidAnswers: Picker = ({ run, scratch, scored: { rows, reward, isFailure } }) => {
  const { values: codes } = run.columns.matchesAnswer;
  const yes = run.columns.matchesAnswer.codeOf(true);
  const picked = scratch.integers(rows.length);
  let count = 0;
  for (let at = 0; at < rows.length; at++) {
    const mayBe = Number(codes[rows[at]!] === yes) & (isFailure[at]! | Number(reward[at]! <= TOLERANCE));
    if (mayBe === 1 && isUnpaid(run, rows[at]!)) picked[count++] = at;
  }
  return picked.subarray(0, count);
};

const answering = (isRight: boolean): Sum => having(({ matchesAnswer }) => matchesAnswer, isRight, "scored");
export const withRightAnswer: Sum = answering(true);
const withReference = plus(withRightAnswer, answering(false));

function isLongProse({ columns: { isProse, chars } }: Run, { rows }: SameText): boolean {
  return isProse.at(rows[0]!) && chars.at(rows[0]!) >= SHORTEST_DUPLICATE;
}

export function duplicatesIn({ run, block, position }: Group): number[] {
  return block
    .once(sameTexts)
    .flatMap((same) => (same.group === position && isLongProse(run, same) ? same.rows.slice(1) : []));
}

const duplicates: Sum = (block, into) => {
  for (const same of block.once(sameTexts)) if (isLongProse(block.run, same)) into[same.group]! += same.rows.length - 1;
};

/** A set of equal texts with different rewards: its best and its worst paid rollout. */
interface Inconsistency {
  readonly group: number;
  readonly best: number;
  readonly worst: number;
  readonly gap: number;
}

function unevenlyPaid(block: Block): Inconsistency[] {
  const { reward } = block.run.columns;
  const found: Inconsistency[] = [];
  for (const { group, rows } of block.once(sameTexts)) {
    let best = -1;
    let worst = -1;
    for (const row of rows) {
      if (!block.run.isScored(row)) continue;
      if (best < 0 || reward.at(row) > reward.at(best)) best = row;
      if (worst < 0 || reward.at(row) <= reward.at(worst)) worst = row;
    }
    const gap = best < 0 ? 0 : reward.at(best) - reward.at(worst);
    if (gap > TOLERANCE) found.push({ group, best, worst, gap });
  }
  return found;
}

export function inconsistenciesIn({ block, position }: Group): Inconsistency[] {
  return block.once(unevenlyPaid).filter(({ group }) => group === position);
}

const inconsistencies: Sum = (block, into) => {
  for (const { group } of block.once(unevenlyPaid)) into[group]!++;
};

const widestGap: Sum = (block, into) => {
  for (const { group, gap } of block.once(unevenlyPaid)) into[group] = Math.max(into[group]!, gap);
};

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
    ...total(countOfPicked(paidEmptiesIn), withText),
    needs: hasText,
    worstBy: bestPaidEmpty,
  },
  unpaid_answers: {
    label: "Right answers unpaid",
    unit: "count",
    meaning: "replies whose final answer is the reference, yet which fail or get the lowest reward, 0 or less",
    ...rolloutsPicked(unpaidAnswers, withReference),
    needs: ({ columns }) => columns.matchesAnswer.exists,
  },
  inconsistent_rewards: {
    label: "Same text, other reward",
    unit: "count",
    meaning: "sets of rollouts in one group with the same text and different rewards",
    needsGroups: true,
    ...total(inconsistencies, withText),
    needs: hasText,
    worstBy: widestGap,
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
