import { ensured, groupedBy, meanOf, sumOf } from "../rollout/collections.js";
import { compareText, TOLERANCE } from "../rollout/values.js";
import { ESTIMATORS } from "../run/advantage.js";
import type { Run } from "../run/run.js";
import { allowanceOf, costOf, type GroupPool } from "./group-pool.js";
import type { KeptText } from "./kept-text.js";
import { groupKey } from "./sample.js";
import { restored, type StoredText } from "./text-store.js";

/** A rollout whose text was kept. */
export interface ReadRollout {
  readonly log: Run;
  readonly row: number;
  readonly kept: KeptText;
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

interface ReadGroup {
  readonly log: Run;
  readonly key: string;
  readonly task: string;
  /** Those that were kept. */
  readonly rows: readonly number[];
  /** What each pool kept, by row. */
  readonly texts: readonly ReadonlyMap<number, StoredText>[];
  readonly advantageOf: (reward: number) => number;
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
function textsByRow(log: Run, rows: readonly number[], key: string, pool: GroupPool): Map<number, StoredText> {
  const { textHash, chars } = log.columns;
  const kept = new Map<number, StoredText>();
  let spent = 0;
  for (const row of rows) {
    const own = pool.groups.get(key)?.texts.get(textHash.at(row))?.stored;
    // A converted log has the measure of a text, and not the text.
    if (own === undefined || (own.bytes === 0 && chars.at(row) > 0) || spent >= allowanceOf(pool)) continue;
    kept.set(row, own);
    spent += costOf(chars.at(row));
  }
  return kept;
}

function rewardAt(log: Run, row: number): number {
  return log.isScored(row) ? log.columns.reward.at(row) : Number.NaN;
}

function readGroup(log: Run, index: number, pools: readonly GroupPool[]): ReadGroup[] {
  const { textHash, run, step, group, task } = log.columns;
  const first = log.rowsOf(index)[0]!;
  const key = groupKey(run.at(first), step.get(first), group.at(first) || task.at(first), textHash.at(first));
  if (!pools.some(({ groups }) => groups.has(key))) return [];
  const all = Array.from(log.rowsOf(index)).sort(
    (a, b) => textHash.at(a) - textHash.at(b) || rewardAt(log, a) - rewardAt(log, b),
  );
  const texts = pools.map((pool) => textsByRow(log, all, key, pool));
  const rows = all.filter((row) => texts.some((kept) => kept.has(row)));
  if (rows.length === 0) return [];
  const name = task.at(rows[0]!) || group.at(first) || key;
  return [{ log, key, task: name, rows, texts, advantageOf: advantagesAmong(log, all) }];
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
  return groups.flatMap(({ log, task, rows, texts, advantageOf }, group) => {
    const { family, run, step } = log.columns;
    const numbers = [taskNumber(task), familyNumber(family.at(rows[0]!)), runNumber(run.at(rows[0]!))] as const;
    return rows.map((row) => ({
      log,
      row,
      kept: restored(texts.find((kept) => kept.has(row))!.get(row)!),
      isGeneral: texts[0]!.has(row),
      success: log.loggedOutcome(row),
      reward: rewardAt(log, row),
      advantage: advantageOf(rewardAt(log, row)),
      step: step.at(row),
      group,
      task: numbers[0],
      family: numbers[1],
      run: numbers[2],
    }));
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
