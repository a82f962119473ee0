import type { Turn } from "../read/transcript.js";
import { ensured, groupedBy, meanOf, sumOf } from "../rollout/collections.js";
import { compareText, TOLERANCE } from "../rollout/values.js";
import { ESTIMATORS } from "../run/advantage.js";
import type { Run } from "../run/run.js";
import { allowanceOf, costOf, type GroupPool } from "./group-pool.js";
import { groupKey } from "./sample.js";

/** A rollout whose text was kept. */
export interface ReadRollout {
  readonly log: Run;
  readonly row: number;
  readonly turns: readonly Turn[];
  /** False if it was drawn only for its verdict, and so must not count towards any share. */
  readonly isGeneral: boolean;
  readonly success: boolean | null;
  /** NaN if it is unscored. */
  readonly reward: number;
  readonly advantage: number;
  /** NaN without one. */
  readonly step: number;
  /** These four are numbered from 0. A rollout that names no task has that of its group, else its own. */
  readonly task: number;
  readonly group: number;
  readonly family: number;
  readonly run: number;
}

/** The rollouts of a task stand together, and within it those of a group, in an order that only their content decides. */
export type Corpus = readonly ReadRollout[];

type Member = Omit<ReadRollout, "task" | "group" | "family" | "run"> & { readonly hash: number };

interface ReadGroup {
  readonly key: string;
  readonly task: string;
  readonly family: string;
  readonly run: string;
  readonly members: Member[];
}

const FILTER_SLOTS = 2 ** 22;

/** The groups that may have a kept text, found without naming each group of a large log. */
function groupsWithText(log: Run, pools: readonly GroupPool[]): number[] {
  const hashes = pools.flatMap(({ groups }) => [...groups.values()].flatMap(({ texts }) => [...texts.keys()]));
  if (hashes.length === 0) return [];
  const isKept = new Uint8Array(FILTER_SLOTS);
  for (const hash of hashes) isKept[hash & (FILTER_SLOTS - 1)] = 1;
  const { textHash } = log.columns;
  const hasText = (row: number): boolean => isKept[textHash.at(row) & (FILTER_SLOTS - 1)] === 1;
  const groups: number[] = [];
  for (let group = 0; group < log.groupCount; group++) if (log.rowsOf(group).some(hasText)) groups.push(group);
  return groups;
}

function advantagesAmong(log: Run, rows: readonly number[]): (reward: number) => number {
  const rewards = rows.filter((row) => log.isScored(row)).map((row) => log.columns.reward.at(row));
  const mean = meanOf(rewards, Number);
  const deviation = Math.sqrt(sumOf(rewards, (reward) => (reward - mean) ** 2) / (rewards.length - 1));
  const scale = deviation > TOLERANCE ? ESTIMATORS[log.settings.advantage](rewards.length, deviation) : 0;
  return (reward) => (reward - mean) * scale;
}

/** Equal texts are kept once, so the pool's allowance for a group is applied here again, to its rollouts. */
function turnsByRow(log: Run, rows: readonly number[], key: string, pool: GroupPool): Map<number, readonly Turn[]> {
  const { textHash, chars } = log.columns;
  const kept = new Map<number, readonly Turn[]>();
  let spent = 0;
  for (const row of rows) {
    const turns = pool.groups.get(key)?.texts.get(textHash.at(row))?.turns;
    // A converted log has the measure of a text, and not the text.
    if (turns === undefined || (turns.length === 0 && chars.at(row) > 0) || spent >= allowanceOf(pool)) continue;
    kept.set(row, turns);
    spent += costOf(chars.at(row));
  }
  return kept;
}

function readGroup(log: Run, index: number, pools: readonly GroupPool[]): ReadGroup[] {
  const { textHash, run, step, group, task, family, reward } = log.columns;
  const all = log.rowsOf(index);
  const first = all[0]!;
  const key = groupKey(run.at(first), step.get(first), group.at(first) || task.at(first), textHash.at(first));
  if (!pools.some(({ groups }) => groups.has(key))) return [];
  const rewardOf = (row: number): number => (log.isScored(row) ? reward.at(row) : Number.NaN);
  const rows = Array.from(all).sort((a, b) => textHash.at(a) - textHash.at(b) || rewardOf(a) - rewardOf(b));
  const kept = pools.map((pool) => turnsByRow(log, rows, key, pool));
  const advantageOf = advantagesAmong(log, rows);
  const members = rows.flatMap((row): Member[] => {
    const turns = kept.find((pool) => pool.has(row))?.get(row);
    if (turns === undefined) return [];
    const pay = { reward: rewardOf(row), advantage: advantageOf(rewardOf(row)), success: log.loggedOutcome(row) };
    return [{ log, row, turns, isGeneral: kept[0]!.has(row), hash: textHash.at(row), step: step.at(row), ...pay }];
  });
  const row = members[0]?.row;
  if (row === undefined) return [];
  return [{ key, task: task.at(row) || group.at(row) || key, family: family.at(row), run: run.at(row), members }];
}

function numbering(): (name: string) => number {
  const numbers = new Map<string, number>();
  return (name) => ensured(numbers, name, () => numbers.size);
}

/** The rollouts that the samples of these logs kept. */
export function corpusOf(logs: readonly Run[]): Corpus {
  const groups = logs.flatMap((log) => {
    const pools = log.sample ? [log.sample.general, log.sample.disputed, log.sample.accepted] : [];
    return groupsWithText(log, pools).flatMap((index) => readGroup(log, index, pools));
  });
  groups.sort((a, b) => compareText(a.task, b.task) || compareText(a.key, b.key));
  const [taskNumber, familyNumber, runNumber] = [numbering(), numbering(), numbering()];
  return groups.flatMap(({ task, family, run, members }, group) => {
    const numbers = { task: taskNumber(task), group, family: familyNumber(family), run: runNumber(run) };
    return members.map((member) => ({ ...member, ...numbers }));
  });
}

/** The numbers of the general rollouts that share each value of a field. */
export function numbersBy(corpus: Corpus, field: "task" | "group" | "run"): number[][] {
  return [...groupedBy(corpus.keys(), (at) => (corpus[at]!.isGeneral ? corpus[at]![field] : undefined)).values()];
}

/** By rollout, 1 for a carrier. */
export function marksOf(corpus: Corpus, carriers: Int32Array): Uint8Array {
  const marks = new Uint8Array(corpus.length);
  for (const carrier of carriers) marks[carrier] = 1;
  return marks;
}
